"""The checks of lesson 10."""

import numpy as np
from scipy.special import logsumexp

import swarmlearn as sl


def check_1(answer):
    """Read the settings from self, and return a tuple from step. The reward depends on whether
    next_state is terminal. Distances need abs."""
    parking, rng = answer.Parking(friction=0.25, time_step=0.2, tolerance=0.3), None
    steps = [  # the state and the push; then the next state, the reward and whether it ends
        ((1.0, 2.0), -1.0, (1.34, 1.7), -0.2, False),
        ((-0.32, 0.4), -0.9, (-0.28, 0.2), 10.0, True),
        ((-2.0, 0.0), 0.0, (-2.0, 0.0), -0.2, False),
        ((0.2, -0.2), -1.0, (0.122, -0.39), -0.2, False),
    ]
    for state, push, wanted, pay, ends in steps:
        after, reward, ended, _ = parking.transition(state, push, rng)
        case = f"In {parking}, a push of {push} in {state}"
        assert isinstance(after, tuple), f"step must return a tuple, not {after!r}."
        assert np.allclose(after, wanted), f"{case} should lead to {wanted}, not {after}."
        assert ended == ends, f"{case} should {'' if ends else 'not '}end the task."
        assert np.isclose(reward, pay), f"{case} should pay {pay}, not {reward}."


def check_2(answer):
    """The run has a random stream of its own, run.rng. And when time is merely up, there is still
    a future to bootstrap from."""
    report = sl.check(answer.Coin(), raises=False)
    assert report, f"sl.check still finds a fault.\n{report}"
    # Still a coin: the target is the best value, 8, or the chosen one, 4.
    agent, rng = answer.Coin(boldness=0.8, step_size=1, discount=1), np.random.default_rng(0)
    run, targets = sl.Run(np.array([[0.0, 0.0], [8.0, 4.0]]), None, None, rng), []
    for _ in range(500):
        agent.update(run, sl.Step(state=0, action=0, reward=0.0, next_state=1, next_action=1))
        targets.append(run.table[0, 0])
    assert set(targets) == {4, 8} and 0.7 < targets.count(8) / 500 < 0.9, (
        "With boldness=0.8, four targets in five should be Q-learning's, and the rest SARSA's."
    )


def check_3(answer):
    """Subtract the largest value from all of them before you take exponentials, and add it back
    at the end. That leaves the result unchanged."""
    step = sl.Step(state=0, action=0, reward=0.0, next_state=1)
    for values in ([0.0, 1.0, 0.5], [-3.0, -2.0], [1000.0, 999.0, 0.0], [-1000.0, -1001.0]):
        for sharpness in (0.1, 5.0):
            wanted = logsumexp(sharpness * np.array(values), b=1 / len(values)) / sharpness
            row = np.array(values)
            with np.errstate(all="ignore"):
                found = answer.Mellow(sharpness=sharpness).next_value(row, step)
            assert np.isclose(found, wanted), (
                f"With a sharpness of {sharpness}, {values} should give {wanted:.4f}, not {found}."
            )
            assert list(row) == values, "Leave values unchanged: it is a row of the table."
