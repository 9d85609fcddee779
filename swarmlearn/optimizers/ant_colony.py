"""Ant colony optimization for continuous domains."""

from typing import Annotated

import numpy as np

from .._arguments import Count, Positive, Range, check_size
from .._search import Scores
from ._objective import Population
from ._selection import by_weight, fittest
from .base import Optimizer


class AntColony(Optimizer):
    r"""Ant colony optimization for continuous domains, ACO\ :sub:`R` (Socha and Dorigo, 2008).

    The pheromone trail is an archive of the :math:`k` best places so far. Each ant follows the
    one of rank :math:`r = 0, 1, \dots` with weight :math:`w_r`, and lands in a Gaussian around
    it, which is as wide as the archive is scattered:

    .. math::
        w_r = \exp\left(-\frac{r^2}{2 q^2 k^2}\right), \qquad
        \sigma_j = \xi \sum_e \frac{|x_{ej} - x_{rj}|}{k - 1}

    The Gaussians keep to the coordinate axes: the paper's optional rotation is left out.

    Args:
        population_size: The number of ants in a generation.
        archive_size: :math:`k`, which is also the size of the first generation.
        locality: :math:`q`. The smaller it is, the more the ants follow only the best.
        spread: :math:`\xi`. The smaller it is, the sooner the search closes in.

    Attributes:
        archive: Best first, of shape (archive_size, dimension).
        scores: Its scores, of shape (archive_size,).

    >>> sl.AntColony().minimize(sl.functions.Sphere(), evaluations=2000, seed=0).best_score < 1e-6
    True
    """

    population_size: Count = 10
    archive_size: Annotated[int, Range(2)] = 50
    locality: Positive = 0.1
    spread: Positive = 0.85

    def first_generation(self) -> Population:
        gaps = min(self.population_size, self.archive_size) * self.archive_size * self.dimension
        check_size("The distances within the archive", gaps, "Choose a smaller archive_size.")
        return self.uniform(self.archive_size)

    def setup(self, candidates: Population, scores: Scores) -> None:
        self._keep_best(candidates, scores)

    def propose(self) -> Population:
        size = len(self.archive)
        weights = np.exp(-0.5 * (np.arange(size) / (self.locality * size)) ** 2)
        ranks = by_weight(weights, self.population_size, self.rng)
        ranks, followed = np.unique(ranks, return_inverse=True)  # measure each guide only once
        guides = self.archive[ranks]
        spreads = self.spread * abs(self.archive[:, None] - guides).sum(axis=0) / (size - 1)
        steps = self.rng.standard_normal((self.population_size, self.dimension))
        return guides[followed] + spreads[followed] * steps

    def update(self, candidates: Population, scores: Scores) -> None:
        self._keep_best(
            np.concatenate([candidates, self.archive]), np.concatenate([scores, self.scores])
        )

    def _keep_best(self, candidates: Population, scores: Scores) -> None:
        best = fittest(scores, self.archive_size)
        self.archive, self.scores = candidates[best], scores[best]
