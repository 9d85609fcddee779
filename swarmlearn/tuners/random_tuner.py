"""Random search."""

from .base import HyperTuner
from .space import Values


class RandomTuner(HyperTuner):
    """Draw every trial uniformly: the baseline that any other tuner must beat.

    ``RandomTuner(use_prior=False, confirm_leaders=False)`` is the pure form (Bergstra and Bengio,
    2012). See :class:`HyperTuner` for both arguments.

    >>> space = {"x": sl.Integer(0, 5)}
    >>> sl.RandomTuner().minimize(lambda s: abs(s["x"] - 2), space, trials=10, seed=0).best
    {'x': 2}
    """

    confirm_leaders: bool = True

    def propose(self) -> Values:
        return self._unless_tried(self.space.sample(self.rng))
