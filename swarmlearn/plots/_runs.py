"""Read results, lists of results and plain numbers as named groups of runs."""

import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .._search import Scores
from ..agents import LearningResult
from ..optimizers import OptimizerResult
from ..tuners import TunerResult

RESULTS = OptimizerResult, TunerResult, LearningResult
Groups = dict[Any, list[Any]]


def groups_of(runs: Any, *, curves: bool) -> Groups:
    """Return each name's runs. With `curves`, a flat list of numbers is one run and not many."""
    given = runs if isinstance(runs, Mapping) else {"": runs}
    groups = {name: _listed(group, curves) for name, group in given.items()}
    if not groups or not all(groups.values()):
        raise ValueError(f"runs must hold at least one run for each name, not {_brief(runs)}.")
    kinds = {type(run) for group in groups.values() for run in group if isinstance(run, RESULTS)}
    if curves and len(kinds) > 1:
        raise ValueError(
            f"runs mixes {' and '.join(sorted(kind.__name__ for kind in kinds))}, whose curves"
            " count different things. Draw them apart, or pass the curves as arrays."
        )
    return groups


def first_of(groups: Groups) -> Any:
    """Return the first run, from which a figure takes its labels."""
    return next(iter(groups.values()))[0]


def curve_of(run: Any) -> Scores:
    """Return a search's best score so far, or an agent's returns. NaN stands for no score."""
    if isinstance(run, RESULTS):
        run = run.returns if isinstance(run, LearningResult) else run.history
    try:
        curve = np.array(run, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        curve = np.empty(0)
    if curve.ndim != 1 or not curve.size:
        raise TypeError(f"Each of runs must be a result or a row of numbers, not {_brief(run)}.")
    return np.where(np.isfinite(curve), curve, np.nan)


def score_of(run: Any) -> float:
    """Return a run's final score. An agent's is its mean return in the last tenth of the run."""
    curve = curve_of(run)
    last = max(1, len(curve) // 10) if isinstance(run, LearningResult) else 1
    return float(curve[-last:].mean())


def _listed(group: Any, curves: bool) -> list[Any]:
    if isinstance(group, str | Mapping) or not isinstance(group, Iterable):
        return [group]
    runs = list(group)
    return [runs] if curves and runs and np.isscalar(runs[0]) else runs


def _brief(thing: object) -> str:
    return reprlib.repr(thing)
