"""A Gaussian process: a guess at the score of any settings, and how far to trust it."""

import copy
import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import check_size
from .._search import Scores
from ._gpy import load_gpy, one_thread
from .space import Points, Space

Candidates = Points | Sequence[Mapping[str, Any]]
KernelMaker = Callable[..., Any]

_FIRST_NOISE = 0.05  # as a share of the scores' variance
_KERNEL_WIDTH, _NOISE_WIDTH = 0.75, 2.0  # the priors' standard deviations, in logarithms


def matern_kernel(dimension: int) -> Any:
    """Return GPy's Matérn 5/2 kernel, with one length scale for each feature."""
    return load_gpy().kern.Matern52(dimension, lengthscale=np.full(dimension, 0.5), ARD=True)


def make_kernel(kernel: KernelMaker, dimension: int) -> Any:
    """Return a fresh GPy kernel, from a function that makes one or from one to copy."""
    kern = load_gpy().kern.Kern
    made: Any = kernel(dimension) if callable(kernel) and not isinstance(kernel, kern) else kernel
    if not isinstance(made, kern) or made.input_dim > dimension:
        raise TypeError(
            f"kernel must be a function that makes a GPy kernel for {dimension} features, such as"
            f" GPy.kern.RBF or lambda n: GPy.kern.RBF(n, ARD=True), not {kernel!r}."
        )
    return copy.deepcopy(made) if made is kernel else made


class GaussianProcess:
    r"""Regression with a Gaussian process, on GPy (Rasmussen and Williams, 2006, chapter 2).

    Given scores :math:`y` with covariance :math:`K` and noise :math:`\sigma_n^2`, the belief about
    a point whose covariance with them is :math:`k` is normal:

    .. math::

        \mu = k^T (K + \sigma_n^2 I)^{-1} y, \qquad
        \sigma^2 = k(x, x) - k^T (K + \sigma_n^2 I)^{-1} k.

    Scores are standardised first. The kernel's parameters and the noise are fitted, each under a
    log-normal prior about its first value, since a few trials cannot settle them alone. Those
    that are fixed in the kernel, or not positive, stay as they are.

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
        self.space = space if isinstance(space, Space) else Space(space)
        features, scores = self._features(tried), np.asarray(scores, dtype=float)
        if scores.shape != (len(features),) or not len(scores) or not np.isfinite(scores).all():
            raise ValueError(f"scores must be one finite number for each trial, not {scores}.")
        check_size("The covariance", len(scores) ** 2, "Model fewer trials.")
        size = np.abs(scores).max() or 1.0  # squares must not overflow
        centre, spread = np.mean(scores / size), np.std(scores / size) or 1.0
        self._centre, self._spread = size * centre, size * spread
        covariance = make_kernel(kernel, features.shape[1])
        first = np.r_[covariance.param_array, _FIRST_NOISE]
        start = first if start is None else start
        covariance[:] = start[:-1]
        with one_thread():
            self.model = load_gpy().models.GPRegression(
                features,
                (scores[:, None] / size - centre) / spread,
                covariance,
                noise_var=start[-1],
            )
            if steps:
                self._fit(first, steps)

    def __neg__(self) -> "GaussianProcess":
        """Return the same model, for scores of the opposite sign."""
        mirrored = copy.copy(self)
        mirrored._centre, mirrored._spread = -self._centre, -self._spread
        return mirrored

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
        return self._centre + self._spread * mean[:, 0], abs(self._spread) * doubt

    def _features(self, candidates: Candidates) -> Points:
        if not isinstance(candidates, np.ndarray) and all(
            isinstance(c, Mapping) for c in candidates
        ):
            encoded = [self.space.encode(settings) for settings in candidates]
            candidates = np.reshape(encoded, (-1, len(self.space)))
        points = np.asarray(candidates)
        if points.shape[1:] != (len(self.space),) or not ((points >= 0) & (points <= 1)).all():
            raise ValueError(
                "Candidates must be a list of settings, or points from 0 to 1 in an array of shape"
                f" (candidates, {len(self.space)}), not {reprlib.repr(candidates)}."
            )
        return self.space.features(points)

    def _fit(self, first: NDArray[np.float64], steps: int) -> None:
        """Climb to the most probable parameters. GPy's own priors would be many times slower."""
        from scipy.optimize import minimize

        model, values = self.model, self.parameters
        free = first > 0
        free[model.constraints["fixed"]] = False
        centre = np.log(first[free])
        width = np.r_[np.full(len(centre) - 1, _KERNEL_WIDTH), _NOISE_WIDTH]

        def loss(logs: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            self._assign(free, np.exp(logs))
            surprise = (logs - centre) / width
            slope = surprise / width - model.gradient[free] * np.exp(logs)
            return surprise @ surprise / 2 - model.log_likelihood(), slope

        bounds = np.c_[centre - 5 * width, centre + 5 * width]
        options = {"maxiter": steps, "ftol": 1e-3}
        found = minimize(loss, np.log(values[free]), jac=True, bounds=bounds, options=options)
        self._assign(free, np.exp(found.x))

    def _assign(self, which: NDArray[np.bool_], values: NDArray[np.float64]) -> None:
        parameters = self.parameters
        if not np.allclose(parameters[which], values, rtol=1e-12, atol=0):  # each costs a solve
            parameters[which] = values
            self.model[:] = parameters
