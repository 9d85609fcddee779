"""SARSA with tile coding (Sutton and Barto, section 9.5): several coarse grids, offset."""

import numpy as np

import swarmlearn as sl


@sl.compiled
class TileSARSA(sl.TDAgent):
    """A state is one cell in each tiling, and a value is the sum of their weights."""

    tilings: sl.Count = 8
    grid = sl.Grid(bins=8)

    def memory(self, table):
        return np.zeros((self.tilings * len(table), table.shape[1]))

    def locate(self, observation):
        limits, bins = np.array(self.grid.limits), np.array(self.grid.shape)
        tile, strides = (limits[:, 1] - limits[:, 0]) / bins, 2 * np.arange(len(bins)) + 1
        rows = np.arange(self.tilings) * bins.prod()
        for i in range(self.tilings):
            rows[i] += self.grid.cell(
                np.array(observation) + tile * (i * strides / self.tilings % 1)
            )
        return rows

    def values(self, run, state):
        return run.memory[state].sum(axis=0)

    def update(self, run, step):
        ahead = 0.0 if step.terminated else self.values(run, step.next_state)[step.next_action]
        error = step.reward + self.discount * ahead - self.values(run, step.state)[step.action]
        run.memory[step.state, step.action] += self.step_size / self.tilings * error


if __name__ == "__main__":
    result = TileSARSA(step_size=0.5).learn(sl.MountainCar(), episodes=500, seed=0)
    print(f"The last 100 episodes took {result.lengths[-100:].mean():.0f} steps on average.")
