"""Each pull is a strength, times a random factor, times the way from here to there."""

import swarmlearn as sl


class MySwarm(sl.PSO):
    def propose(self):
        r1, r2 = self.rng.random((2, *self.positions.shape))
        to_own_best = self.personal_bests - self.positions
        to_swarm_best = self.best - self.positions
        self.velocities = (
            self.inertia * self.velocities
            + self.cognitive * r1 * to_own_best
            + self.social * r2 * to_swarm_best
        )
        return self.positions + self.velocities


if __name__ == "__main__":
    pits = sl.functions.Rastrigin(shift_seed=1)
    print(f"Lowest score: {MySwarm().minimize(pits, evaluations=3000, seed=0).best_score:.2g}")
