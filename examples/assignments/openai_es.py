"""OpenAI's evolution strategy (Salimans and others, 2017), with momentum in place of Adam."""

import numpy as np
from scipy.stats import rankdata

import swarmlearn as sl


class OpenAIES(sl.Optimizer):
    """Estimate the slope at one centre from pairs of opposite probes, and climb it."""

    noise: sl.Positive = 0.02  # the probes' spread, as a share of the box's width
    step_size: sl.Positive = 0.01  # also a share of the width
    momentum: sl.Fraction = 0.9

    def setup(self, candidates, scores):
        self.centre, self.velocity = candidates[scores.argmax()], np.zeros(self.dimension)

    def propose(self):
        half = self.rng.normal(size=((self.population_size + 1) // 2, self.dimension))
        self.probes = np.concatenate([half, -half])
        return self.centre + self.noise * self.widths * self.probes

    def update(self, candidates, scores):
        ranks = (rankdata(scores) - 1) / (len(scores) - 1) - 0.5  # so no outlier sets the slope
        slope = ranks @ self.probes / len(scores)
        self.velocity = self.momentum * self.velocity + slope
        self.centre = self.repair(self.centre + self.step_size * self.widths * self.velocity)


if __name__ == "__main__":
    function = sl.functions.Sphere(30, shift_seed=0)
    for optimizer in (OpenAIES(), sl.RandomSearch()):
        result = optimizer.minimize(function, evaluations=5000, seed=0)
        print(f"{optimizer} reached {result.best_score:.3g} on {function}")
