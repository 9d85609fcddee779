"""Complete a function.

Value iteration assumes that the walker always takes the best action. A clumsy walker does so with
the chance 1 - epsilon, and otherwise picks any of the actions, the best included, with equal
chances. Complete `state_value` for this walker. The result is what SARSA is trying to learn. Then
run the file: does the best path still follow the edge?
"""

import matplotlib.pyplot as plt
import numpy as np

import swarmlearn as sl


def state_value(action_values, epsilon):
    """Return what a state is worth, given an array with the value of each of its actions."""
    return (1 - epsilon) * action_values.max() + epsilon * action_values.mean()


def value_iteration(world, epsilon, sweeps=100):
    table, rng = np.zeros((*world.shape, 4)), np.random.default_rng(0)
    for _ in range(sweeps):
        for row, column, action in np.ndindex(table.shape):
            after, reward, ended, _ = world.transition((row, column), action, rng)
            ahead = 0 if ended else state_value(table[after], epsilon)
            table[row, column, action] = reward + ahead
    return table


if __name__ == "__main__":
    cliff = sl.GridWorld()
    sl.plots.values_and_policy(cliff, value_iteration(cliff, epsilon=0.1))
    plt.show()
