"""Near the top all is linear, so twice the torque undoes twice the lean by the same motion."""

import numpy as np

import swarmlearn as sl

factor = 2


def is_saved(acrobot, lean):
    regulator = sl.LQR.design(sl.linearise(acrobot, (np.pi, 0, 0, 0))).bind(acrobot)
    state, rng = (np.pi - lean, 0.0, 0.0, 0.0), np.random.default_rng(0)
    for _ in range(60):
        state = acrobot.step(state, regulator.act((), acrobot.observe(state)), rng)
    return regulator.cost_to_go(acrobot.observe(state)) < 1


def largest_lean(acrobot):
    """Return the largest lean that is saved, in radians."""
    saved, lost = 0.0, 0.2
    for _ in range(14):
        middle = (saved + lost) / 2
        saved, lost = (middle, lost) if is_saved(acrobot, middle) else (saved, middle)
    return saved


if __name__ == "__main__":
    for limit in (1.0, 2.0):
        print(f"{limit} N m saves {np.degrees(largest_lean(sl.Acrobot(max_torque=limit))):.2f}°")
