"""Predict, and then measure.

The Ellipsoid is a narrow bowl whose axes are the coordinate axes. Rotating it changes no distance
and no depth. Yet one of these two methods gets far worse. Is it the "bees" or "CMA-ES"?

Write down your prediction first. Then complete `rotated`, and run this file. If you were wrong,
read again how each method varies, and correct the prediction.
"""

import numpy as np

import swarmlearn as sl

suffers = None  # "bees" or "CMA-ES"

bowl = sl.functions.Ellipsoid(4, shift_seed=1)
rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4))).Q


def rotated(x):
    """Return the bowl's value at x, after turning x about `bowl.optimum` by `rotation`."""
    return bowl(x)


if __name__ == "__main__":
    study = sl.Study({"bees": sl.ArtificialBeeColony(), "CMA-ES": sl.CMAES()}, seeds=11)
    tasks = {"straight": bowl, "rotated": (rotated, bowl.bounds)}
    print(study.minimize(tasks, evaluations=3000).summary()["median"])
