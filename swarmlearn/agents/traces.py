"""Eligibility traces: share each error among the steps that led to it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..policies.base import Array

NEGLIGIBLE = 1e-8


class Traces(NamedTuple):
    """The live traces only, so that their cost does not depend on the table's size."""

    states: NDArray[np.int64]
    actions: NDArray[np.int64]
    weights: Array
    live: NDArray[np.int64]  # one number: how many of the entries above are in use


def empty_traces(capacity: int) -> Traces:
    """Return room for `capacity` traces."""
    states, actions = np.zeros((2, capacity), np.int64)
    return Traces(states, actions, np.zeros(capacity), np.zeros(1, np.int64))


def clear(traces: Traces) -> None:
    """Forget all earlier steps."""
    traces.live[0] = 0


def mark(traces: Traces, state: int, action: int, accumulate: bool) -> None:
    """Set a pair's trace to 1, or add 1 to it."""
    live = traces.live[0]
    for i in range(live):
        if traces.states[i] == state and traces.actions[i] == action:
            traces.weights[i] = traces.weights[i] + 1 if accumulate else 1.0
            return
    traces.states[live], traces.actions[live], traces.weights[live] = state, action, 1.0
    traces.live[0] = live + 1


def spread(traces: Traces, table: Array, change: float, fading: float) -> None:
    """Add `change` to each value in proportion to its trace, and let the traces fade."""
    kept = 0
    for i in range(traces.live[0]):
        state, action, weight = traces.states[i], traces.actions[i], traces.weights[i]
        table[state, action] += change * weight
        if weight * fading > NEGLIGIBLE:
            traces.states[kept], traces.actions[kept] = state, action
            traces.weights[kept] = weight * fading
            kept += 1
    traces.live[0] = kept
