"""Find two bugs.

`train` should return the parameters of a network that swings the Acrobot up, to a mean height of
0.3 or more. But its network hardly moves. Mend it. The budget is large enough as it is.
"""

import swarmlearn as sl

task = sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=8))


def train(seed):
    swarm = sl.PSO(population_size=1)
    return swarm.minimize(task, evaluations=2000, seed=seed).best


if __name__ == "__main__":
    print(f"Mean height: {task(train(seed=0)):.3f}")
