"""What an optimizer is given: bounds, a guess, and an objective that scores candidates."""

import contextlib
import functools
import numbers
import reprlib
from collections.abc import Callable, Iterator
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import checked, checked_workers
from .._search import Scores

Vector = NDArray[np.float64]  # shape (dimension,)
Population = NDArray[np.float64]  # shape (count, dimension)
Objective = Callable[[NDArray[np.float64]], Any]

BOUNDS_CURE = "Give one (low, high) pair per coordinate, as in bounds=[(-5, 5)] * 10."


@runtime_checkable
class Task(Protocol):
    """An objective that brings its own bounds, and scores a whole population at once.

    Any object with these three members is one, with no need to inherit. If it also has an
    ``is_compiled`` that is False, the progress bar says that the run is plain Python.

    >>> isinstance(sl.functions.Sphere(), sl.Task)
    True
    """

    @property
    def bounds(self) -> NDArray[np.float64]:
        """One (low, high) row per coordinate."""

    def scores(self, candidates: Population, /) -> Scores:
        """Return one score for each row."""

    def __call__(self, candidate: Vector, /) -> float:
        """Return the score of one candidate."""


def read_bounds(bounds: Any) -> tuple[Vector, Vector]:
    """Return the lower and upper bounds, from pairs or from a task."""
    pairs = floats(getattr(bounds, "bounds", bounds))
    if pairs is None or pairs.ndim != 2 or pairs.shape[1] != 2 or len(pairs) == 0:
        raise ValueError(f"bounds cannot be {reprlib.repr(bounds)}. {BOUNDS_CURE}")
    low, high = pairs.T.copy()
    with np.errstate(over="ignore", invalid="ignore"):
        faults = {"be finite": ~np.isfinite(high - low), "have low at most high": low > high}
    for rule, broken in faults.items():
        if broken.any():
            index = broken.argmax()
            raise ValueError(f"bounds[{index}] must {rule}, not ({low[index]}, {high[index]}).")
    return low, high


def read_guess(guess: ArrayLike, low: Vector, high: Vector) -> Vector:
    """Return the guess as a candidate inside the bounds."""
    candidate = floats(guess)
    if candidate is None or np.atleast_1d(candidate).shape != low.shape:
        raise ValueError(
            f"guess must be {len(low)} numbers, one per coordinate, not {reprlib.repr(guess)}."
        )
    candidate = candidate.reshape(low.shape)
    inside = (low <= candidate) & (candidate <= high)
    if not inside.all():
        index = inside.argmin()
        raise ValueError(
            f"guess[{index}] is {candidate[index]}, outside its bounds"
            f" ({low[index]}, {high[index]}). Move the guess, or widen the bounds."
        )
    return candidate


def read_scores(scores: Any, count: int) -> Scores:
    """Return `count` scores as a flat array."""
    values = floats(scores)
    if values is None or values.shape != (count,):
        if values is None or values.size != count or values.shape[:1] not in ((), (count,)):
            found = reprlib.repr(scores) if values is None else f"an array of shape {values.shape}"
            raise ValueError(
                f"Expected {count} scores, one number for each candidate, but got {found}. An"
                " objective takes one candidate and returns one number. With batched=True it"
                " takes one candidate a row, and returns one number a row."
            )
        return values.reshape(count)
    return values


def check_objective(objective: object) -> None:
    """Raise unless `objective` can be called with a candidate."""
    if isinstance(objective, type):
        raise TypeError(f"objective is the class {objective.__name__}. Pass an instance of it.")
    if not callable(objective):
        raise TypeError(
            f"objective must be a function of a candidate, or a task such as PolicySearch,"
            f" not {reprlib.repr(objective)}."
        )


@contextlib.contextmanager
def scoring(objective: Objective, batched: bool, workers: int) -> Iterator[Objective]:
    """Provide a function that scores a population, in this process or on several."""
    check_objective(objective)
    batched, workers = checked("batched", batched, bool), checked_workers(workers)
    if isinstance(objective, Task):
        objective, batched = objective.scores, True
    score = objective if batched else functools.partial(_one_by_one, objective)
    if workers == 1:
        yield score
        return

    import joblib

    def spread(candidates: Population) -> Scores:
        # Single candidates balance the load best, but a batch is quicker in one piece.
        count = joblib.effective_n_jobs(workers) if batched else len(candidates)
        parts = np.array_split(candidates, min(count, len(candidates)))
        answers = pool(joblib.delayed(score)(part) for part in parts)
        return np.concatenate(list(map(read_scores, answers, map(len, parts))))

    with joblib.Parallel(workers, max_nbytes=None) as pool:
        yield spread


def _one_by_one(objective: Objective, candidates: Population) -> list[Any]:
    answers = (objective(candidate) for candidate in candidates)
    return [score if isinstance(score, float) else _one_number(score) for score in answers]


def _one_number(score: Any) -> float:
    value = floats(score)
    if value is None or value.size != 1:
        raise TypeError(
            f"The objective must return one number for a candidate, not {reprlib.repr(score)}."
        )
    return float(value.item())


def floats(values: Any) -> NDArray[np.float64] | None:
    """Return an array of floats, or None. NumPy alone would take None for NaN, and parse text."""
    try:
        array = np.asarray(values)
    except ValueError:
        return None
    if array.dtype.kind in "fiub" or all(isinstance(item, numbers.Real) for item in array.flat):
        return array.astype(float, copy=False)
    return None
