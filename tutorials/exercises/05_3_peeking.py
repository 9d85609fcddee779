"""Predict, and then measure.

A friend tests after 5 seeds. If p is not below 0.05 they add 5 more and test again, and so on up to
50, stopping as soon as it is. Suppose that the two methods are equally good. How often does your
friend name a winner: about 5%, 20% or 50% of the time?

Write down your prediction first. Then complete `names_a_winner`, and run this file. If you were
wrong, work out why, and correct the prediction.
"""

import numpy as np
from scipy import stats

false_alarms = None  # 5, 20 or 50 (per cent)


def p_value(first, second):
    """Return the rank-sum test's p-value, without the time that an interval takes."""
    return stats.mannwhitneyu(first, second).pvalue


def names_a_winner(first, second):
    """Return whether p < 0.05 for the first 5 scores of each, or the first 10, ... or all 50."""
    raise NotImplementedError


if __name__ == "__main__":
    studies = np.random.default_rng(0).normal(size=(500, 2, 50))
    print(f"Testing once: {np.mean([p_value(*study) < 0.05 for study in studies]):.0%}")
    print(f"Peeking:      {np.mean([names_a_winner(*study) for study in studies]):.0%}")
