"""Each tuner's own time, on an objective that costs nothing, and a whole Cart-Pole run."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import swarmlearn as sl
from swarmlearn.experiments.cart_pole_objective import CartPoleObjective

from . import _optuna
from ._timing import Row, medians, seconds

SPACE = CartPoleObjective().space
WHOLE_RUN = """
import swarmlearn as sl
from swarmlearn.experiments.cart_pole_objective import CartPoleObjective
objective = CartPoleObjective()
sl.TwoStageTuner().maximize(objective, objective.space, trials=30, seed=0)
"""


def free(settings, seed):
    """A bowl over the ranges, with a bonus for two switches and a little noise."""
    bowl = sum((settings[name] - 0.3) ** 2 for name in ("step_size", "epsilon", "discount"))
    return 0.1 * settings["traces"] + 0.2 * settings["decays"] - bowl + seed % 1000 / 20_000


def rows() -> Iterator[Row]:
    for trials in (30, 300):
        # GPSampler takes minutes over 300 trials. Its trials only grow slower, so it is timed
        # over the first 60 and scaled, which flatters it.
        timed = {"RandomSampler": trials, "TPESampler": trials, "GPSampler": min(trials, 60)}
        tuners = sl.RandomTuner(), sl.BayesianTuner(), sl.TwoStageTuner()
        works = [partial(t.maximize, free, SPACE, trials=trials, seed=0) for t in tuners]
        works += [partial(_optuna.optimize, name, free, SPACE, timed[name]) for name in timed]
        times = medians(*works, repeats=3) if trials == 30 else [seconds(work) for work in works]
        theirs = {name: t * trials / timed[name] for name, t in zip(timed, times[3:], strict=True)}
        for index, peer, target in [
            (0, "RandomSampler", 2),
            (1, "GPSampler", 2),
            (2, "GPSampler", 2),
            (2, "TPESampler", None),
        ]:
            work = f"{type(tuners[index]).__name__}, {trials} trials"
            label = f"Optuna {peer}" + (", scaled" if timed[peer] < trials else "")
            yield Row(work, times[index], label, theirs[peer], target=target)
    process = partial(subprocess.run, [sys.executable, "-c", WHOLE_RUN], check=True)
    yield Row(
        "30 Cart-Pole trials in a new process, imports included", *medians(process, repeats=1)
    )
