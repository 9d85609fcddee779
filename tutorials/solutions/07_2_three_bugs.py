"""Random numbers come from self.rng, higher is better, and the setting `jitter` is used."""

import numpy as np

import swarmlearn as sl


class Followers(sl.Optimizer):
    jitter: sl.Positive = 0.01  # as a share of the box's width

    def setup(self, candidates, scores):
        self.members, self.scores = candidates, scores

    def propose(self):
        shares = 2 * self.rng.random(self.members.shape)
        noise = self.jitter * self.widths * self.rng.normal(size=self.members.shape)
        return self.members + shares * (self.members[self.scores.argmax()] - self.members) + noise

    def update(self, candidates, scores):
        better = scores > self.scores
        self.members = np.where(better[:, None], candidates, self.members)
        self.scores = np.where(better, scores, self.scores)


if __name__ == "__main__":
    print(sl.check(Followers, raises=False))
