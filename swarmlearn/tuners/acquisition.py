"""How much a trial promises, given the surrogate's mean and doubt."""

import math

import numpy as np

from .._search import Scores


def expected_improvement(mean: Scores, doubt: Scores, best: float) -> Scores:
    r"""Return how far a score is expected to pass `best` (Jones, Schonlau and Welch, 1998).

    .. math:: \mathrm{EI} = \sigma \, (z \, \Phi(z) + \phi(z)), \qquad z = (\mu - f^+) / \sigma

    It is high where the mean is good, and also where the doubt is great.

    >>> sl.expected_improvement(np.array([0.0, 2.0]), np.array([1.0, 0.0]), best=0).round(3)
    array([0.399, 2.   ])
    """
    from scipy.special import ndtr

    gain = np.subtract(mean, best)
    with np.errstate(all="ignore"):
        z = gain / doubt
        expected = gain * ndtr(z) + doubt * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    return np.maximum(np.where(np.greater(doubt, 0), expected, gain), 0.0)
