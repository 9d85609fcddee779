"""Is one sample of scores better than another? Tests, effect sizes and a verdict, on SciPy."""

import itertools
import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .._arguments import Fraction, Seed, checked
from .._search import Scores

if TYPE_CHECKING:
    import pandas as pd

_RESAMPLES = 9999


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """A two-sided test of two samples. Printing it gives the verdict.

    Attributes:
        where: The task and settings that both samples share, if they come from a study.
        first, second: The samples' names.
        first_runs, second_runs: Their sizes.
        test: "rank-sum" or "signed-rank".
        statistic: SciPy's U or W.
        p_value: The chance of so clear a difference between equally good methods.
        adjusted_p: The same after Holm's correction for the comparisons made along with it.
        alpha: The level below which ``adjusted_p`` names a winner.
        effect_size: The rank-biserial correlation: 1 if the first is always better, -1 if the
            second is. For the rank-sum test it equals Cliff's delta.
        win_rate: The share of pairs of runs that the first wins, with a tie counting half.
        difference: The first's median less the second's or, if paired, the median difference.
        low, high: Its 95% bootstrap interval, which is NaN for a single run.

    >>> test = sl.rank_sum([5, 6, 7, 8, 9], [0, 1, 2, 3, 4], names=("mine", "theirs"))
    >>> test.winner, round(test.p_value, 3), test.effect_size, test.difference
    ('mine', 0.008, 1.0, 5.0)
    """

    where: str = ""
    first: Any
    second: Any
    first_runs: int
    second_runs: int
    test: str
    statistic: float
    p_value: float
    adjusted_p: float
    alpha: float
    effect_size: float
    win_rate: float
    difference: float
    low: float
    high: float

    @property
    def winner(self) -> Any:
        """The name of the better sample, or None if the test cannot tell."""
        if not self.adjusted_p < self.alpha:
            return None
        return self.first if self.effect_size > 0 else self.second

    @property
    def verdict(self) -> str:
        """The outcome in a plain sentence."""
        where = f"{self.where}: " if self.where else ""
        corrected = " after Holm's correction" if self.adjusted_p != self.p_value else ""
        evidence = f"{self.test} p = {self.adjusted_p:.2g}{corrected}"
        evidence += f", {self.first_runs} against {self.second_runs} runs"
        if self.adjusted_p < self.alpha:
            leads = self.effect_size > 0
            loser, rate = (self.second, self.win_rate) if leads else (self.first, 1 - self.win_rate)
            wins = f"winning {rate:.0%} of pairs of runs"
            return f"{where}{self.winner} is better than {loser}, {wins} ({evidence})."
        both = f"{self.first} and {self.second}"
        if self._lowest_possible_p >= self.alpha:
            return f"{where}There are too few runs to tell {both} apart ({evidence})."
        return f"{where}These runs show no clear difference between {both} ({evidence})."

    def __str__(self) -> str:
        return self.verdict

    @property
    def _lowest_possible_p(self) -> float:
        if self.test == "signed-rank":
            return 2 * 0.5**self.first_runs
        return 2 / math.comb(self.first_runs + self.second_runs, self.first_runs)


class Comparisons(tuple[Comparison, ...]):
    """Comparisons that answer one question, and so share Holm's correction.

    It is a tuple, and shows as its verdicts.

    >>> tests = [sl.rank_sum(range(10, 15), range(5)), sl.rank_sum(range(5), range(5))]
    >>> sl.Comparisons(tests).table[["p_value", "adjusted_p"]].round(3)
       p_value  adjusted_p
    0    0.008       0.016
    1    1.000       1.000
    """

    def __new__(cls, comparisons: Iterable[Comparison]) -> "Comparisons":
        tests = list(comparisons)
        pairs = zip(tests, holm([test.p_value for test in tests]).tolist(), strict=True)
        return super().__new__(cls, (replace(test, adjusted_p=p) for test, p in pairs))

    @property
    def table(self) -> "pd.DataFrame":
        """One row for each comparison, with its winner and verdict."""
        import pandas as pd

        return pd.DataFrame(asdict(c) | {"winner": c.winner, "verdict": c.verdict} for c in self)

    def __repr__(self) -> str:
        return "\n".join(comparison.verdict for comparison in self)


def compare(
    samples: Mapping[Any, ArrayLike],
    *,
    paired: bool = False,
    minimize: bool = False,
    alpha: float = 0.05,
) -> Comparisons:
    """Test every pair of some named samples: by :func:`signed_rank` if paired, else by rank sum.

    >>> sl.compare({"mine": [5, 6, 7, 8], "theirs": [1, 2, 3, 4]})
    mine is better than theirs, winning 100% of pairs of runs (rank-sum p = 0.029, 4 against 4 runs).
    """  # noqa: E501
    if not isinstance(samples, Mapping) or len(samples) < 2:
        raise ValueError(
            "samples must be a dict of at least two names and their scores, such as"
            f" {{'mine': [...], 'theirs': [...]}}, not {reprlib.repr(samples)}."
        )
    test = signed_rank if checked("paired", paired, bool) else rank_sum
    return Comparisons(
        test(samples[one], samples[other], names=(one, other), minimize=minimize, alpha=alpha)
        for one, other in itertools.combinations(samples, 2)
    )


