"""Find two bugs.

`torque` should hold the chain upright by the rule u = -K x, and K is right. But the chain falls.
Once you have found the first bug, try a lean to each side, and print x.
"""

import numpy as np

import swarmlearn as sl

acrobot, upright = sl.Acrobot(), np.array([np.pi, 0, 0, 0])
model = sl.linearise(acrobot, upright)
K = (sl.LQR.design(model).gain @ model.C)[0]


def torque(state):
    x = np.array(state) - upright
    return float(np.clip(K @ x, -1, 1))


if __name__ == "__main__":
    for lean in (-0.005, 0.005):
        state, rng = (np.pi + lean, 0.0, 0.0, 0.0), np.random.default_rng(0)
        for _ in range(50):
            state = acrobot.step(state, torque(state), rng)
        print(f"From a lean of {lean}, the height ends at {acrobot.height(state):.3f}")
