"""Time our code and a peer's side by side."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One line of the table. Times are in seconds."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None  # the least that theirs / ours should be
    limit: float | None = None  # the most that ours should take


def seconds(work: Callable[[], object]) -> float:
    """Return the wall time of one call."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """Return each call's median time, after a warm-up. They take turns, so drift hits all alike."""
    for work in works:
        work()
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
