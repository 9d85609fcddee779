"""Dyna-Q (Sutton, 1990): between real steps, learn again from remembered ones."""

import numpy as np

import swarmlearn as sl


@sl.compiled
class DynaQ(sl.QLearning):
    """Its model is the latest outcome of each state and action that it has tried."""

    planning_steps: int = 20

    def memory(self, table):
        outcomes = np.full((*table.shape, 3), np.nan)  # reward, next state, terminated
        return outcomes, np.zeros((table.size, 2), int), np.zeros(1, int)

    def update(self, run, step):
        super().update(run, step)
        outcomes, tried, count = run.memory
        if np.isnan(outcomes[step.state, step.action, 0]):
            tried[count[0]] = step.state, step.action
            count[0] += 1
        outcome = outcomes[step.state, step.action]
        outcome[0], outcome[1], outcome[2] = step.reward, step.next_state, step.terminated
        for _ in range(self.planning_steps):
            state, action = tried[run.rng.integers(count[0])]
            reward, after, ended = outcomes[state, action]
            super().update(run, sl.Step(state, action, reward, int(after), terminated=ended > 0))


if __name__ == "__main__":
    for agent in (sl.QLearning(), DynaQ()):
        lengths = agent.learn(sl.GridWorld(), episodes=50, seed=0).lengths
        print(f"{agent} took {lengths.sum():,} steps in its first 50 episodes.")
