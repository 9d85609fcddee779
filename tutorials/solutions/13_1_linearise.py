"""Hanging, every eigenvalue has a size of about 1: a small swing neither grows nor dies away."""

import numpy as np

import swarmlearn as sl


def slopes(environment, state, nudge=1e-6):
    """Return A, of shape (4, 4)."""
    rng, A = np.random.default_rng(0), np.zeros((4, 4))
    for i, change in enumerate(nudge * np.eye(4)):
        above = np.array(environment.step(tuple(state + change), 0.0, rng))
        below = np.array(environment.step(tuple(state - change), 0.0, rng))
        A[:, i] = (above - below) / (2 * nudge)
    return A


if __name__ == "__main__":
    hanging = slopes(sl.Acrobot(), np.zeros(4))
    print("Hanging, the eigenvalues have the sizes", abs(np.linalg.eigvals(hanging)).round(3))
