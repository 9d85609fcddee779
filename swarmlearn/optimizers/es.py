"""The evolution strategy."""

from typing import Literal

import numpy as np

from .._arguments import Count, Positive
from .._search import Scores
from ._objective import Population
from ._selection import at_random, fittest
from .base import Optimizer


class ES(Optimizer):
    r"""The :math:`(\mu + \lambda)` or :math:`(\mu, \lambda)` evolution strategy (Schwefel, 1981).

    Each child is a random parent plus a random step, and the best :math:`\mu` survive. A child
    inherits its parent's step size, slightly changed, so step sizes that work spread too:

    .. math::
        \sigma' = \sigma \exp(N(0, 1) / \sqrt{2 n}), \qquad x' = x + \sigma' z

    Args:
        population_size: :math:`\lambda`, the number of children in a generation.
        parent_count: :math:`\mu`, the number of survivors.
        selection: With "plus", parents compete with their children. With "comma", they die.
        steps: Each coordinate of :math:`z` is "gaussian", or "uniform" in [-1, 1].
        step_size: The first :math:`\sigma`, as a share of the box's width.
        self_adaptive: Whether :math:`\sigma` evolves. If not, it stays at `step_size`.

    Attributes:
        parents: The survivors, best first, of shape (parent_count, dimension).
        scores, step_sizes: Theirs, each of shape (parent_count,).

    >>> sl.ES().minimize(sl.functions.Sphere(), evaluations=2000, seed=0).best_score < 1e-6
    True
    """

    parent_count: Count = 5
    selection: Literal["plus", "comma"] = "plus"
    steps: Literal["gaussian", "uniform"] = "gaussian"
    step_size: Positive = 0.1
    self_adaptive: bool = True

    def __post_init__(self) -> None:
        if self.selection == "comma" and self.population_size <= self.parent_count:
            raise ValueError(
                f"With comma selection, population_size must be at least {self.parent_count + 1},"
                f" one more than parent_count, not {self.population_size}."
            )

    def setup(self, candidates: Population, scores: Scores) -> None:
        self._survive(candidates, scores, np.full(len(scores), self.step_size))

    def propose(self) -> Population:
        count, dimension = shape = self.population_size, self.dimension
        chosen = at_random(len(self.parents), count, self.rng)
        sizes = self.step_sizes[chosen]
        if self.self_adaptive:
            sizes *= self.rng.lognormal(0, (2 * dimension) ** -0.5, count)
            sizes = np.minimum(sizes, 1)  # longer steps only hit the walls, and grow unchecked
        self._child_step_sizes = sizes
        gaussian = self.steps == "gaussian"
        steps = self.rng.standard_normal(shape) if gaussian else self.rng.uniform(-1, 1, shape)
        return self.parents[chosen] + sizes[:, None] * self.widths * steps

    def update(self, candidates: Population, scores: Scores) -> None:
        step_sizes = self._child_step_sizes
        if self.selection == "plus":  # children come first, so they win ties and cross plateaus
            candidates = np.concatenate([candidates, self.parents])
            scores = np.concatenate([scores, self.scores])
            step_sizes = np.concatenate([step_sizes, self.step_sizes])
        self._survive(candidates, scores, step_sizes)

    def _survive(self, candidates: Population, scores: Scores, step_sizes: Scores) -> None:
        best = fittest(scores, self.parent_count)
        self.parents, self.scores = candidates[best], scores[best]
        self.step_sizes = step_sizes[best]
