"""The two published experiments, with their settings, claims and figures, and what goes past them."""
