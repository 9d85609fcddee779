"""The checks of lesson 1."""

import numpy as np

import swarmlearn as sl


def check_1(answer):
    """Step to the next state, add the reward, and leave the loop if that next state is terminal.
    Otherwise it becomes the current state."""
    cases = {
        "a pole that falls": (sl.CartPole(), lambda seen: 1),
        "a fall that costs 50": (sl.CartPole(fall_reward=-50), lambda seen: 0),
        "a pole that stays up": (sl.CartPole(max_steps=77), lambda seen: int(sum(seen[2:]) > 0)),
        "the Acrobot": (sl.Acrobot(max_steps=20), lambda seen: 1.0 if seen[5] >= 0 else -1.0),
    }
    for name, (environment, rule) in cases.items():

        class Rule(sl.Policy):
            parameter_count = 0

            def act(self, parameters, observation, rule=rule):
                return rule(observation)

        episode = sl.rollout(environment, Rule())
        total, wanted = answer.play(environment, rule, episode.new_rng()), episode.total_reward
        assert np.isclose(total, wanted), f"For {name}, the return is {wanted:g}, not {total}."


def check_2(answer):
    """Is a high score good or bad here? And whom can a particle follow, if it is alone?"""
    task = sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=8))
    height = np.median([task(answer.train(seed)) for seed in range(5)])
    assert height >= 0.3, f"The median of five trained networks has a mean height of {height:.3f}."


def check_3(answer):
    """Make a PolicySearch of this Acrobot and a network, and maximize it with the given seed, as
    the lesson's first lines do. Then compare the two medians that the file prints."""
    heights = {}
    for gravity in (9.8, 1.6):
        task = sl.PolicySearch(sl.Acrobot(gravity=gravity), sl.MLP(hidden=8))
        runs = [sl.PSO().maximize(task, evaluations=1500, seed=seed) for seed in range(5)]
        found, wanted = answer.trained_height(gravity, 3), runs[3].best_score
        assert np.ndim(found) == 0, "trained_height must return one number: the best score."
        assert found == wanted, f"trained_height({gravity}, 3) should be {wanted}, not {found}."
        heights[gravity] = np.median([run.best_score for run in runs])
    outcome = "higher" if heights[1.6] > heights[9.8] else "lower"
    assert answer.prediction == outcome, f"The runs do not bear out {answer.prediction!r}."
