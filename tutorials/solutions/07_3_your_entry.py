"""One answer among many: nudge a few of the best candidate's coordinates, and fewer with time."""

import swarmlearn as sl
from swarmlearn.experiments import AcrobotExperiment


class Entry(sl.Optimizer):
    step_size: sl.Positive = 0.2

    def propose(self):
        shape = self.population_size, self.dimension
        chance = max(0.5 * (1 - self.progress) ** 2, 1 / self.dimension)
        steps = self.step_size * self.widths * self.rng.normal(size=shape)
        return self.best + (self.rng.random(shape) < chance) * steps

    def update(self, candidates, scores):
        """The base class already remembers the best."""


if __name__ == "__main__":
    print(sl.check(Entry))
    print(AcrobotExperiment(hidden=[4]).run(add=Entry()).compare("Entry"))
