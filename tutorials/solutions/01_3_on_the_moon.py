"""The motor is as strong as before, and has less weight to lift, so the chain is up sooner."""

import numpy as np

import swarmlearn as sl

prediction = "higher"


def trained_height(gravity, seed):
    """Return the best score of `sl.PSO()` in 1,500 evaluations, with 8 hidden units."""
    acrobot = sl.Acrobot(gravity=gravity)
    task = sl.PolicySearch(acrobot, sl.MLP(hidden=8))
    return sl.PSO().maximize(task, evaluations=1500, seed=seed).best_score


if __name__ == "__main__":
    for place, gravity in {"Earth": 9.8, "Moon": 1.6}.items():
        print(f"{place}: {np.median([trained_height(gravity, seed) for seed in range(11)]):.3f}")
