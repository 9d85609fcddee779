"""The grey wolf optimizer (Mirjalili, Mirjalili and Lewis, 2014).

Its steps grow with the leaders' distance from the origin, so it excels where the optimum is at
zero. Run it with and without `shift_seed` to see how much of its success that explains.
"""

import numpy as np

import swarmlearn as sl


class GreyWolf(sl.Optimizer):
    """Each wolf moves to the mean of three points, one near each of the three best so far."""

    def setup(self, candidates, scores):
        self.leaders, self.leader_scores = candidates[:0], scores[:0]
        self.update(candidates, scores)

    def propose(self):
        reach = 2 * (1 - self.progress)  # the paper's a
        shape = (len(self.leaders), *self.wolves.shape)
        leaders = self.leaders[:, None]
        distances = np.abs(self.rng.uniform(0, 2, shape) * leaders - self.wolves)
        return (leaders - self.rng.uniform(-reach, reach, shape) * distances).mean(axis=0)

    def update(self, candidates, scores):
        self.wolves = candidates
        rivals = np.concatenate([self.leaders, candidates])
        rival_scores = np.concatenate([self.leader_scores, scores])
        best = np.argsort(-rival_scores)[:3]
        self.leaders, self.leader_scores = rivals[best], rival_scores[best]


if __name__ == "__main__":
    function = sl.functions.Ackley(5, shift_seed=0)
    for optimizer in (GreyWolf(), sl.RandomSearch()):
        result = optimizer.minimize(function, evaluations=5000, seed=0)
        print(f"{optimizer} reached {result.best_score:.3g} on {function}")
