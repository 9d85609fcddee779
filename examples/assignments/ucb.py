"""Exploring by upper confidence bounds (Auer and others, 2002): try what is least known."""

import numpy as np

import swarmlearn as sl


@sl.compiled
class UCBQLearning(sl.QLearning):
    """Adds a bonus to each value, which shrinks as the action is tried in that state."""

    curiosity: float = 2.0

    def memory(self, table):
        return np.zeros_like(table)

    def choose(self, run, state, episode):
        tries = run.memory[state]
        bonus = self.curiosity * np.sqrt(np.log(tries.sum() + 1) / (tries + 1e-9))
        action = sl.greedy(run.table[state] + bonus, run.rng)
        tries[action] += 1
        return action


if __name__ == "__main__":
    for agent in (sl.QLearning(), UCBQLearning()):
        returns = agent.learn(sl.GridWorld(), episodes=1000, seed=0).returns
        print(f"{agent} earned {returns[-100:].mean():.1f} an episode at the end.")
