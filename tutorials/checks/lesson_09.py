"""The checks of lesson 9."""

import itertools
from collections import Counter

import numpy as np

import swarmlearn as sl


def check_1(answer):
    """A number's bin is the count of edges that it has reached. Then number the cells as you would
    the seats of a theatre: row * seats in a row + seat."""
    for boxes in (answer.Boxes(), answer.Boxes(angle_edges=(0.05,), spin_edges=(-1.0, 0.3))):
        # Two points in each bin: its lower edge, and a little above.
        lows = [(edges[0] - 1, *edges) for edges in (boxes.angle_edges, boxes.spin_edges)]
        rows = []
        for angle, spin in itertools.product(*lows):
            one, other = (0.0, 0.0, angle, spin), (1.0, -1.0, angle + 0.001, spin + 0.001)
            rows.append(boxes.cell(one))
            assert isinstance(rows[-1], int | np.integer), f"A row is an int, not {rows[-1]!r}."
            assert rows[-1] == boxes.cell(other), f"{one} and {other} should share a row."
        assert sorted(rows) == list(range(len(rows))), (
            f"The {len(rows)} cells of {boxes} should use each row from 0 to {len(rows) - 1} once,"
            f" but they use {sorted(map(int, rows))}."
        )


def check_2(answer):
    """What is a fall ten steps from now worth to this agent? And is decay a factor that multiplies
    epsilon, or the d in exp(-d * episode)?"""
    runs = [answer.agent.learn(sl.CartPole(), episodes=1000, seed=seed) for seed in range(11)]
    assert answer.agent.initial_value == 0, "Keep the initial value at 0."
    steps = np.median([run.lengths[-100:].mean() for run in runs])
    assert steps >= 150, f"The median of 11 runs survives {steps:.0f} steps, and should reach 150."


def check_3(answer):
    """episode.terminated is False if time ran out. Otherwise look at episode.states[-1], and at
    the environment's max_position. For the prediction: what can this agent not see?"""
    agent = sl.SARSA(initial_value=100, exploration=sl.EpsilonGreedy(0), trace_decay=0.5)
    policies = [agent.learn(sl.CartPole(), episodes=300, seed=seed).policy for seed in range(21)]
    cases = {
        "pole": sl.CartPole(force=0.001),
        "track": sl.CartPole(max_position=0.001, start_spread=0),
        "time": sl.CartPole(max_steps=3),
    }
    for wanted, environment in cases.items():
        found = answer.ending(sl.rollout(environment, policies[0]))
        assert found == wanted, f"In {environment}, the ending is {wanted!r}, not {found!r}."
    long = sl.CartPole(max_steps=5000)
    endings = Counter(answer.ending(sl.rollout(long, policy)) for policy in policies)
    assert answer.prediction == max(endings, key=endings.get), (
        f"The runs do not bear out {answer.prediction!r}."
    )
