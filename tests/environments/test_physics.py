import math

import gymnasium
import numpy as np
import pytest

import swarmlearn as sl


def reference(name, **constants):
    env = gymnasium.make(name).unwrapped
    env.reset(seed=0)
    vars(env).update(constants)
    return env


@pytest.mark.parametrize(
    ("ours", "constants"),
    [
        (sl.Acrobot(), {}),
        (
            sl.Acrobot(
                mass1=2, mass2=0.7, length1=1.5, length2=0.8, centre1=0.4, inertia=0.6,
                time_step=0.05, max_speed1=3, max_speed2=5,
            ),
            {
                "LINK_MASS_1": 2, "LINK_MASS_2": 0.7, "LINK_LENGTH_1": 1.5, "LINK_COM_POS_1": 0.6,
                "LINK_COM_POS_2": 0.4, "LINK_MOI": 0.6, "dt": 0.05, "MAX_VEL_1": 3, "MAX_VEL_2": 5,
            },
        ),
    ],
)  # fmt: skip
def test_an_acrobot_step_matches_gymnasium(ours, constants):
    theirs, rng, limited = reference("Acrobot-v1", **constants), np.random.default_rng(0), 0
    high = np.array([math.pi, math.pi, ours.max_speed1, ours.max_speed2])
    for state in rng.uniform(-high, high, (1000, 4)):
        torque = rng.uniform(-1, 1)
        theirs.state, theirs.AVAIL_TORQUE = state.copy(), [torque]
        observation = theirs.step(0)[0]
        after = ours.step(tuple(state), torque, rng)
        assert abs(after - theirs.state).max() < 1e-10
        assert np.allclose(ours.observe(after), observation, atol=1e-5)
        limited += (np.abs(after[2:]) == high[2:]).any()
    assert limited > 10


def test_the_acrobots_reward_is_its_height_over_the_steps():
    state = (0.7, -2.0, 0.0, 0.0)
    height = (2 - math.cos(0.7) - math.cos(-1.3)) / 4
    assert sl.Acrobot().reward(None, 0.0, state, None) == pytest.approx(height / 200)
    assert sl.Acrobot(length1=3).height((0.0, math.pi, 0, 0)) == pytest.approx(0.25)


def test_gravity_sets_the_acrobots_pace():
    # Four times the gravity and the torque is the same motion at twice the speed.
    slow = sl.Acrobot().step((1.0, 0.5, 0.2, -0.4), 0.3, None)
    fast = sl.Acrobot(gravity=4 * 9.8, time_step=0.1).step((1.0, 0.5, 0.4, -0.8), 1.2, None)
    assert np.allclose(fast, np.array(slow) * [1, 1, 2, 2], atol=1e-12)


@pytest.mark.parametrize(
    ("ours", "theirs", "low", "high"),
    [
        (sl.CartPole(), reference("CartPole-v1"), [-2.6, -3, -0.25, -3], [2.6, 3, 0.25, 3]),
        (
            sl.CartPole(cart_mass=2, pole_mass=0.5, half_length=0.8, gravity=3, force=7),
            reference(
                "CartPole-v1", masspole=0.5, total_mass=2.5, length=0.8, polemass_length=0.4,
                gravity=3, force_mag=7,
            ),
            [-2.6, -3, -0.25, -3],
            [2.6, 3, 0.25, 3],
        ),
        (sl.MountainCar(), reference("MountainCar-v0"), [-1.2, -0.07], [0.6, 0.07]),
        (
            sl.MountainCar(force=0.003, gravity=0.001, max_speed=0.05),
            reference("MountainCar-v0", force=0.003, gravity=0.001, max_speed=0.05),
            [-1.2, -0.07],
            [0.6, 0.07],
        ),
    ],
)  # fmt: skip
def test_a_step_matches_gymnasium(ours, theirs, low, high):
    rng, ends = np.random.default_rng(0), 0
    for state in rng.uniform(low, high, (2000, len(low))):
        action = int(rng.integers(ours.action_space.n))
        theirs.state, theirs.steps_beyond_terminated = state.copy(), None
        _, reward, terminated, _, _ = theirs.step(action)
        after, *rest = ours.transition(tuple(state), action, rng)
        assert abs(np.subtract(after, theirs.state)).max() < 1e-10
        assert rest == [reward, terminated, False]
        ends += terminated
    assert ends > 10


def test_the_cliff_walk_matches_gymnasium():
    theirs, ours = reference("CliffWalking-v1"), sl.GridWorld()
    for cell in range(37):
        for action in range(4):
            [(_, after, reward, ended)] = theirs.P[cell][action]
            expected = divmod(after, 12), reward, ended, False
            assert ours.transition(divmod(cell, 12), action, None) == expected


def test_a_map_may_be_typed_loosely():
    world = sl.GridWorld("\r\n\t S # \r\n\r\n . G\r\n", goal_reward=5)
    assert world.rows == ("S#", ".G")
    assert world.transition((0, 0), 1, None) == ((0, 0), -1, False, False)
    assert world.transition((1, 0), 1, None) == ((1, 1), 5, True, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [("S.\n.", "equally long"), ("..G", "one start"), ("S.x", "'x'"), (["S"], "must be text")],
)
def test_a_bad_map_is_refused(text, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sl.GridWorld(text)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"start": lambda self, rng: np.zeros(4)}, "Mine.start must return a tuple"),
        ({"step": lambda self, state, action, rng: (state, 1, False)}, "only the next state"),
        ({"reward": lambda self, state, action, after, rng: None}, "Mine.reward must return"),
        ({"observe": lambda self, state: state[:2]}, "observation_space has 4"),
        ({"is_terminal": lambda self, state: None}, "True or False"),
    ],
)
def test_a_hook_that_returns_the_wrong_thing_is_named(members, message):
    environment = type("Mine", (sl.CartPole,), members)()
    with pytest.raises((TypeError, ValueError), match=message):
        sl.PolicySearch(environment, sl.MLP())
    with pytest.raises((TypeError, ValueError), match=message):
        sl.SARSA().learn(environment, episodes=1)
