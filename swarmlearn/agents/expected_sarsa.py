"""Expected SARSA."""

from .._compiler import compiled
from ..policies.base import Array
from .base import TDAgent
from .step import Step


@compiled
class ExpectedSARSA(TDAgent):
    r"""Bootstraps from the mean over what it might do next (van Seijen and others, 2009).

    .. math:: V(s') = \sum_{a'} \pi(a' \mid s') \, Q(s', a')

    That is SARSA's target without the noise of the draw, so it bears a larger step size. The
    settings are those of :class:`TDAgent`.

    >>> sl.ExpectedSARSA(step_size=1).learn(sl.GridWorld(), episodes=100, seed=0).table.shape
    (48, 4)
    """

    chooses_first = False

    def next_value(self, values: Array, step: Step) -> float:
        chances, total = self.exploration.probabilities(values, step.episode), 0.0
        for action in range(len(values)):
            total += chances[action] * values[action]
        return total
