"""Let `sl.check` lead you to three bugs.

In this optimizer, each member tries a random step toward the best one, or past it, with a little
jitter. It moves only if the new place is better. Run this file, read the report, mend one bug, and
run it again, until every check passes. One bug can hide another.
"""

import numpy as np

import swarmlearn as sl


class Followers(sl.Optimizer):
    jitter: sl.Positive = 0.01  # as a share of the box's width

    def setup(self, candidates, scores):
        self.members, self.scores = candidates, scores

    def propose(self):
        shares = 2 * np.random.default_rng().random(self.members.shape)
        noise = 0.01 * self.widths * self.rng.normal(size=self.members.shape)
        return self.members + shares * (self.members[self.scores.argmax()] - self.members) + noise

    def update(self, candidates, scores):
        better = scores < self.scores
        self.members = np.where(better[:, None], candidates, self.members)
        self.scores = np.where(better, scores, self.scores)


if __name__ == "__main__":
    print(sl.check(Followers, raises=False))
