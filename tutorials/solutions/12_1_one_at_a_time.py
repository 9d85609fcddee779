"""Write a tuner that works as people do by hand.

Complete `propose`. It should take the best settings so far, pick one parameter at random, and draw
that one afresh. `self.space.encode` turns settings into a point, with one number from 0 to 1 for
each parameter, and `self.space.decode` turns it back. Draw only from `self.rng`.

Then run this file, which enters your tuner in a small version of the experiment.
"""

import swarmlearn as sl
from swarmlearn.experiments import CartPoleObjective, TwoStageExperiment


class OneAtATime(sl.HyperTuner):
    def propose(self):
        if self.best is None:
            return self.space.sample(self.rng)
        point = self.space.encode(self.best)
        point[self.rng.integers(len(point))] = self.rng.random()
        return self.space.decode(point)


if __name__ == "__main__":
    objective = CartPoleObjective(episodes=500)
    small = TwoStageExperiment(comparison="equal prior", seeds=5, objective=objective)
    print(small.run(add=OneAtATime()).scores().round(1))
