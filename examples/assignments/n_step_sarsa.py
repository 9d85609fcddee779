"""n-step SARSA (Sutton and Barto, section 7.2): wait for n rewards before bootstrapping."""

import numpy as np

import swarmlearn as sl


@sl.compiled
class NStepSARSA(sl.TDAgent):
    """Keeps the last n steps in a ring, and updates the oldest of them."""

    n: sl.Count = 4

    def memory(self, table):
        return np.zeros(self.n, int), np.zeros(self.n, int), np.zeros(self.n)

    def update(self, run, step):
        states, actions, rewards = run.memory
        slot = step.time % self.n
        states[slot], actions[slot], rewards[slot] = step.state, step.action, step.reward
        target = 0.0 if step.terminated else run.table[step.next_state, step.next_action]
        for age in range(min(self.n, step.time + 1)):
            slot = (step.time - age) % self.n
            target = rewards[slot] + self.discount * target
            # When the episode is over, the younger steps have nothing more to wait for.
            if age == self.n - 1 or step.terminated or step.truncated:
                pair = states[slot], actions[slot]
                run.table[pair] += self.step_size * (target - run.table[pair])


if __name__ == "__main__":
    for n in (1, 4, 16):
        lengths = NStepSARSA(n=n).learn(sl.CartPole(), episodes=300, seed=0).lengths
        print(f"n = {n:2}: mean episode length {lengths.mean():.0f}")
