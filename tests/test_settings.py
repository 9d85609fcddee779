import dataclasses
import inspect
import pickle

import numpy as np
import pytest

import swarmlearn as sl


def test_an_unannotated_override_is_a_new_default():
    class Moon(sl.Acrobot):
        gravity = 1.6

    assert (Moon().gravity, Moon(gravity=3).gravity, sl.Acrobot().gravity) == (1.6, 3.0, 9.8)
    assert type(Moon(gravity=3).gravity) is float
    assert dataclasses.replace(Moon(), mass1=2).gravity == 1.6
    assert inspect.signature(Moon).parameters["gravity"].default == 1.6


def test_assigning_to_the_class_changes_the_default(monkeypatch):
    monkeypatch.setattr(sl.Acrobot, "gravity", 3)
    assert sl.Acrobot().gravity == 3


def test_a_property_may_replace_a_setting():
    class Timed(sl.CartPole):
        seconds: float = 1.0

        @property
        def max_steps(self):
            return round(self.seconds / self.time_step)

    assert Timed().replace(seconds=2).max_steps == 100


def test_frozen_means_arrays_too():
    class Weights(sl.Frozen):
        values: np.ndarray
        names: list = ["a"]

    given = np.ones(2)
    weights = Weights(values=given)
    given[0] = 5
    assert weights.values[0] == 1 and weights.names == ("a",)
    for copy in (weights, weights.replace()):
        with pytest.raises(ValueError, match="read-only"):
            copy.values[0] = 2


def test_assigning_says_where_state_goes():
    with pytest.raises(AttributeError, match="belongs in the state"):
        sl.Acrobot().angle = 1.0
    with pytest.raises(AttributeError, match="run.memory"):
        sl.SARSA().counts = {}


def test_settings_survive_pickling():
    task = sl.PolicySearch(sl.CartPole(force=5), sl.MLP(hidden=(3, 2)), episodes=2)
    candidate = np.linspace(-1, 1, task.dimension)
    score = task(candidate)
    copy = pickle.loads(pickle.dumps(task))
    assert copy == task and copy(candidate) == score


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sl.Acrobot(gravty=1), "Did you mean gravity"),
        (lambda: sl.Acrobot(1.6), "by name"),
        (lambda: sl.Acrobot(mass1=0), "mass1 must be above 0, not 0"),
        (lambda: sl.Acrobot(gravity=float("nan")), "gravity must be a number"),
        (lambda: sl.Acrobot(gravity="9.8"), "gravity must be a number"),
        (lambda: sl.Acrobot(max_steps=10**9), "max_steps must be from 1 to 1,000,000"),
        (lambda: sl.Acrobot(max_steps=2.5), "whole number"),
        (lambda: sl.SARSA(discount=1.1), "discount must be from 0 to 1"),
        (lambda: sl.SARSA(traces=True), "'replacing' or 'accumulating'"),
        (lambda: sl.SARSA(exploration=0.1), "instance of Exploration"),
        (lambda: sl.PolicySearch(sl.Acrobot, sl.MLP()), r"Call it: Acrobot\(\)"),
        (lambda: sl.PolicySearch("CartPole-v1", sl.MLP()), "GymEnvironment"),
        (lambda: sl.MLP(hidden=0), "hidden must be at least 1"),
        (lambda: sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=(10**5, 10**5))), "limit is 2 GiB"),
    ],
)
def test_bad_settings_are_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize(
    ("base", "members", "message"),
    [
        (sl.CartPole, {"is_termnal": lambda self, state: True}, "Mine.is_termnal.*is_terminal"),
        (sl.CartPole, {"reset": lambda self, rng: ()}, "Did you mean start"),
        (sl.CartPole, {"gravty": 1.6}, "Did you mean gravity"),
        (sl.CartPole, {"step": lambda self, state, action: ()}, r"step\(self, state, action, rng"),
        (sl.CartPole, {"step": lambda self, action, state, rng: ()}, "Write def step"),
        (sl.GymEnvironment, {"reward": lambda self, a, b, c, rng: 1}, "Override transition"),
        (sl.TrainedPolicy, {"act": lambda self, p, o: 0}, "Override act_with_memory"),
        (sl.SARSA, {"gamma": 0.5}, "Did you mean discount"),
        (sl.CartPole, {"reward": 1.0}, "hides the hook"),
        (sl.SARSA, {"nextvalue": lambda self, values, step: 0}, "next_value"),
        (sl.Environment, {"max_steps": 1}, "Mine must define start and step and reward"),
        (sl.Policy, {"act": lambda self, parameters, observation: 0}, "parameter_count"),
        (sl.Policy, {"parameter_count": 1}, "Mine must define act"),
        (sl.TDAgent, {}, "Mine must define next_value"),
    ],
)
def test_a_wrong_hook_is_named_at_once(base, members, message):
    with pytest.raises(TypeError, match=message):
        type("Mine", (base,), members)()


def test_a_helper_with_a_similar_name_is_allowed():
    class Mine(sl.CartPole):
        def rewards(self):
            return 2.0

        def reward(self, state, action, next_state, rng):
            return self.rewards()

    assert Mine().transition((0, 0, 0, 0), 1, None)[1] == 2.0
