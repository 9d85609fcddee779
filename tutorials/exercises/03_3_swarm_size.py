"""Predict, and then measure.

You have 2,000 evaluations. Will 8 particles or 40 end with the lower median score in a smooth
bowl? And which will find the right pit of the lesson's landscape more often?

Write down both predictions first. Then complete `final_scores`, and run this file. If you were
wrong, work out why, and correct the prediction.
"""

import numpy as np

import swarmlearn as sl

lower_in_the_bowl = None  # 8 or 40
finds_the_pit_more_often = None  # 8 or 40


def final_scores(function, particles, seeds):
    """Return, for each seed, the lowest score that PSO finds in 2,000 evaluations."""
    raise NotImplementedError(f"Run a swarm of {particles} particles for each seed.")


if __name__ == "__main__":
    for particles in (8, 40):
        bowl = final_scores(sl.functions.Sphere(shift_seed=1), particles, range(100))
        pits = final_scores(sl.functions.Rastrigin(shift_seed=1), particles, range(100))
        found = np.mean(np.array(pits) < 0.5)
        print(f"{particles} particles: bowl {np.median(bowl):.1e}, right pit {found:.0%}")
