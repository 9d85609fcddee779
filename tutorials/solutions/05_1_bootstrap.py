"""The bootstrap treats the scores that we have as all the scores that there could be."""

import numpy as np

import swarmlearn as sl


def gap_interval(first, second, rng):
    """Return (low, high) for the median of `first` less the median of `second`."""
    one, other = (rng.choice(scores, (2000, len(scores))) for scores in (first, second))
    gaps = np.median(one, axis=1) - np.median(other, axis=1)
    return np.quantile(gaps, [0.025, 0.975])


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    mine, yours = rng.normal(0.45, 0.02, 30), rng.normal(0.43, 0.02, 30)
    test = sl.rank_sum(mine, yours)
    print("Yours:    ", gap_interval(mine, yours, rng))
    print("Library's:", (test.low, test.high))
