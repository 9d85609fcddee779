"""What a study found: tables, arrays and comparisons."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import Count, check_size, checked
from .._search import Scores
from ._job import label_of
from ._record import Record
from .comparisons import Comparisons, rank_sum, signed_rank

if TYPE_CHECKING:
    import pandas as pd

Labels = tuple[Any, ...]


class StudyResult:
    """The runs of a :class:`Study`. It shows as its :meth:`summary`.

    A run has *labels*: its task, its method and each varied setting. Every method here takes labels
    as keywords, to look only at some runs, as in ``scores(task="small", population_size=10)``. A
    list allows any of several. `on` names the figure to look at: "score", "fresh_score", "seconds"
    or one of the study's measures. Failed runs are counted, and otherwise left out.

    Attributes:
        minimize: Whether lower scores are better.

    >>> study = sl.Study([sl.PSO(), sl.DE()], settings={"population_size": [5, 10]}, seeds=3)
    >>> results = study.minimize(sl.functions.Sphere(), evaluations=100)
    >>> list(results.runs)
    ['task', 'method', 'population_size', 'seed', 'score', 'seconds', 'error']
    >>> {name: curves.shape for name, curves in results.curves(population_size=5).items()}
    {'PSO': (3, 100), 'DE': (3, 100)}
    """

    def __init__(self, records: Iterable[Record], minimize: bool) -> None:
        self._records, self.minimize = list(records), minimize
        self._factors = [name for name in self._records[0].labels if name != "seed"]
        self._figures = list({"score": 0} | {n: 0 for r in self._records for n in r.figures})

    def __len__(self) -> int:
        return len(self._records)

    def __repr__(self) -> str:
        return self.summary().to_string()

    def _repr_html_(self) -> str:
        return str(self.summary().to_html(classes="tex2jax_ignore mathjax_ignore"))

    @property
    def runs(self) -> "pd.DataFrame":
        """One row a run: its labels, seed, figures and seconds, and its traceback if it failed."""
        import pandas as pd

        columns = [*self._factors, "seed", *self._figures, "seconds", "error"]
        rows = [
            run.labels | run.figures | {"seconds": run.seconds, "error": run.error}
            for run in self._records
        ]
        return pd.DataFrame(rows, columns=columns)

    @property
    def failures(self) -> "pd.DataFrame":
        """The rows of :attr:`runs` that failed, or have not finished."""
        return self.runs.dropna(subset="error")[[*self._factors, "seed", "error"]]

    def select(self, **labels: Any) -> "StudyResult":
        """Return only the runs that have these labels, or this seed."""
        records = self._records
        for name, wanted in labels.items():
            choices = wanted if isinstance(wanted, list | range) else [wanted]
            allowed = self._known(name, map(label_of, choices))
            records = [run for run in records if run.labels[name] in allowed]
        if not records:
            raise ValueError(f"No run has the labels {labels}.")
        return StudyResult(records, self.minimize)

    def results(self, **labels: Any) -> list[Any]:
        """Return each finished run's own result, such as an :class:`OptimizerResult`."""
        return [run.result() for run in self.select(**labels)._records if not run.error]

    def scores(self, on: str = "score", *, by: str = "method", **labels: Any) -> dict[Any, Scores]:
        """Return each method's final scores, one a seed. `by` may name another label to go by.

        Runs that differ in a further label are never pooled: it becomes part of their name.
        """
        groups = self.select(**labels)._named(by)
        return {
            name: np.array(list(self._values(runs, on).values())) for name, runs in groups.items()
        }

    def curves(self, *, by: str = "method", **labels: Any) -> dict[Any, NDArray[np.float64]]:
        """Return each method's curves, of shape (seeds, steps), named as in :meth:`scores`.

        A curve is the best score after each evaluation or trial, or an agent's return in each
        episode. A search that stopped early keeps its last value.
        """
        return {name: _curves(runs) for name, runs in self.select(**labels)._named(by).items()}

    def curve_table(self, every: int = 1, **labels: Any) -> "pd.DataFrame":
        """Return the curves with a row for each run and step, keeping one step in `every`."""
        import pandas as pd

        every = checked("every", every, Count)
        finished = [run for run in self.select(**labels)._records if not run.error]
        steps, values = [np.zeros(0, int)], [np.zeros(0)]
        for curve in map(Record.curve, finished):
            steps.append(np.append(np.arange(every, len(curve), every), len(curve)))
            values.append(curve[steps[-1] - 1])
        counts, columns = [len(each) for each in steps[1:]], [*self._factors, "seed"]
        check_size("The table", sum(counts) * (len(columns) + 2), "Raise every, or select runs.")
        runs = pd.DataFrame([run.labels for run in finished], columns=columns)
        runs = runs.astype(dict.fromkeys(["task", "method"], "category"))
        table = runs.loc[runs.index.repeat(counts)].reset_index(drop=True)
        return table.assign(step=np.concatenate(steps), score=np.concatenate(values))

    def summary(self, on: str = "score", **labels: Any) -> "pd.DataFrame":
        """Return a row for each method, task and setting, with statistics over its seeds."""
        import pandas as pd

        part = self.select(**labels)
        factors = [name for name in part._factors if name == "method" or part._varies(name)]
        groups, rows = part._grouped(factors), []
        for runs in groups.values():
            values = pd.Series(list(self._values(runs, on).values()), dtype=float)
            ends = [values.min(), values.max()][:: 1 if self._lower_is_better(on) else -1]
            with np.errstate(invalid="ignore"):  # infinite scores have no spread
                middle = [values.mean(), values.median(), values.std()]
            rows.append([*ends, *middle, len(values), len(runs) - len(values)])
        columns = ["best", "worst", "mean", "median", "std", "runs", "failed"]
        index = pd.DataFrame(list(groups), columns=factors).set_index(factors).index
        return pd.DataFrame(rows, index, columns)

    def compare(
        self,
        *names: Any,
        on: str = "score",
        by: str = "method",
        paired: bool = False,
        alpha: float = 0.05,
        **labels: Any,
    ) -> Comparisons:
        """Test which method is better, on each task and setting, with Holm's correction over all.

        Args:
            names: One name to test against each other one, or several to test among themselves.
                By default, every pair is tested.
            on: The figure to compare.
            by: The label whose values are compared, such as "task" or a setting.
            paired: Whether to pair runs by seed for the signed-rank test, in place of rank sums.
            alpha: The chance to allow of naming any winner by luck.
        """
        part = self.select(**labels)
        levels, chosen = part._levels(by), part._known(by, map(label_of, names))
        pairs = list(itertools.combinations(chosen or levels, 2))
        if len(chosen) == 1:
            pairs = [(chosen[0], other) for other in levels if other != chosen[0]]
        others, tests = part._others(by), []
        groups = part._grouped([by, *others])
        for shared, pair in itertools.product(part._grouped(others), pairs):
            one, other = (self._values(groups.get((name, *shared), []), on) for name in pair)
            if checked("paired", paired, bool):
                one = {seed: one[seed] for seed in one if seed in other}
                other = {seed: other[seed] for seed in one}
            if one and other:
                test = (signed_rank if paired else rank_sum)(
                    list(one.values()),
                    list(other.values()),
                    names=(_text([by], pair[:1]), _text([by], pair[1:])),
                    minimize=self._lower_is_better(on),
                    alpha=alpha,
                )
                tests.append(replace(test, where=_text(others, shared)))
        if not tests:
            raise ValueError(f"There is nothing to compare: no two values of {by} have scores.")
        return Comparisons(tests)

    def _lower_is_better(self, on: str) -> bool:
        return self.minimize or on == "seconds"

    def _values(self, runs: list[Record], on: str) -> dict[int, float]:
        """Return one figure of some runs by seed, without those that have none."""
        if on not in (known := [*self._figures, "seconds"]):
            raise ValueError(f"on must be {' or '.join(map(repr, known))}, not {on!r}.")
        figures = ((run, run.figures | {"seconds": run.seconds}) for run in runs if not run.error)
        return {run.labels["seed"]: f[on] for run, f in figures if not math.isnan(f[on])}

    def _levels(self, name: str) -> list[Any]:
        if name not in self._records[0].labels:
            raise ValueError(f"Runs have no label {name!r}. They have: {', '.join(self._factors)}.")
        return list(dict.fromkeys(run.labels[name] for run in self._records))

    def _known(self, name: str, values: Iterable[Any]) -> list[Any]:
        levels = self._levels(name)
        values = list(dict.fromkeys(map(str, values) if name in ("task", "method") else values))
        for value in values:
            if value not in levels:
                raise ValueError(f"No run has {name} {value!r}. Choose from {levels}.")
        return values

    def _varies(self, name: str) -> bool:
        return len(self._levels(name)) > 1

    def _others(self, by: str) -> list[str]:
        self._levels(by)  # raises if there is no such label
        return [name for name in self._factors if name != by and self._varies(name)]

    def _grouped(self, factors: list[str]) -> dict[Labels, list[Record]]:
        groups: dict[Labels, list[Record]] = {}
        for run in self._records:
            groups.setdefault(tuple(run.labels[name] for name in factors), []).append(run)
        return groups

    def _named(self, by: str) -> dict[Any, list[Record]]:
        """Return the groups that have a finished run, by name."""
        factors = [by, *self._others(by)]
        return {
            _text(factors, key) if len(key) > 1 else key[0]: finished
            for key, runs in self._grouped(factors).items()
            if (finished := [run for run in runs if not run.error])
        }


def _text(factors: list[str], labels: Labels) -> str:
    pairs = zip(factors, labels, strict=True)
    return ", ".join(str(x) if name in ("task", "method") else f"{name}={x}" for name, x in pairs)


def _curves(runs: list[Record]) -> NDArray[np.float64]:
    curves = [run.curve() for run in runs]
    steps = max(map(len, curves))
    check_size("The curves", len(curves) * steps, "Select fewer seeds.")
    return np.array([np.pad(curve, (0, steps - len(curve)), "edge") for curve in curves])
