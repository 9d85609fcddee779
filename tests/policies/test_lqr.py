import math

import numpy as np
import pytest
from gymnasium.spaces import Box

import swarmlearn as sl

UPRIGHT = (math.pi, 0, 0, 0)
NOTHING = np.empty(0)


class Puck(sl.Environment):
    """Two motors, and an observation that mixes and shifts the state."""

    observation_space, action_space, max_steps = Box(-99, 99, (3,)), Box(-9, 9, (2,)), 300
    A: np.ndarray = np.array([[1.1, 0.1], [0.0, 1.2]])
    B: np.ndarray = np.array([[0.3, 0.0], [0.2, 0.5]])

    def start(self, rng):
        return 1.0, -0.5

    def step(self, state, action, rng):
        return tuple(self.A @ state + self.B @ action)

    def observe(self, state):
        return state[0] + state[1] + 5, 2 * state[1], -state[0]

    def reward(self, state, action, next_state, rng):
        return -(2 * state[0] ** 2 + state[1] ** 2 + 3 * action @ action)


class Pendulum(sl.Environment):
    """It is seen as a bare angle, which wraps at the very top."""

    observation_space, action_space, max_steps = Box(-9, 9, (2,)), Box(-5, 5), 100
    tilt: float = 0.0

    def start(self, rng):
        return math.remainder(math.pi + self.tilt, math.tau), 0.0

    def step(self, state, action, rng):
        speed = state[1] + 0.1 * (action - 9.8 * math.sin(state[0]))
        return math.remainder(state[0] + 0.1 * speed, math.tau), speed

    def reward(self, state, action, next_state, rng):
        return 0.0


def test_the_gain_matches_value_iteration_and_the_cost_to_go_is_what_is_paid():
    puck, Q, R = Puck(), np.diag([2.0, 1.0]), 3 * np.eye(2)
    A, B, P = puck.A, puck.B, Q
    for _ in range(500):
        K = np.linalg.solve(R + B.T @ P @ B, B.T @ P @ A)
        P = Q + K.T @ R @ K + (A - B @ K).T @ P @ (A - B @ K)
    regulator = sl.LQR.design(sl.linearise(puck, (0, 0)), state_cost=(2, 1), action_cost=R)
    episode = sl.rollout(puck, regulator)
    np.testing.assert_allclose(episode.actions, -episode.states[:-1] @ K.T, atol=1e-7)
    assert regulator.cost_to_go(episode.observations[0]) == pytest.approx(-episode.total_reward)


@pytest.mark.parametrize("tilt", [-0.2, 0.2])
def test_a_bare_angle_is_held_from_both_sides_of_its_wrap(tilt):
    regulator = sl.LQR.design(sl.linearise(Pendulum(), (math.pi, 0)))
    angles = sl.rollout(Pendulum(tilt=tilt), regulator).states[:, 0]
    assert np.cos(angles).max() <= -math.cos(0.2) + 1e-12
    assert abs(angles[-1]) == pytest.approx(math.pi, abs=1e-6)


def test_an_equilibrium_that_needs_a_steady_action():
    steady = 9.8 * math.sin(math.pi - 0.3)
    regulator = sl.LQR.design(sl.linearise(Pendulum(), (math.pi - 0.3, 0), steady))
    episode = sl.rollout(Pendulum(tilt=-0.2), regulator)
    assert (episode.states[-1, 0], episode.actions[-1]) == pytest.approx((math.pi - 0.3, steady))


def test_discrete_pushes_balance_our_cart_pole_and_gymnasiums():
    regulator = sl.LQR.design(sl.linearise(sl.CartPole(), (0, 0, 0, 0)))
    assert (sl.PolicySearch(sl.CartPole(max_steps=2000), regulator).evaluate() == 2000).all()
    assert len(sl.rollout(sl.GymEnvironment("CartPole-v1"), regulator)) == 500


def test_a_hanging_acrobot_is_not_taken_for_an_upright_one():
    acrobot = sl.Acrobot()
    regulator = sl.LQR.design(sl.linearise(acrobot, UPRIGHT))
    assert regulator.cost_to_go(acrobot.observe(UPRIGHT)) == 0
    for state in ((0, 0, 0, 0), (math.pi, math.pi, 0, 0)):
        assert regulator.cost_to_go(acrobot.observe(state)) > 10_000


def test_a_population_acts_as_its_members_do():
    regulator = sl.LQR.design(sl.linearise(Puck(), (0, 0))).bind(Puck())
    observations = np.random.default_rng(0).normal(5, 9, size=(3, 11))
    together = regulator.act_population(np.empty((0, 11)), observations)
    assert together.T.tolist() == [regulator.act(NOTHING, o).tolist() for o in observations.T]
    assert abs(together).max() == 9


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"state_cost": (1, 2, 3)}, "state_cost must be one number, a diagonal of 2"),
        ({"state_cost": (1, -1)}, "state_cost must be"),
        ({"state_cost": [[1, 1], [0, 1]]}, "state_cost must be"),
        ({"state_cost": math.nan}, "state_cost must be"),
        ({"action_cost": 0}, "action_cost must be .* positive definite"),
        ({"action_cost": "low"}, "action_cost must be"),
    ],
)
def test_bad_costs_are_named(costs, message):
    with pytest.raises(ValueError, match=message):
        sl.LQR.design(sl.linearise(Puck(), (0, 0)), **costs)


def test_what_cannot_be_held_is_refused():
    class Blinkered(Puck):
        def observe(self, state):
            return state[0], state[0], 1.0

    for environment, state, message in (
        (sl.Acrobot(), (3.14, 0, 0, 0), "not taken at an equilibrium"),
        (Blinkered(), (0, 0), "does not reveal the whole state"),
        (Puck(B=np.array([[1.0, 1.0], [0.0, 0.0]])), (0, 0), "No regulator can hold"),
    ):
        with pytest.raises(ValueError, match=message):
            sl.LQR.design(sl.linearise(environment, state))


def test_wrong_sizes_are_refused():
    regulator = sl.LQR.design(sl.linearise(Puck(), (0, 0)))
    with pytest.raises(ValueError, match="unlike Acrobot"):
        regulator.bind(sl.Acrobot())
    with pytest.raises(ValueError, match=r"gain must be finite and of shape \(2, 3\)"):
        regulator.replace(gain=np.ones((2, 9)))
    with pytest.raises(ValueError, match="another length"):
        regulator.cost_to_go([1.0])
