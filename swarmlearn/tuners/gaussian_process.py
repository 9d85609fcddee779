"""A Gaussian process: a guess at the score of any settings, and how far to trust it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._search import Scores
from ._gpy import load_gpy, one_thread
from .space import Points, Space

Candidates = Points | Sequence[Mapping[str, Any]]
KernelMaker = Callable[[int], Any]


def matern_kernel(dimension: int) -> Any:
    """Return GPy's Matérn 5/2 kernel, with one length scale for each feature."""
    return load_gpy().kern.Matern52(dimension, lengthscale=np.full(dimension, 0.5), ARD=True)


class GaussianProcess:
    r"""Regression with a Gaussian process, on GPy (Rasmussen and Williams, 2006, chapter 2).

    Given scores :math:`y` with covariance :math:`K` and noise :math:`\sigma_n^2`, the belief about
    a point whose covariance with them is :math:`k` is normal:

    .. math::

        \mu = k^T (K + \sigma_n^2 I)^{-1} y, \qquad
        \sigma^2 = k(x, x) - k^T (K + \sigma_n^2 I)^{-1} k.

    Scores are standardised first. The kernel's parameters and the noise are fitted, each under a
    log-normal prior about its first value, since a few trials cannot settle them alone.

    Args:
        space: The space that the trials come from.
        tried: Their settings, as a list of dicts or as points.
        scores: Their scores.
        kernel: Makes a GPy kernel from the number of features, as ``GPy.kern.RBF`` does.
        start: The :attr:`parameters` of an earlier fit, to begin from.
        steps: The most steps that the fit may take. With 0, the parameters stay as they start.

    Attributes:
        model: The ``GPy.models.GPRegression``, on the space's features and standardised scores.

    >>> space = sl.Space({"x": sl.Real(0, 4)})
    >>> process = sl.GaussianProcess(space, [{"x": 0}, {"x": 1}, {"x": 2}], [0, 1, 2])
    >>> mean, doubt = process.predict([{"x": 1}, {"x": 4}])
    >>> round(float(mean[0]), 1), bool(doubt[0] < doubt[1])
    (1.0, True)
    """

    def __init__(
        self,
        space: Space,
        tried: Candidates,
        scores: Scores,
        *,
        kernel: KernelMaker = matern_kernel,
        start: NDArray[np.float64] | None = None,
        steps: int = 20,
    ) -> None:
        self.space = Space(space)
        features, scores = self._features(tried), np.asarray(scores, dtype=float)
        size = np.abs(scores).max() or 1.0  # squares must not overflow
        self._centre, self._spread = size * np.mean(scores / size), size * np.std(scores / size)
        self._spread = self._spread or 1.0
        standard = (scores - self._centre) / self._spread
        with one_thread():
            self.model = load_gpy().models.GPRegression(
                features, standard[:, None], kernel(features.shape[1]), noise_var=0.03
            )
            self._fit(start, steps)

    @property
    def parameters(self) -> NDArray[np.float64]:
        """The kernel's parameters, then the variance of the noise."""
        return np.array(self.model.param_array)

    def predict(self, candidates: Candidates) -> tuple[Scores, Scores]:
        """Return the mean score expected of each candidate, and its standard deviation: the doubt.

        Candidates are a list of settings, or points of shape (candidates, parameters). The doubt
        is about the mean score, and leaves out the noise of a single trial.
        """
        with one_thread():
            mean, variance = self.model.predict_noiseless(self._features(candidates))
        doubt = np.sqrt(np.maximum(variance[:, 0], 0.0))
        return self._centre + self._spread * mean[:, 0], self._spread * doubt

    def _features(self, candidates: Candidates) -> Points:
        if not isinstance(candidates, np.ndarray):
            candidates = np.array([self.space.encode(settings) for settings in candidates])
        return self.space.features(candidates)

    def _fit(self, start: NDArray[np.float64] | None, steps: int) -> None:
        from scipy.optimize import minimize

        model, centre = self.model, np.log(self.parameters)
        width = np.r_[np.full(len(centre) - 1, 0.75), 2.0]

        def loss(logs: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            model[:] = np.exp(logs)
            surprise = (logs - centre) / width
            slope = surprise / width - model.gradient * np.exp(logs)
            return surprise @ surprise / 2 - model.log_likelihood(), slope

        logs = centre if start is None else np.log(start)
        if steps:
            bounds = np.c_[centre - 5 * width, centre + 5 * width]
            options = {"maxiter": steps, "ftol": 1e-3}
            logs = minimize(loss, logs, jac=True, bounds=bounds, options=options).x
        model[:] = np.exp(logs)