def rank_sum(
    first: ArrayLike,
    second: ArrayLike,
    *,
    names: tuple[Any, Any] = ("first", "second"),
    minimize: bool = False,
    alpha: float = 0.05,
) -> Comparison:
    """Compare independent samples by Wilcoxon's rank-sum test, also called Mann-Whitney's U.

    Higher scores are better, unless `minimize` is set.

    >>> sl.rank_sum([5, 6, 7, 8], [1, 2, 3, 4], minimize=True).winner
    'second'
    """
    from scipy import stats

    one, other = _sample(names[0], first), _sample(names[1], second)
    outcome = stats.mannwhitneyu(one, other)
    all_tied = (one == one[0]).all() and (other == one[0]).all()
    higher = outcome.statistic / (len(one) * len(other))
    return _comparison(
        "rank-sum",
        dict(first=names[0], second=names[1], first_runs=len(one), second_runs=len(other)),  # noqa: C408
        (outcome.statistic, 1.0 if all_tied else outcome.pvalue),
        (2 * higher - 1, higher),
        _estimate((one, other), lambda x, y, axis: np.median(x, axis) - np.median(y, axis)),
        minimize,
        alpha,
    )


def signed_rank(
    first: ArrayLike,
    second: ArrayLike,
    *,
    names: tuple[Any, Any] = ("first", "second"),
    minimize: bool = False,
    alpha: float = 0.05,
) -> Comparison:
    """Compare paired samples by Wilcoxon's signed-rank test, which leaves out equal pairs.

    Use it when the two scores in each position share something, such as a task.

    >>> sl.signed_rank([2, 12, 23, 34, 45, 56], [1, 10, 20, 30, 40, 50]).p_value
    0.03125
    """
    from scipy import stats

    one, other = _sample(names[0], first), _sample(names[1], second)
    if len(one) != len(other):
        raise ValueError(
            f"Paired samples must be equally long, but {names[0]} has {len(one)} scores and"
            f" {names[1]} has {len(other)}. For independent samples, use rank_sum."
        )
    # Equal infinities are a tie, and not NaN.
    gaps = np.subtract(one, other, out=np.zeros_like(one), where=one != other)
    ranks = stats.rankdata(np.abs(gaps[gaps != 0]))
    return _comparison(
        "signed-rank",
        dict(first=names[0], second=names[1], first_runs=len(one), second_runs=len(other)),  # noqa: C408
        tuple(stats.wilcoxon(gaps)) if gaps.any() else (0.0, 1.0),
        (ranks @ np.sign(gaps[gaps != 0]) / (ranks.sum() or 1), (np.sign(gaps).mean() + 1) / 2),
        _estimate((gaps,), np.median),
        minimize,
        alpha,
    )


def holm(p_values: ArrayLike) -> Scores:
    """Return p-values corrected for having been looked at together (Holm, 1979).

    The smallest of n is multiplied by n, the next by n - 1, and so on, keeping their order.

    >>> sl.holm([0.01, 0.04, 0.03])
    array([0.03, 0.06, 0.06])
    """
    p = np.array(p_values, np.float64)
    if p.ndim != 1 or not ((p >= 0) & (p <= 1)).all():
        raise ValueError(f"p_values must be a list of numbers from 0 to 1, not {p_values!r}.")
    order = p.argsort()
    p[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return p


def bootstrap_interval(
    scores: ArrayLike,
    statistic: Callable[..., Any] = np.median,
    *,
    confidence: float = 0.95,
    seed: int = 0,
) -> tuple[float, float]:
    """Return a percentile bootstrap interval for a statistic. A single score gives NaNs.

    >>> sl.bootstrap_interval([1, 2, 3, 4, 5, 6, 7, 8, 9], np.median)
    (2.0, 8.0)
    """
    confidence, seed = checked("confidence", confidence, Fraction), checked("seed", seed, Seed)
    return _interval((_sample("scores", scores),), statistic, confidence, seed)


def _comparison(
    test: str,
    samples: dict[str, Any],
    outcome: tuple[float, ...],
    effect: tuple[float, float],
    estimate: tuple[float, float, float],
    minimize: bool,
    alpha: float,
) -> Comparison:
    """Assemble a comparison, with its effect turned so that higher means the first is better."""
    (statistic, p_value), (size, rate) = map(float, outcome), map(float, effect)
    if checked("minimize", minimize, bool):
        size, rate = 0 - size, 1 - rate
    difference, low, high = estimate
    return Comparison(
        **samples,
        test=test,
        statistic=statistic,
        p_value=p_value,
        adjusted_p=p_value,
        alpha=checked("alpha", alpha, Fraction),
        effect_size=size,
        win_rate=rate,
        difference=difference,
        low=low,
        high=high,
    )


def _estimate(samples: tuple[Scores, ...], statistic: Any) -> tuple[float, float, float]:
    with np.errstate(invalid="ignore"):
        return float(statistic(*samples, axis=0)), *_interval(samples, statistic, 0.95, 0)


def _interval(
    samples: tuple[Scores, ...], statistic: Any, confidence: float, seed: int
) -> tuple[float, float]:
    from scipy import stats

    if min(map(len, samples)) < 2 or not all(np.isfinite(sample).all() for sample in samples):
        return math.nan, math.nan
    low, high = stats.bootstrap(
        samples,
        statistic,
        n_resamples=_RESAMPLES,
        batch=max(1, 2**21 // max(map(len, samples))),  # bounds the memory
        confidence_level=confidence,
        method="percentile",  # SciPy's default fails on tied scores
        rng=np.random.default_rng(seed),
    ).confidence_interval
    return float(low), float(high)


def _sample(name: Any, scores: ArrayLike) -> Scores:
    values = np.asarray(scores)
    if values.ndim != 1 or not len(values) or values.dtype.kind not in "fiub":
        raise ValueError(f"{name} must be a list of one score a run, not {reprlib.repr(scores)}.")
    if np.isnan(values).any():
        raise ValueError(f"{name} holds NaN. Leave those runs out, or give them the worst score.")
    return values.astype(np.float64)
