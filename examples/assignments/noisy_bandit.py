"""A many-armed bandit (Sutton and Barto, chapter 2): one state, one step, a noisy reward."""

from gymnasium.spaces import Discrete

import swarmlearn as sl


@sl.compiled
class Bandit(sl.Environment):
    """Each arm pays its own mean, plus Gaussian noise."""

    means: tuple[float, ...] = (0.2, -0.8, 1.5, 0.4, 0)
    noise: float = 1
    max_steps = 1
    observation_space = Discrete(1)

    @property
    def action_space(self):
        return Discrete(len(self.means))

    def start(self, rng):
        return (0,)

    def step(self, state, action, rng):
        return state

    def reward(self, state, action, next_state, rng):
        return rng.normal(self.means[action], self.noise)

    def is_terminal(self, state):
        return True


if __name__ == "__main__":
    result = sl.QLearning(step_size=0.02).learn(Bandit(), episodes=20_000, seed=0)
    print(f"True means {Bandit().means}, learned {result.table[0].round(1)}")
