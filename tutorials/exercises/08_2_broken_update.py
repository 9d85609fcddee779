"""Find two bugs.

This is all of Q-learning, with no help from the library's agents. The loop is right, but `update`
is not. Mend it. One bug ruins the cliff walk. The other does no harm here, but would in a task
whose last state has values of its own.
"""

import numpy as np

import swarmlearn as sl


def update(table, state, action, reward, next_state, ended, step_size, discount):
    """Change one entry of the table, in place. `table[state]` holds a state's action values."""
    target = reward + discount * table[next_state].argmax()
    table[state][action] += step_size * (target - table[state][action])


def learn(world, episodes, rng):
    table = np.zeros((*world.shape, 4))
    for _ in range(episodes):
        state = world.start(rng)
        for _ in range(world.max_steps):
            action = rng.integers(4) if rng.random() < 0.1 else sl.greedy(table[state], rng)
            next_state, reward, ended, _ = world.transition(state, action, rng)
            update(table, state, action, reward, next_state, ended, step_size=0.5, discount=1.0)
            if ended:
                break
            state = next_state
    return table


if __name__ == "__main__":
    table = learn(sl.GridWorld(), episodes=300, rng=np.random.default_rng(0))
    print(f"The start is worth {table[3, 0].max():.1f}. Value iteration says -13.")
