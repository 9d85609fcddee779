"""Write the bootstrap interval yourself.

Complete `gap_interval`. Draw a new sample from each list of scores, as long as that list and with
repeats. Take the first one's median less the second one's. Do so 2,000 times, and return the two
ends of the middle 95% of those gaps.
"""

import numpy as np

import swarmlearn as sl


def gap_interval(first, second, rng):
    """Return (low, high) for the median of `first` less the median of `second`."""
    raise NotImplementedError


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    mine, yours = rng.normal(0.45, 0.02, 30), rng.normal(0.43, 0.02, 30)
    test = sl.rank_sum(mine, yours)
    print("Yours:    ", gap_interval(mine, yours, rng))
    print("Library's:", (test.low, test.high))
