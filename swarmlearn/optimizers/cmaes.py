"""The covariance matrix adaptation evolution strategy."""

import math
from statistics import median
from typing import Annotated

import numpy as np

from .._arguments import MEMORY_LIMIT, Range, check_size
from .._search import Scores
from ._blas import on_one_thread
from ._cmaes_rates import Rates
from ._objective import Population, Vector
from ._selection import fittest
from ._walls import Walls
from .base import Optimizer

_WIDEST = 0.5  # the largest standard deviation, as a share of the box's width


class CMAES(Optimizer):
    r"""CMA-ES, as in Hansen's tutorial (2016), with restarts (Auger and Hansen, 2005).

    Candidates come from a Gaussian, :math:`m + \sigma y` with :math:`y \sim N(0, C)`, measured
    in widths of the box. Its mean moves toward the better half. Its shape stretches along good
    steps, and along the path :math:`p_c` of the mean, and shrinks along bad steps:

    .. math::
        m \leftarrow m + \sigma \sum_{w_i > 0} w_i y_i, \qquad
        C \leftarrow (1 - c_1 - c_\mu \textstyle\sum w_i) C + c_1 p_c p_c^T
        + c_\mu \sum w_i y_i y_i^T

    Its size :math:`\sigma` grows while the mean travels farther than a random walk would. Steps
    are drawn through a Cholesky factor (Krause, Arbonès and Igel, 2016), and the walls are
    mirrors. The mean starts at the guess, or else at the best of a uniform first generation.

    Args:
        population_size: :math:`\lambda`. By default, :math:`4 + \lfloor 3 \ln n \rfloor`.
        step_size: The first :math:`\sigma`, as a share of the box's width.
        diagonal: Learn only a variance for each coordinate (Ros and Hansen, 2008). That takes
            far less time and memory in many dimensions, but cannot follow a slanted valley.
        restarts: Whether to start again from a random place when the search has stalled.
        population_growth: The factor by which each restart enlarges the population.

    Attributes:
        mean: :math:`m`, of shape (dimension,).
        sigma: :math:`\sigma`.
        covariance: :math:`C`, of shape (dimension, dimension), or (dimension,) if diagonal.
            Candidates have the covariance ``sigma**2 * covariance * np.outer(widths, widths)``.
        restart_count: How often the search has started again.

    >>> sl.CMAES().minimize(sl.functions.Rosenbrock(5), evaluations=5000, seed=0).best.round(4)
    array([1., 1., 1., 1., 1.])
    """

    population_size: Annotated[int, Range(4)] | None = None  # type: ignore[assignment]
    step_size: Annotated[float, Range(0, _WIDEST, open_below=True)] = 0.2
    diagonal: bool = False
    restarts: bool = True
    population_growth: Annotated[float, Range(1, 4)] = 2.0

    def first_generation(self) -> Population:
        if not self.diagonal:
            check_size("The covariance and its root", 2 * self.dimension**2, "Pass diagonal=True.")
        return self.uniform(self.population_size or 4 + int(3 * math.log(self.dimension)))

    def setup(self, candidates: Population, scores: Scores) -> None:
        self.restart_count, self._walls = 0, Walls(self.low, self.high)
        mean = candidates[scores.argmax()] if self.guess is None else self.guess
        self._begin(mean, self.population_size or len(scores))

    def _begin(self, mean: Vector, population_size: int) -> None:
        n, self.population_size = self.dimension, population_size
        self.mean, self.sigma = mean, self.step_size
        self.path, self.sigma_path = np.zeros(n), np.zeros(n)
        self.covariance = np.ones(n) if self.diagonal else np.eye(n)
        self._root = self.covariance.copy()
        self._rates = Rates(n, population_size, self.diagonal)
        self._leaders: list[float] = []  # each generation's best score

    @on_one_thread
    def propose(self) -> Population:
        count = len(self._rates.weights)
        self._normals = normals = self.rng.standard_normal((count, self.dimension))
        self._steps = normals * self._root if self.diagonal else normals @ self._root.T
        return self._walls.folded(self.mean + self.sigma * self.widths * self._steps)

    @on_one_thread
    def update(self, candidates: Population, scores: Scores) -> None:
        rates, order = self._rates, fittest(scores, len(scores))
        normals, steps = self._normals[order], self._steps[order]
        self._leaders.append(float(scores[order[0]]))
        step = rates.parent_weights @ steps
        self.mean = self.mean + self.sigma * self.widths * step

        c = rates.sigma_path
        self.sigma_path = self._extended(self.sigma_path, rates.parent_weights @ normals, c)
        length = math.sqrt(self.sigma_path @ self.sigma_path)
        self.sigma *= math.exp(min(1, c / rates.damping * (length / rates.random_length - 1)))

        # While σ is still growing fast, the path pauses, so that C does not grow with it.
        warmth = math.sqrt(1 - (1 - c) ** (2 * len(self._leaders)))
        paused = length > warmth * rates.straight_length
        self.path = self._extended(self.path, 0 * step if paused else step, rates.path)
        self._adapt_covariance(normals, steps, paused)

        self._keep_inside()
        if self.restarts and self._has_stalled():
            self._restart()

    def _extended(self, path: Vector, step: Vector, rate: float) -> Vector:
        """Return a fading sum of steps, scaled to be as long as one step if they are random."""
        return (1 - rate) * path + math.sqrt(rate * (2 - rate) * self._rates.mass) * step

    def _adapt_covariance(self, normals: Population, steps: Population, paused: bool) -> None:
        rates = self._rates
        # A bad step counts by its direction alone, or a long one could make a variance negative.
        shortening = np.where(rates.weights < 0, self.dimension / (normals**2).sum(axis=1), 1)
        weights = np.concatenate([[rates.rank_one], rates.rank_mu * rates.weights * shortening])
        rows = np.concatenate([[self.path], steps])
        self.covariance *= rates.decay + paused * rates.rank_one * rates.path * (2 - rates.path)
        if self.diagonal:
            self.covariance += weights @ rows**2
            self._root = np.sqrt(self.covariance)
            return
        self.covariance += (weights * rows.T) @ rows
        if len(self._leaders) % rates.root_interval == 0:
            try:
                self._root = np.linalg.cholesky(self.covariance)
            except np.linalg.LinAlgError:  # too thin for floating point: keep the last shape
                self.covariance = self._root @ self._root.T

    def _keep_inside(self) -> None:
        """Limit the Gaussian's width. If its mean has left the box, take its mirror image."""
        if (spread := self._spread()) > _WIDEST:
            self.sigma *= _WIDEST / spread
        outside = (self.mean < self.low) | (self.mean > self.high)
        if outside.any():
            flips = np.where(outside, -1.0, 1.0)
            self.mean = self._walls.mirrored(self.mean)
            self.path, self.sigma_path = flips * self.path, flips * self.sigma_path
            for matrix in () if self.diagonal else (self.covariance, self._root):
                matrix[outside] *= -1
                matrix[:, outside] *= -1

    def _spread(self) -> float:
        """Return the largest standard deviation along a coordinate, in widths."""
        variances = self.covariance if self.diagonal else self.covariance.diagonal()
        return self.sigma * math.sqrt(variances.max())

    def _has_stalled(self) -> bool:
        """Say whether the Gaussian has shrunk to a point, or the scores are flat or not rising."""
        window = 10 + 30 * self.dimension // len(self._normals)
        if len(self._leaders) % window != 0:
            return False
        recent, past = self._leaders[-window:], self._leaders[-(window + 110) :]
        flat = max(recent) - min(recent) <= 1e-12 * abs(recent[-1])
        third = len(past) // 3
        stuck = len(past) == window + 110 and median(past[-third:]) <= median(past[:third])
        return flat or stuck or self._spread() < 1e-13

    def _restart(self) -> None:
        self.restart_count += 1
        size = len(self._normals)
        has_room = 8 * size * self.dimension < MEMORY_LIMIT / 64  # a generation takes many arrays
        self._begin(self.uniform(1)[0], round(self.population_growth * size) if has_room else size)
