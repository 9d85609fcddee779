"""A return is to be maximized, and a swarm of one has nobody to follow, so it never moves."""

import swarmlearn as sl

task = sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=8))


def train(seed):
    swarm = sl.PSO(population_size=50)
    return swarm.maximize(task, evaluations=2000, seed=seed).best


if __name__ == "__main__":
    print(f"Mean height: {task(train(seed=0)):.3f}")
