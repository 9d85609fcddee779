"""Time whole processes: importing, compiling, and starting from the cache."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from ._timing import Row, medians, seconds

TRAIN = """
import swarmlearn as sl
from {} as Task
task = sl.PolicySearch(Task(), sl.MLP(hidden=8))
sl.PSO(population_size=50).maximize(task, evaluations=5000, seed=0)
"""
LEARN = "import swarmlearn as sl; sl.SARSA().learn(sl.CartPole(), episodes=3000, seed=0)"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:

        def python(*arguments):
            variables = os.environ | {"SWARMLEARN_CACHE": cache}
            return partial(subprocess.run, [sys.executable, *arguments], env=variables, check=True)

        train, learn = python("-c", TRAIN.format("swarmlearn import Acrobot")), python("-c", LEARN)
        yield Row("import swarmlearn", *medians(python("-c", "import swarmlearn")), limit=1)
        yield Row("First Acrobot run, compile included", seconds(train), limit=10)
        ours, theirs = medians(train, python("-m", "benchmarks._jax_peer", cache), repeats=3)
        yield Row("Later Acrobot run, in a new process", ours, limit=2.5)
        yield Row("The same, both caches filled", ours, "evosax, gymnax", theirs, target=2)
        yield Row("First Cart-Pole learning run, compile included", seconds(learn))
        yield Row("Later Cart-Pole learning run, in a new process", *medians(learn, repeats=3))
        marked = python("-c", TRAIN.format("benchmarks.subclasses import WeakMotor"))
        yield Row("Acrobot run with a marked subclass", seconds(marked))
