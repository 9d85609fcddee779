"""Predict, and then measure.

On the Moon, gravity is 1.6 m/s², against 9.8 on Earth. The chain is lighter there, but swings more
slowly. Will a network that is trained there reach a "higher" or a "lower" mean height?

Write down your prediction first. Then complete `trained_height`, and run this file. If you were
wrong, watch an episode to see why, and correct the prediction.
"""

import numpy as np

import swarmlearn as sl

prediction = None  # "higher" or "lower"


def trained_height(gravity, seed):
    """Return the best score of `sl.PSO()` in 1,500 evaluations, with 8 hidden units."""
    acrobot = sl.Acrobot(gravity=gravity)
    raise NotImplementedError(f"Train a network where gravity is {acrobot.gravity}.")


if __name__ == "__main__":
    for place, gravity in {"Earth": 9.8, "Moon": 1.6}.items():
        print(f"{place}: {np.median([trained_height(gravity, seed) for seed in range(11)]):.3f}")
