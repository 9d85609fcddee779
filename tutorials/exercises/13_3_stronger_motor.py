"""Predict, and then measure.

The chain is straight and at rest, and leans a little. If the motor is twice as strong, is the
largest lean that the regulator can save about 1, 2 or 4 times as large?

Write down your prediction first. Then complete `largest_lean`, to within 1%, and run this file. If
you were wrong, work out why, and correct the prediction.
"""

import numpy as np

import swarmlearn as sl

factor = None  # 1, 2 or 4


def is_saved(acrobot, lean):
    regulator = sl.LQR.design(sl.linearise(acrobot, (np.pi, 0, 0, 0))).bind(acrobot)
    state, rng = (np.pi - lean, 0.0, 0.0, 0.0), np.random.default_rng(0)
    for _ in range(60):
        state = acrobot.step(state, regulator.act((), acrobot.observe(state)), rng)
    return regulator.cost_to_go(acrobot.observe(state)) < 1


def largest_lean(acrobot):
    """Return the largest lean that is saved, in radians."""
    saved, lost = 0.0, 0.2
    raise NotImplementedError(f"The answer lies between {saved} and {lost}.")


if __name__ == "__main__":
    for limit in (1.0, 2.0):
        print(f"{limit} N m saves {np.degrees(largest_lean(sl.Acrobot(max_torque=limit))):.2f}°")
