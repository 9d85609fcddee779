"""The artificial bee colony."""

from typing import Annotated

import numpy as np

from .._arguments import Count, Range
from .._search import Scores
from ._objective import Population
from ._selection import at_random, by_weight, rank_weights
from .base import Optimizer


class ArtificialBeeColony(Optimizer):
    r"""The artificial bee colony (Karaboga, 2005).

    A bee visits a food source :math:`x`, moves one coordinate :math:`j` relative to another
    source :math:`y`, and keeps the better of the two places:

    .. math:: x'_j = x_j + \phi (x_j - y_j), \qquad \phi \text{ uniform in } [-1, 1]

    Generations alternate. *Employed* bees visit one source each, and then *onlookers* prefer the
    good ones. A source that keeps failing is abandoned, and its bee *scouts* a random new one.
    Onlookers go by rank here, and not by the paper's 1 / (1 + cost), which depends on the units.

    Args:
        population_size: The number of food sources, and of bees in a generation.
        failure_limit: How many failed visits in a row a source survives. By default, the number
            of sources times the dimension.

    Attributes:
        sources: Of shape (population_size, dimension).
        scores, failures: Theirs, each of shape (population_size,).
        visited: The source that each bee of this generation flew to.

    >>> bees = sl.ArtificialBeeColony()
    >>> bees.minimize(sl.functions.Rastrigin(5), evaluations=10_000, seed=0).best_score < 1e-6
    True
    """

    population_size: Annotated[int, Range(2)] = 20
    failure_limit: Count | None = None

    def setup(self, candidates: Population, scores: Scores) -> None:
        self.sources, self.scores = candidates, scores
        self.failures = np.zeros(len(scores), dtype=int)

    def propose(self) -> Population:
        count, dimension = self.sources.shape
        bees, employed = np.arange(count), self.generation % 2 == 1
        self.visited = bees if employed else by_weight(rank_weights(self.scores), count, self.rng)

        partners = (self.visited + 1 + at_random(count - 1, count, self.rng)) % count
        moved = at_random(dimension, count, self.rng)
        places = self.sources[self.visited]
        gaps = places[bees, moved] - self.sources[partners, moved]
        places[bees, moved] += self.rng.uniform(-1, 1, count) * gaps

        scout = self.failures.argmax()
        if employed and self.failures[scout] > (self.failure_limit or count * dimension):
            places[scout], self.scores[scout] = self.uniform(1), -np.inf  # so anything is better
        return places

    def update(self, candidates: Population, scores: Scores) -> None:
        for bee, source in enumerate(self.visited.tolist()):  # onlookers may share a source
            if scores[bee] > self.scores[source]:
                self.sources[source], self.scores[source] = candidates[bee], scores[bee]
                self.failures[source] = 0
            else:
                self.failures[source] += 1
