"""Differential evolution."""

from typing import Annotated, Literal

import numpy as np

from .._arguments import Fraction, Range
from .._search import Scores
from ._objective import Population
from ._selection import at_random
from .base import Optimizer


class DE(Optimizer):
    r"""Differential evolution, with binomial crossover (Storn and Price, 1997).

    Each member meets a challenger built from three others, :math:`a + F (b - c)`, and the better
    of the two stays. Steps are differences between members, so they shrink as the population
    gathers.

    Args:
        population_size: The number of members.
        scale: :math:`F`.
        crossover_rate: :math:`CR`, the chance that the challenger takes a coordinate from that
            sum and not from the member. It always takes at least one.
        strategy: :math:`a` is a random member in "rand/1", and the best one in "best/1".

    Attributes:
        members: Of shape (population_size, dimension).
        scores: Theirs, of shape (population_size,).

    >>> sl.DE().minimize(sl.functions.Rosenbrock(), evaluations=5000, seed=0).best.round(2)
    array([1., 1.])
    """

    population_size: Annotated[int, Range(4)] = 50
    scale: Annotated[float, Range(0, 2, open_below=True)] = 0.5
    crossover_rate: Fraction = 0.9
    strategy: Literal["rand/1", "best/1"] = "rand/1"

    def setup(self, candidates: Population, scores: Scores) -> None:
        self.members, self.scores = candidates, scores

    def propose(self) -> Population:
        base, plus, minus = self.members.take(self.others(3), axis=0)
        if self.strategy == "best/1":
            base = self.members[self.scores.argmax()]
        mutants = base + self.scale * (plus - minus)

        count, dimension = mutants.shape
        crossed = self.rng.random((count, dimension)) < self.crossover_rate
        crossed[np.arange(count), at_random(dimension, count, self.rng)] = True
        return np.where(crossed, mutants, self.members)

    def update(self, candidates: Population, scores: Scores) -> None:
        wins = scores >= self.scores  # ties move, so the search can cross plateaus
        np.copyto(self.members, candidates, where=wins[:, None])
        np.copyto(self.scores, scores, where=wins)
