"""What an agent's hooks are handed."""

from typing import Any, NamedTuple

from numpy.random import Generator

from ..policies.base import Array
from .traces import Traces

UNCHOSEN = 2**31  # out of any table's range, so that using it raises


class Step(NamedTuple):
    """One step of experience. States are rows of the table, and actions are its columns.

    >>> sl.Step(state=3, action=1, reward=-1.0, next_state=4).terminated
    False
    """

    state: Any
    """Where the step began."""
    action: int
    """What the agent did."""
    reward: float
    """What that earned."""
    next_state: Any
    """Where it led."""
    next_action: int = UNCHOSEN
    """What the agent will do next. Known only if it ``chooses_first`` and the task goes on."""
    terminated: bool = False
    """Whether the task has truly ended, so that no value lies ahead."""
    truncated: bool = False
    """Whether the episode is cut off here, although the task would go on."""
    episode: int = 0
    """The number of the episode, from 0."""
    time: int = 0
    """The number of the step within its episode, from 0."""


class Run(NamedTuple):
    """All that changes while an agent learns. Hooks write into these arrays.

    >>> sl.Run._fields
    ('table', 'memory', 'traces', 'rng')
    """

    table: Array
    """The values, with a row for each state and a column for each action."""
    memory: Any
    """Whatever :meth:`TDAgent.memory` made."""
    traces: Traces
    """The eligibility traces, which the default ``update`` looks after."""
    rng: Generator
    """The run's random stream."""
