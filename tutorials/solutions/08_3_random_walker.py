"""Predict, and then measure.

With epsilon = 1, a walker on the cliff moves purely at random, and never uses what it has learned.
Will its table still show the shortest path afterwards? Write down True or False for each rule
first. Then complete `greedy_return`, and run the file.
"""

import swarmlearn as sl

finds_the_shortest_path = {"QLearning": True, "SARSA": False}


def greedy_return(rule, seed):
    """Return the total reward of the greedy policy after a random walk on the cliff.

    `rule` is sl.QLearning or sl.SARSA. Learn for 1,000 episodes from the given seed, with a step
    size of 0.5, a discount of 1 and epsilon = 1.
    """
    agent = rule(step_size=0.5, discount=1, exploration=sl.EpsilonGreedy(1))
    learned = agent.learn(sl.GridWorld(), episodes=1000, seed=seed)
    return sl.rollout(sl.GridWorld(), learned.policy).total_reward


if __name__ == "__main__":
    print("The shortest path earns -13. A policy that never arrives earns -1000 or less.")
    for rule in (sl.QLearning, sl.SARSA):
        print(rule.__name__, [greedy_return(rule, seed) for seed in range(5)])
