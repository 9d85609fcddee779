"""The two published protocols, each in a new process on two workers, and their peak memory."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator

import psutil

from ._timing import Row

MEMORY_LIMIT = 10**9  # bytes in any one process

ACROBOT = """
from swarmlearn.experiments import AcrobotExperiment
experiment = AcrobotExperiment(**{})
study = experiment.study(workers=2, progress=False)
del study.methods["standard PSO"]  # the paper has one form
results = study.maximize(experiment.tasks(), evaluations=experiment.evaluations)
assert results.failures.empty
print(len(results))
"""

TUNING = """
from swarmlearn.experiments import TwoStageExperiment
experiment = TwoStageExperiment(comparison="published", fresh=None, **{})
results = experiment.run(workers=2, progress=False).results
assert results.failures.empty
print(sum(len(result.records) for result in results.results()))
"""


def rows() -> Iterator[Row]:
    watch(ACROBOT.format({"seeds": 1, "evaluations": 100}))  # fills the compile cache
    yield row("Acrobot runs", ACROBOT.format({}), limit=40)
    watch(TUNING.format({"seeds": 1, "trials": 12}))
    yield row("tuning trials", TUNING.format({}), limit=90)


def row(what: str, program: str, limit: float) -> Row:
    count, seconds, peak = watch(program)
    verdict = "" if peak < MEMORY_LIMIT else ": 1 GB MISSED"
    work = f"{count:,} {what}, at most {peak / 1e6:,.0f} MB a process{verdict}"
    return Row(work, seconds, limit=limit)


def watch(program: str) -> tuple[int, float, int]:
    """Run a program, and return the count that it prints, its time and its largest process."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as main:
        while main.poll() is None:
            with contextlib.suppress(psutil.Error):  # a process may end while it is looked at
                family = [main, *main.children(recursive=True)]
                peak = max(peak, *(process.memory_info().rss for process in family))
            time.sleep(0.1)
        seconds = time.perf_counter() - began
        if main.returncode:
            raise subprocess.CalledProcessError(main.returncode, program)
        return int(main.stdout.readline()), seconds, peak
