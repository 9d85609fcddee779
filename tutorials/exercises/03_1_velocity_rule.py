"""Complete a method.

This swarm has inertia and nothing else, so it never moves. Add the two pulls of the lesson's
velocity rule. `self.positions` and `self.personal_bests` have a row for each particle, and
`self.best` is the best place that any has found. The pulls' strengths are `self.cognitive` and
`self.social`.
"""

import swarmlearn as sl


class MySwarm(sl.PSO):
    def propose(self):
        r1, r2 = self.rng.random((2, *self.positions.shape))
        to_own_best = 0
        to_swarm_best = 0
        self.velocities = self.inertia * self.velocities + r1 * to_own_best + r2 * to_swarm_best
        return self.positions + self.velocities


if __name__ == "__main__":
    pits = sl.functions.Rastrigin(shift_seed=1)
    print(f"Lowest score: {MySwarm().minimize(pits, evaluations=3000, seed=0).best_score:.2g}")
