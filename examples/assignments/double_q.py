"""Double Q-learning (van Hasselt, 2010): one table picks the best action, the other rates it."""

import numpy as np

import swarmlearn as sl


@sl.compiled
class DoubleQ(sl.TDAgent):
    """The maximum of noisy estimates is too high. Two independent tables remove that bias."""

    chooses_first = False

    def memory(self, table):
        return table.copy()

    def values(self, run, state):
        return (run.table[state] + run.memory[state]) / 2

    def update(self, run, step):
        heads = run.rng.random() < 0.5
        learner, judge = (run.table, run.memory) if heads else (run.memory, run.table)
        target = step.reward
        if not step.terminated:
            best = sl.greedy(learner[step.next_state], run.rng)
            target += self.discount * judge[step.next_state, best]
        error = target - learner[step.state, step.action]
        learner[step.state, step.action] += self.step_size * error


if __name__ == "__main__":
    result = DoubleQ(step_size=0.5).learn(sl.GridWorld(), episodes=2000, seed=0)
    print(f"Mean return of the last 100 episodes: {np.mean(result.returns[-100:]):.1f}")
    print(f"The greedy path takes {len(sl.rollout(sl.GridWorld(), result.policy))} steps.")
