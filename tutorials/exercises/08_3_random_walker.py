"""Predict, and then measure.

With epsilon = 1, a walker on the cliff moves purely at random, and never uses what it has learned.
Will its table still show the shortest path afterwards? Write down True or False for each rule
first. Then complete `greedy_return`, and run the file.
"""

import swarmlearn as sl

finds_the_shortest_path = {"QLearning": None, "SARSA": None}


def greedy_return(rule, seed):
    """Return the total reward of the greedy policy after a random walk on the cliff.

    `rule` is sl.QLearning or sl.SARSA. Learn for 1,000 episodes from the given seed, with a step
    size of 0.5, a discount of 1 and epsilon = 1.
    """
    raise NotImplementedError("Complete greedy_return.")


if __name__ == "__main__":
    print("The shortest path earns -13. A policy that never arrives earns -1000 or less.")
    for rule in (sl.QLearning, sl.SARSA):
        print(rule.__name__, [greedy_return(rule, seed) for seed in range(5)])
