import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given
from hypothesis import strategies as st

import swarmlearn as sl


@given(st.tuples(*[st.floats(-9, 9).map(lambda x: round(x, 3) + 1e-4)] * 3))
def test_a_grid_matches_digitize(observation):
    grid = sl.Grid(bins=(3, 4, 5), limits=(2, (0, 8), None)).fitted(spaces.Box(-5, 5, (3,)))
    edges = np.linspace(-2, 2, 4), np.linspace(0, 8, 5), np.linspace(-5, 5, 6)
    places = [np.digitize(x, e[1:-1]) for x, e in zip(observation, edges, strict=True)]
    assert grid.cell(observation) == np.ravel_multi_index(places, (3, 4, 5))


def test_a_discrete_part_gets_a_bin_for_each_value():
    grid = sl.Grid(4).fitted(spaces.Tuple([spaces.Discrete(3, start=1), spaces.Box(0, 1)]))
    assert grid.shape == (3, 4)
    assert [grid.cell((x, np.inf)) for x in (1, 2, 3)] == [3, 7, 11]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, r"no bounds at index \[1, 3\]. Pass grid=Grid"),
        ({"bins": (3, 3)}, "bins has 2 entries, but the observation has 4"),
        ({"limits": (-1, 1)}, "limits must be above 0"),
        ({"limits": 2}, "an entry for each"),
        ({"bins": 0}, "bins must be at least 1"),
        ({"bins": 1000, "limits": (1,) * 4}, r"1,000,000,000,000 states.*14,901.2 GiB"),
    ],
)
def test_a_bad_grid_says_what_to_pass(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sl.SARSA(grid=sl.Grid(**settings)).learn(sl.CartPole(), episodes=1)
