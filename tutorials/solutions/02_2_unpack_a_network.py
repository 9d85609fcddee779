"""Each unit's seven numbers lie together, and the observation is scaled by its bounds."""

import numpy as np

import swarmlearn as sl

acrobot = sl.Acrobot()


def torque(vector, observation):
    hidden = len(vector) // 8
    first, last = vector[: 7 * hidden], vector[7 * hidden :]
    units = first.reshape(hidden, 7)
    x = np.array(observation) / acrobot.observation_space.high
    z = np.tanh(units[:, :6] @ x + units[:, 6])
    return np.tanh(last[:-1] @ z + last[-1])


if __name__ == "__main__":
    vector = np.random.default_rng(0).uniform(-1, 1, 33)
    observation = acrobot.observe((0.5, -1.0, 2.0, 3.0))
    print("Yours:  ", torque(vector, observation))
    print("Library:", sl.MLP(hidden=4).bind(acrobot).act(vector, observation))
