"""Complete an optimizer that sets its own step size.

Rechenberg's rule of thumb says that about a fifth of your tries should succeed. If more do, your
steps are too timid. If fewer do, they are too bold.

Complete `update`. A try succeeds if it scores higher than `self.record`, the best score before this
generation. If more than a fifth succeed, multiply the step size by `self.factor`. Otherwise, divide
it by that. Then bring the record up to date.
"""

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
        raise NotImplementedError


if __name__ == "__main__":
    print(sl.check(OneFifth))
