"""The record must be read before it is updated, or no try would ever succeed."""

import swarmlearn as sl


class OneFifth(sl.Optimizer):
    step_size: sl.Positive = 0.1
    factor: sl.Positive = 1.3

    def setup(self, candidates, scores):
        self.record = scores.max()

    def propose(self):
        z = self.rng.normal(size=(self.population_size, self.dimension))
        return self.best + self.step_size * self.widths * z

    def update(self, candidates, scores):
        successes = (scores > self.record).mean()
        self.step_size *= self.factor if successes > 1 / 5 else 1 / self.factor
        self.record = max(self.record, scores.max())


if __name__ == "__main__":
    print(sl.check(OneFifth))
