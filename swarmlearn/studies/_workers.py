"""Spread runs over processes, or over whichever back end joblib has been given."""

import contextlib
import functools
import pickle
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium

from ._fingerprint import Fingerprint
from ._job import Job, Recipe, attempt
from ._record import Record

_START_UP = 2.0  # about the seconds that workers take to start

Finish = Callable[[Job, Record], None]


def run_jobs(jobs: Sequence[Job], workers: int | None, finish: Finish) -> None:
    """Do the jobs, and pass each one's record to `finish` as soon as it is ready."""
    if not jobs:
        return
    import joblib

    backend, configured = joblib.parallel.get_active_backend()
    is_default = isinstance(backend, joblib.parallel.LokyBackend)
    if workers is None and (configured is not None or not is_default):
        workers = configured or -1
    parcels = functools.cache(_parcel)
    if workers is None:
        # Starting here spares a short study the start-up, and compiles once for all workers.
        jobs = _run_here(jobs, finish, while_short=joblib.cpu_count() > 1)
        workers = -1 if all(parcels(job.recipe) for job in jobs) else 1
    if workers == 1 and is_default:
        _run_here(jobs, finish, while_short=False)
    elif jobs:
        for job in jobs:
            if not parcels(job.recipe):
                raise TypeError(
                    f"{job.labels['method']} on {job.labels['task']} cannot be sent to a worker,"
                    " as it holds something like a lock or an open file. Pass workers=1."
                )
        if is_default:
            workers = min(joblib.effective_n_jobs(workers), max(len(jobs), 2))
        _spread(jobs, parcels, workers, finish)


def _run_here(jobs: Sequence[Job], finish: Finish, while_short: bool) -> Sequence[Job]:
    """Do the jobs in this process, perhaps only until workers would pay. Return those left."""
    first = time.monotonic()
    for done, job in enumerate(jobs, 1):
        began = time.monotonic()
        finish(job, attempt(lambda: job.recipe, job.labels))  # noqa: B023
        now, left = time.monotonic(), len(jobs) - done
        is_long = now - first > _START_UP and left * (now - began) > 2 * _START_UP
        if while_short and is_long and left > 1:
            return jobs[done:]
    return []


def _spread(jobs: Sequence[Job], parcels: Any, workers: int, finish: Finish) -> None:
    import joblib

    waiting = dict(enumerate(jobs))
    calls = (
        joblib.delayed(_work)(n, parcels(job.recipe), job.labels) for n, job in enumerate(jobs)
    )
    try:
        with joblib.Parallel(workers, return_as="generator_unordered") as pool:
            for number, record in pool(calls):
                finish(waiting.pop(number), record)
    except Exception as error:
        if type(error).__name__ not in ("TerminatedWorkerError", "KilledWorker"):
            raise
        # Nobody knows which run took its process down, so halve the rest until it stands alone.
        rest = list(waiting.values())
        if len(jobs) == len(rest) == 1:
            why = "The worker process died. It crashed, or ran out of memory."
            return finish(jobs[0], Record(jobs[0].labels, error=why))
        for half in filter(None, (rest[: len(rest) // 2], rest[len(rest) // 2 :])):
            _spread(half, parcels, workers, finish)


def _work(number: int, parcel: bytes, labels: dict[str, Any]) -> tuple[int, Record]:
    def unpacked() -> Recipe:
        registered, recipe = pickle.loads(parcel)
        gymnasium.registry.update(registered)
        return recipe  # type: ignore[no-any-return]

    return number, attempt(unpacked, labels)


def _parcel(recipe: Recipe) -> bytes | None:
    """Return a recipe as bytes, or None if it cannot be pickled.

    The user's own modules travel with it. A worker could not import a notebook's, and might hold
    an older version of a file's.
    """
    import cloudpickle

    met = Fingerprint(recipe)
    names = met.modules - cloudpickle.list_registry_pickle_by_value()
    with contextlib.suppress(Exception), contextlib.ExitStack() as stack:
        for module in [sys.modules[name] for name in names if name in sys.modules]:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return cloudpickle.dumps((met.registered, recipe))  # type: ignore[no-any-return]
    with contextlib.suppress(Exception):
        return cloudpickle.dumps((met.registered, recipe))  # type: ignore[no-any-return]
    return None
