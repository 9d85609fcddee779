"""Where a policy meets an environment."""

from .episode import Episode
from .policy_search import PolicySearch, rollout

__all__ = ["Episode", "PolicySearch", "rollout"]
