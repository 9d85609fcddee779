"""Read studies, results and plain numbers as named groups of runs."""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from .._search import Scores
from ..agents import LearningResult
from ..studies import StudyResult
from ..studies._encoding import RESULTS
from ..studies._record import final_score


class Runs(NamedTuple):
    """A curve or a score for each run of each method, and what is known of their origin."""

    groups: dict[Any, list[Any]]
    kind: type | None = None  # the class of the results, if they were results
    minimize: bool | None = None
    remark: str = ""


def read_curves(runs: Any) -> Runs:
    """Return each search's best score so far, or each agent's returns."""
    if isinstance(runs, StudyResult):
        return _of_study(runs, runs.curves(), curve_of)
    groups = _grouped(runs, flat_is_one=True)
    kinds = {type(run).__name__ for run in _results(groups)}
    if len(kinds) > 1:
        raise ValueError(
            f"runs mixes {' and '.join(sorted(kinds))}, whose curves count different things."
            " Draw them apart, or pass the curves as arrays."
        )
    return _each(groups, curve_of)


def read_scores(runs: Any, on: str) -> Runs:
    """Return each run's final score, or the figure of a study that `on` names."""
    if isinstance(runs, StudyResult):
        return _of_study(runs, runs.scores(on), float)
    if on != "score":
        raise ValueError(f"on={on!r} needs a study's result. Pass the numbers themselves instead.")
    return _each(_grouped(runs, flat_is_one=False), _score_of)


def curve_of(run: Any) -> Scores:
    """Return one run's curve, with NaN wherever it has no finite score."""
    if isinstance(run, RESULTS):
        run = run.returns if isinstance(run, LearningResult) else run.history
    try:
        curve = np.array(run, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        curve = np.empty(0)
    if curve.ndim != 1 or not curve.size:
        raise TypeError(f"Each of runs must be a result or numbers, not {reprlib.repr(run)}.")
    return np.where(np.isfinite(curve), curve, np.nan)


def _score_of(run: Any) -> float:
    return final_score(run) if isinstance(run, RESULTS) else float(curve_of(run)[-1])


def _grouped(runs: Any, flat_is_one: bool) -> dict[Any, list[Any]]:
    groups = {}
    for name, group in (runs if isinstance(runs, Mapping) else {"": runs}).items():
        several = isinstance(group, Iterable) and not isinstance(group, str | Mapping)
        group = list(group) if several else [group]
        groups[name] = [group] if flat_is_one and group and np.isscalar(group[0]) else group
    if not groups or not all(groups.values()):
        raise ValueError(f"runs must hold a run for each name, not {reprlib.repr(runs)}.")
    return groups


def _results(groups: dict[Any, list[Any]]) -> list[Any]:
    return [run for group in groups.values() for run in group if isinstance(run, RESULTS)]


def _each(groups: dict[Any, list[Any]], read: Callable[[Any], Any]) -> Runs:
    results = _results(groups)
    directions = {getattr(result, "minimize", False) for result in results}
    if len(directions) > 1:
        raise ValueError("runs mixes results that minimize and that maximize. Draw them apart.")
    numbers = {name: [read(run) for run in group] for name, group in groups.items()}
    return Runs(numbers, type(results[0]), directions.pop()) if results else Runs(numbers)


def _of_study(study: StudyResult, groups: dict[Any, Any], read: Callable[[Any], Any]) -> Runs:
    table = study.runs
    finished = table[table["error"].isna()]
    if finished.empty:
        raise ValueError("No run of this study has finished. Look at its .failures.")
    first = finished[["task", "method", "seed"]].head(1).to_dict("records")[0]
    failed = len(table) - len(finished)
    remark = f"Failed runs left out: {failed:,}" if failed else ""
    kind = type(study.results(**first)[0])
    return _each(groups, read)._replace(kind=kind, minimize=study.minimize, remark=remark)
