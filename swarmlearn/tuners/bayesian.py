"""Bayesian optimization."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._arguments import Count
from .._search import Scores
from .acquisition import expected_improvement
from .gaussian_process import Candidates, GaussianProcess, KernelMaker, matern_kernel
from .space import Points, Values
from .tuner import HyperTuner


class BayesianTuner(HyperTuner):
    """Model the objective with a Gaussian process, and try what promises most.

    Args:
        initial_trials: How many trials are spread over the space before the model takes over.
        kernel: Makes a GPy kernel from the number of features, as ``GPy.kern.RBF`` does.
        acquisition: A function of ``(mean, doubt, best)`` that says how much each candidate
            promises. Higher is always better in it.

    >>> space = {"x": sl.Real(-2, 2)}
    >>> result = sl.BayesianTuner().minimize(lambda s: (s["x"] - 1) ** 2, space, trials=15, seed=0)
    >>> round(result.recommended["x"], 1)
    1.0
    >>> mean, doubt = result.tuner.surrogate.predict([{"x": 0.0}, {"x": 1.0}])
    """

    confirm_leaders: bool = True
    initial_trials: Count = 4
    kernel: KernelMaker = matern_kernel
    acquisition: Callable[[Scores, Scores, float], Scores] = expected_improvement

    def propose(self) -> Values:
        if len(self.records) < self.initial_trials:
            return self.space.decode(self._far_from_the_rest())
        self._start = self.surrogate.parameters
        return self.space.decode(self._most_promising())

    def recommend(self) -> Values:
        if self._noiseless():
            return self.best
        mean, _ = self.surrogate.predict(self.points)
        return self.records[np.where(self._usable, mean, -np.inf).argmax()]["settings"]

    @property
    def surrogate(self) -> GaussianProcess:
        """The model of the trials so far. Its scores are signed like :attr:`best_score`."""
        scores = self.scores
        if getattr(self, "_key", None) != scores.tobytes():
            start = getattr(self, "_start", None)
            self._model = GaussianProcess(
                self.space, self.points, scores, kernel=self.kernel, start=start
            )
            self._key = scores.tobytes()
        return self._model

    def acquisition_at(self, candidates: Candidates) -> Scores:
        """Return how much each candidate promises. The next trial goes where this is highest."""

        def promise() -> Any:
            best = self.surrogate.predict(self.points)[0].max()
            return self.acquisition(*self.surrogate.predict(candidates), best)

        return np.asarray(self._hook(promise))

    def _far_from_the_rest(self) -> Points:
        candidates = self.untried(self.rng.random((32, len(self.space))))
        gaps = self.space.features(candidates)[:, None] - self.space.features(self.points)
        crowding = (1 / (1e-9 + (gaps**2).sum(axis=2))).sum(axis=1)
        return candidates[crowding.argmin()]

    def _most_promising(self) -> Points:
        shape = 256, len(self.space)
        leader = self.space.encode(self.recommend())
        candidates = np.r_[self.rng.random(shape), leader + 0.2 * self.rng.normal(size=shape)]
        for step in (0.1, 0.03):
            candidates = self.untried(candidates)
            top = candidates[np.argsort(-self.acquisition_at(candidates))[:4]]
            near = self.rng.choice(top, shape[0]) + step * self.rng.normal(size=shape)
            candidates = np.r_[top, near]
        candidates = self.untried(candidates)
        return candidates[self.acquisition_at(candidates).argmax()]
