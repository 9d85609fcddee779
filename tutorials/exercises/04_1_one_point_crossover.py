"""Write an operator.

The first genetic algorithms cut two chromosomes at one point, and joined the pieces. Write that.
`mothers` and `fathers` have a row for each child. For each child, draw a cut with `rng`. The genes
before the cut come from the mother and the rest from the father, with at least one from each.
Leave the parents unchanged.
"""

import numpy as np

import swarmlearn as sl


def one_point(mothers, fathers, rng):
    return np.copy(mothers)


if __name__ == "__main__":
    pits = sl.functions.Rastrigin(10, shift_seed=1)
    study = sl.Study({"One point": sl.GA(crossover=one_point), "Blend": sl.GA()}, seeds=11)
    print(study.minimize(pits, evaluations=5000).summary())
