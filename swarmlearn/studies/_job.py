"""What a worker does: one method on one task with one seed."""

import contextlib
import copy
import dataclasses
import functools
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._compiler import CompileError
from .._progress import ProgressBar
from ..agents import LearningResult
from ..episodes import PolicySearch
from ..optimizers import Task
from ..tuners import TunerResult
from ..tuners._objective import as_score, takes_seed
from ._encoding import Encoder, name_of
from ._record import Record, final_score, packed

Measure = Callable[[Any, Any], float]


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that decides a run but its seed: ``method.verb(task, **options)``, then the measures."""

    method: Any
    verb: str
    task: Any
    options: Mapping[str, Any]
    fresh: int | None
    measures: Mapping[str, Measure]

    @property
    def is_plain(self) -> bool:
        """Whether the task says that it runs as plain Python."""
        with contextlib.suppress(CompileError):  # which its runs will report
            return not getattr(self.task, "is_compiled", True)
        return False

    def follow(self, labels: dict[str, Any]) -> Record:
        """Do the run that has these labels."""
        task, seed, began = _copy(self.task), labels["seed"], time.perf_counter()
        # Linear algebra rounds differently on several threads. The hidden bar hides inner ones.
        with _thread_pools(len(sys.modules)).limit(limits=1), ProgressBar("", 1, "run", False):
            run = getattr(_copy(self.method), self.verb)
            result = run(task, **self.options, seed=seed, progress=False)
            seconds, figures = time.perf_counter() - began, {"score": final_score(result)}
            if self.fresh is not None:
                figures["fresh_score"] = _fresh_score(result, task, self.fresh, self.options)
            for name, measure in self.measures.items():
                figures[name] = as_score(measure(result, task))
        row = {"labels": labels, "figures": figures, "seconds": seconds}
        content = packed(Encoder(), run=row, settings=_described(self), value=result)
        return Record(labels, figures, seconds, None, content)


@dataclass(frozen=True, eq=False)
class Job:
    """A run that is still to do."""

    recipe: Recipe
    labels: dict[str, Any]


def attempt(recipe: Callable[[], Recipe], labels: dict[str, Any]) -> Record:
    """Do a run, and turn its failure into a record, so that it costs no other run."""
    try:
        return recipe().follow(labels)
    except (Exception, SystemExit):
        return Record(labels, error=traceback.format_exc().strip())
    except KeyboardInterrupt as interrupt:  # without the one run's note on its own .result
        raise KeyboardInterrupt().with_traceback(interrupt.__traceback__) from None


def _fresh_score(result: Any, task: Any, repeats: int, options: Mapping[str, Any]) -> float:
    """Return the mean score of a run's answer on seeds or episodes that the run never saw."""
    # Methods with the same seed meet the same ones. A tuner's own trial seeds have shorter keys.
    sequence = np.random.SeedSequence(result.seed, spawn_key=(0, 0))
    seeds = (sequence.generate_state(repeats) >> 1).tolist()
    if isinstance(result, LearningResult):
        scores = PolicySearch(task, result.policy).evaluate(episodes=repeats, seed=seeds[0])
    elif isinstance(result, TunerResult):
        extras = [{"seed": seed} if takes_seed(task) else {} for seed in seeds]
        scores = np.array([as_score(task(dict(result.recommended), **e)) for e in extras])
    elif isinstance(task, PolicySearch):
        scores = task.evaluate(result.best, episodes=repeats, seed=seeds[0])
    else:
        takes_rows = options.get("batched") and not isinstance(task, Task)
        best = result.best[None] if takes_rows else result.best
        scores = np.array([task(best.copy()) for _ in seeds])
    return float(scores.mean())


@functools.lru_cache(1)
def _thread_pools(modules_imported: int) -> Any:
    """Find the thread pools, which is slow. Only an import can bring a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _copy(thing: Any) -> Any:
    """Return a copy if there can be one, so that no run inherits another's state."""
    with contextlib.suppress(Exception):
        return copy.deepcopy(thing)
    return thing


def _described(thing: Any) -> Any:
    """Return an object's settings, defaults included, for a person to read in the run's file."""
    if dataclasses.is_dataclass(thing) and not isinstance(thing, type):
        fields = {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
        return _described({"class": type(thing).__name__} | fields)
    if isinstance(thing, Mapping):
        return {str(name): _described(value) for name, value in thing.items()}
    return label_of(thing)


def label_of(value: Any) -> Any:
    """Return what stands for a value in a table: itself if it is plain, and otherwise text."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if type(value) in (bool, int, float, str) else name_of(value)
