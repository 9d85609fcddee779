"""The checks of lesson 8."""

import numpy as np

import swarmlearn as sl


def check_1(answer):
    """There are two cases: the best action, and one drawn at random. Weigh what each is worth on
    average by its chance."""
    for values in np.array([[-4.0, -100.0, -2.0, -6.0], [1.0, 3.0, 3.0, 0.0]]):
        for epsilon in (0.0, 0.1, 0.7, 1.0):
            wanted = sl.EpsilonGreedy(epsilon).probabilities(values, 0) @ values
            found = answer.state_value(values.copy(), epsilon)
            assert np.allclose(found, wanted), (
                f"With epsilon = {epsilon}, the values {values} are worth {wanted:g}, not {found}."
            )


def check_2(answer):
    """Does the target need the best action, or that action's value? And what lies ahead once the
    task has ended?"""
    for ended, wanted in [(False, 2.375), (True, 1.25)]:
        table = np.array([[0.0, 2.0, 0.0], [9.0, 4.0, -3.0]])
        expected = table.copy()
        expected[0, 1] = wanted
        answer.update(table, 0, 1, -1.0, 1, ended, 0.25, 0.5)
        assert np.allclose(table, expected), (
            f"A step with the value 2 pays -1, and leads to the values {expected[1]}. With a step"
            f" size of 0.25, a discount of 0.5 and ended={ended}, its value should become {wanted},"
            f" and nothing else should change. It becomes {table[0, 1]:g}."
        )


def check_3(answer):
    """Learn with exploration=sl.EpsilonGreedy(1), and pass the result's policy to sl.rollout. For
    the prediction: whose target depends on how the walker really behaves?"""
    cliff = sl.GridWorld()
    for rule in (sl.QLearning, sl.SARSA):
        agent, name = (
            rule(step_size=0.5, discount=1, exploration=sl.EpsilonGreedy(1)),
            rule.__name__,
        )
        policies = [agent.learn(cliff, episodes=1000, seed=seed).policy for seed in range(3)]
        returns = [sl.rollout(cliff, policy).total_reward for policy in policies]
        found = [answer.greedy_return(rule, seed) for seed in range(3)]
        assert found == returns, f"For {name}, seeds 0 to 2 should give {returns}, not {found}."
        prediction = answer.finds_the_shortest_path[name]
        assert prediction == (np.median(returns) == -13), (
            f"For {name}, the runs do not bear out {prediction!r}."
        )
