"""Complete the loop of agent and environment.

On the Cart-Pole, a cart is pushed left (0) or right (1) to keep a pole upright. Unlike the
Acrobot's, its episodes can end early: `environment.is_terminal(state)` says when the pole is lost.

Make `play` return the sum of one episode's rewards. The step that ends the episode still counts.
"""

import numpy as np

import swarmlearn as sl


def play(environment, policy, rng):
    state, total = environment.start(rng), 0.0
    for _ in range(environment.max_steps):
        action = policy(environment.observe(state))
        raise NotImplementedError(f"Take the action {action}, and collect its reward.")
    return total


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print("Always right:", play(sl.CartPole(), lambda seen: 1, rng))
    print("Under the pole:", play(sl.CartPole(), lambda seen: int(seen[2] + seen[3] > 0), rng))
