"""Spread runs over processes, or over whichever back end joblib has been given."""

import functools
import time
from collections.abc import Callable, Sequence
from typing import Any

from ._job import Job, Recipe, attempt
from ._parcel import Parcel
from ._record import Record

_START_UP = 2.0  # about the seconds that workers take to start
_DEATHS = ("TerminatedWorkerError", "KilledWorker")  # joblib's own, and Dask's

Finish = Callable[[Job, Record], None]


def run_jobs(jobs: Sequence[Job], workers: int | None, finish: Finish) -> None:
    """Do the jobs, and pass each one's record to `finish` as soon as it is ready."""
    if workers == 1 or not jobs:
        _run_here(jobs, finish, while_short=False)
        return
    import joblib

    backend, configured = joblib.parallel.get_active_backend()
    is_local = isinstance(backend, joblib.parallel.LokyBackend)
    parcel = functools.cache(Parcel.of)
    if workers is None and is_local and configured is None:
        # Starting here spares a short study the start-up, and compiles once for all workers.
        jobs = _run_here(jobs, finish, while_short=joblib.cpu_count() > 1)
        _run_here([job for job in jobs if not parcel(job.recipe).content], finish, False)
        jobs = [job for job in jobs if parcel(job.recipe).content]
    for job in jobs:
        if not parcel(job.recipe).content:
            raise TypeError(
                f"{job.labels['method']} on {job.labels['task']} cannot be sent to a worker, as"
                " it holds something like a lock or an open file. Pass workers=1."
            )
    workers = workers or configured or -1
    if is_local:  # an idle worker only takes memory
        workers = min(joblib.effective_n_jobs(workers), max(len(jobs), 2))
    if jobs:
        _spread(jobs, parcel, workers, finish)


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


def _spread(
    jobs: Sequence[Job], parcel: Callable[[Recipe], Parcel], workers: int, finish: Finish
) -> None:
    import joblib

    waiting = dict(enumerate(jobs))
    calls = (joblib.delayed(_work)(n, parcel(job.recipe), job.labels) for n, job in enumerate(jobs))
    try:
        # In batches, a finished run would wait for slower ones before it was kept.
        pool = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
        for number, record in pool(calls):
            finish(waiting.pop(number), record)
    except Exception as error:
        if type(error).__name__ not in _DEATHS:
            raise
        # Nobody knows which run took its process down, so halve the rest until it stands alone.
        rest = list(waiting.values())
        if len(jobs) == len(rest) == 1:
            why = "The worker process died. It crashed, or ran out of memory."
            return finish(jobs[0], Record(jobs[0].labels, error=why))
        for half in filter(None, (rest[: len(rest) // 2], rest[len(rest) // 2 :])):
            _spread(half, parcel, workers, finish)


def _work(number: int, parcel: Parcel, labels: dict[str, Any]) -> tuple[int, Record]:
    return number, attempt(parcel.open, labels)
