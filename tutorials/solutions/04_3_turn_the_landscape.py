"""A bee moves along one coordinate, which now leads up a wall. CMA-ES learns any direction."""

import numpy as np

import swarmlearn as sl

suffers = "bees"

bowl = sl.functions.Ellipsoid(4, shift_seed=1)
rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4))).Q


def rotated(x):
    """Return the bowl's value at x, after turning x about `bowl.optimum` by `rotation`."""
    return bowl(bowl.optimum + rotation @ (x - bowl.optimum))


if __name__ == "__main__":
    study = sl.Study({"bees": sl.ArtificialBeeColony(), "CMA-ES": sl.CMAES()}, seeds=11)
    tasks = {"straight": bowl, "rotated": (rotated, bowl.bounds)}
    print(study.minimize(tasks, evaluations=3000).summary()["median"])
