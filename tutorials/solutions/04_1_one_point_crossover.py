"""Comparing a row of gene numbers with a column of cuts gives every child its own mask."""

import numpy as np

import swarmlearn as sl


def one_point(mothers, fathers, rng):
    count, genes = mothers.shape
    cuts = rng.integers(1, genes, size=(count, 1))
    return np.where(np.arange(genes) < cuts, mothers, fathers)


if __name__ == "__main__":
    pits = sl.functions.Rastrigin(10, shift_seed=1)
    study = sl.Study({"One point": sl.GA(crossover=one_point), "Blend": sl.GA()}, seeds=11)
    print(study.minimize(pits, evaluations=5000).summary())
