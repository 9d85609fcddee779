"""Find two bugs.

`Coin` tosses a coin at each step. With the chance `boldness` it bootstraps as Q-learning does, and
otherwise as SARSA does. It learns the cliff well enough, and yet it has two bugs. Run the file,
read what sl.check says, and mend them.
"""

import numpy as np

import swarmlearn as sl


class Coin(sl.TDAgent):
    boldness: sl.Fraction = 0.5

    def update(self, run, step):
        target = step.reward
        if not (step.terminated or step.truncated):
            values = run.table[step.next_state]
            is_bold = np.random.default_rng().random() < self.boldness
            target += self.discount * (np.max(values) if is_bold else values[step.next_action])
        pair = step.state, step.action
        run.table[pair] += self.step_size * (target - run.table[pair])


if __name__ == "__main__":
    print(sl.check(Coin(), raises=False))
