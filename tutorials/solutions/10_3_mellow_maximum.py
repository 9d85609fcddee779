"""Complete a method.

The largest of several noisy values tends to be too high. Asadi and Littman (2017) bootstrap from a
softer maximum, "mellowmax". For a sharpness w, it is

    V(s') = log(the mean over the actions a of exp(w * Q(s', a))) / w

It is near the mean for a small w, and near the maximum for a large one. Write it as `next_value`.
It must also work for values such as 1000 or -1000, whose exponentials do not fit in a float.
"""

import numpy as np

import swarmlearn as sl


class Mellow(sl.TDAgent):
    sharpness: sl.Positive = 5.0
    chooses_first = False

    def next_value(self, values, step):
        top = np.max(values)  # measured from the top, no exponential is above 1
        return top + np.log(np.mean(np.exp(self.sharpness * (values - top)))) / self.sharpness


if __name__ == "__main__":
    for sharpness in (0.01, 0.1, 5):
        learned = Mellow(sharpness=sharpness, step_size=0.5).learn(
            sl.GridWorld(), episodes=500, seed=0
        )
        steps = len(sl.rollout(sl.GridWorld(), learned.policy))
        print(f"With a sharpness of {sharpness}, the greedy path takes {steps} steps.")
