"""Complete a method.

A balanced pole spends its time near upright, so that is where narrow bins are worth having. `Boxes`
cuts the angle and the spin at the given edges, and ignores the cart. Three edges make four bins,
and a number on an edge belongs to the bin above. Complete `cell`, so that each pair of bins gets a
row of its own, from 0 up to the number of cells less one.
"""

import numpy as np

import swarmlearn as sl


class Boxes(sl.Discretiser):
    angle_edges: tuple = (-0.1, -0.02, 0.0, 0.02, 0.1)
    spin_edges: tuple = (-0.5, 0.0, 0.5)

    @property
    def shape(self):
        return len(self.angle_edges) + 1, len(self.spin_edges) + 1

    def cell(self, observation):
        _, _, angle, spin = observation
        angle_bin = sum(angle >= edge for edge in self.angle_edges)
        spin_bin = sum(spin >= edge for edge in self.spin_edges)
        return angle_bin * self.shape[1] + spin_bin


if __name__ == "__main__":
    agent = sl.SARSA(grid=Boxes(), initial_value=100, exploration=sl.EpsilonGreedy(0))
    runs = [agent.learn(sl.CartPole(), episodes=200, seed=seed) for seed in range(5)]
    print(f"Median steps survived: {np.median([run.lengths[-50:].mean() for run in runs]):.0f}")
