"""Collect the reward first, and only then ask whether the episode has ended."""

import numpy as np

import swarmlearn as sl


def play(environment, policy, rng):
    state, total = environment.start(rng), 0.0
    for _ in range(environment.max_steps):
        action = policy(environment.observe(state))
        next_state = environment.step(state, action, rng)
        total += environment.reward(state, action, next_state, rng)
        if environment.is_terminal(next_state):
            break
        state = next_state
    return total


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print("Always right:", play(sl.CartPole(), lambda seen: 1, rng))
    print("Under the pole:", play(sl.CartPole(), lambda seen: int(seen[2] + seen[3] > 0), rng))
