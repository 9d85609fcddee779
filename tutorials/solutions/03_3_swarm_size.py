"""A small swarm gets more generations in which to close in. A large one sees more pits."""

import numpy as np

import swarmlearn as sl

lower_in_the_bowl = 8
finds_the_pit_more_often = 40


def final_scores(function, particles, seeds):
    """Return, for each seed, the lowest score that PSO finds in 2,000 evaluations."""
    swarm = sl.PSO(population_size=particles)
    return [swarm.minimize(function, evaluations=2000, seed=seed).best_score for seed in seeds]


if __name__ == "__main__":
    for particles in (8, 40):
        bowl = final_scores(sl.functions.Sphere(shift_seed=1), particles, range(100))
        pits = final_scores(sl.functions.Rastrigin(shift_seed=1), particles, range(100))
        found = np.mean(np.array(pits) < 0.5)
        print(f"{particles} particles: bowl {np.median(bowl):.1e}, right pit {found:.0%}")
