"""The objective of the two-stage experiment."""

import math
import pickle

import pytest
from scipy import stats

import swarmlearn as sl
from swarmlearn.experiments.cart_pole_objective import CartPoleObjective

OBJECTIVE = CartPoleObjective(episodes=200)
STRUCTURE = {"rule": "SARSA", "traces": True, "exploration": "epsilon-greedy", "decays": True}
SETTINGS = STRUCTURE | OBJECTIVE.space.priors


def test_the_score_is_the_mean_length_of_the_agent_written_out():
    agent = sl.SARSA(
        step_size=0.5,
        discount=0.9,
        trace_decay=0.5,
        exploration=sl.EpsilonGreedy(0.1, decay=0.005),
        grid=sl.Grid(bins=(8, 8, 10, 10), limits=(2.4, 2, 1, 3.5)),
    )
    lengths = agent.learn(sl.CartPole(fall_reward=-200), episodes=200, seed=3).lengths
    assert OBJECTIVE(SETTINGS, seed=3) == lengths.mean()
    assert OBJECTIVE.replace(scored_episodes=10)(SETTINGS, seed=3) == lengths[-10:].mean()


def test_switches_that_are_off_silence_their_settings():
    agent = OBJECTIVE.agent(SETTINGS | {"rule": "Q-learning", "traces": False, "decays": False})
    assert (type(agent), agent.trace_decay, agent.exploration.decay) == (sl.QLearning, 0, 0)


def test_the_softmax_temperature_is_a_normal_quantile_of_epsilon():
    softmax = SETTINGS | {"exploration": "softmax"}
    for episode in (0, 199):
        epsilon = 0.1 * math.exp(-0.005 * episode)
        found = OBJECTIVE.agent(softmax).exploration.temperature_at(episode)
        assert found == pytest.approx(stats.norm.ppf((1 + epsilon) / 2))
    plain = OBJECTIVE.replace(temperature="epsilon").agent(softmax).exploration
    assert plain == sl.Softmax(0.1, decay=0.005)


def test_there_are_sixteen_structures_and_the_prior_is_a_setting():
    space = pickle.loads(pickle.dumps(OBJECTIVE.replace(prior_pole_bins=12))).space
    assert len(list(space.holding(space.priors).grid())) == 16
    assert space.priors["pole_bins"] == 12
