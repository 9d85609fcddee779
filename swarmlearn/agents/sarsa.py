"""SARSA."""

from .._compiler import compiled
from ..policies.base import Array
from .base import TDAgent
from .step import Step


@compiled
class SARSA(TDAgent):
    r"""Bootstraps from the action that it will really take (Rummery and Niranjan, 1994).

    .. math:: V(s') = Q(s', a')

    So its values allow for its own exploration. The settings are those of :class:`TDAgent`.

    >>> agent = sl.SARSA(step_size=0.5, trace_decay=0.8, exploration=sl.EpsilonGreedy(0.1))
    >>> agent.learn(sl.CartPole(), episodes=300, seed=0).lengths.shape
    (300,)
    """

    def next_value(self, values: Array, step: Step) -> float:
        return values[step.next_action]
