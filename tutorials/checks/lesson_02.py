"""The checks of lesson 2."""

import numpy as np

import swarmlearn as sl


def check_1(answer):
    """The pole overshoots, because the push goes on until it is upright and moving fast. Use its
    spin as well as its angle: where will it be in a moment?"""
    mean = sl.PolicySearch(sl.CartPole(), answer.Catch()).evaluate(episodes=30, seed=1).mean()
    assert mean >= 195, f"The mean return is {mean:.1f}, and should be at least 195."


def check_2(answer):
    """Which seven numbers of the vector belong to the first hidden unit? And what does the network
    do to an observation before it weighs it?"""
    acrobot, rng = sl.Acrobot(), np.random.default_rng(0)
    for hidden in (1, 4, 7):
        network = sl.MLP(hidden=hidden).bind(acrobot)
        for state in rng.uniform(-3, 3, (5, 4)):
            vector, seen = rng.uniform(-1, 1, network.parameter_count), acrobot.observe(state)
            found, wanted = answer.torque(vector, seen), network.act(vector, seen)
            assert np.isclose(found, wanted), (
                f"With hidden={hidden}, a torque of {wanted:.4f} came out as {found}."
            )


def check_3(answer):
    """The action is the torque, and the price is self.price. The height in `earned` is already
    divided by self.max_steps, so divide the cost too."""
    rng, before, after = np.random.default_rng(0), (0.0,) * 4, (2.0, 0.5, 0.0, 0.0)
    for price, torque, steps in [(0.1, 1.0, 200), (0.4, -0.5, 50), (2.0, 0.0, 10)]:
        acrobot = answer.ThriftyAcrobot(price=price, max_steps=steps)
        found = acrobot.reward(before, torque, after, rng)
        wanted = (sl.Acrobot().height(after) - price * torque**2) / steps
        assert np.isclose(found, wanted), (
            f"With price {price}, torque {torque} and {steps} steps, a reward of {wanted:.5f}"
            f" came out as {found}."
        )
