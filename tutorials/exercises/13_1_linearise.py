"""Complete a function.

Column i of A says how the next state changes with number i of this state. Find it by a central
difference: step once from a little above and once from a little below, with no torque, and divide
the gap between the results by the gap between the starts.

You may ignore angles that wrap round: the states that you get are far from ±π.
"""

import numpy as np

import swarmlearn as sl


def slopes(environment, state, nudge=1e-6):
    """Return A, of shape (4, 4)."""
    rng, A = np.random.default_rng(0), np.zeros((4, 4))
    for i, change in enumerate(nudge * np.eye(4)):
        above = np.array(environment.step(tuple(state + change), 0.0, rng))
        A[:, i] = above
    return A


if __name__ == "__main__":
    hanging = slopes(sl.Acrobot(), np.zeros(4))
    print("Hanging, the eigenvalues have the sizes", abs(np.linalg.eigvals(hanging)).round(3))
