"""The rule has a minus sign. And just past the top the angle is near -π, which is no big error."""

import numpy as np

import swarmlearn as sl

acrobot, upright = sl.Acrobot(), np.array([np.pi, 0, 0, 0])
model = sl.linearise(acrobot, upright)
K = (sl.LQR.design(model).gain @ model.C)[0]


def torque(state):
    x = np.array(state) - upright
    x[0] = (x[0] + np.pi) % (2 * np.pi) - np.pi
    return float(np.clip(-K @ x, -1, 1))


if __name__ == "__main__":
    for lean in (-0.005, 0.005):
        state, rng = (np.pi + lean, 0.0, 0.0, 0.0), np.random.default_rng(0)
        for _ in range(50):
            state = acrobot.step(state, torque(state), rng)
        print(f"From a lean of {lean}, the height ends at {acrobot.height(state):.3f}")
