"""At a high price, hanging still is the best that the search finds. We asked for that."""

import numpy as np

import swarmlearn as sl


class ThriftyAcrobot(sl.Acrobot):
    price: float = 0.1

    def reward(self, state, action, next_state, rng):
        earned = super().reward(state, action, next_state, rng)
        return earned - self.price * action * action / self.max_steps


if __name__ == "__main__":
    sl.compiled(ThriftyAcrobot)  # the same as @sl.compiled above the class
    for price in (0.0, 0.3, 3.0):
        task = sl.PolicySearch(ThriftyAcrobot(price=price), sl.MLP(hidden=8))
        episode = task.rollout(sl.PSO().maximize(task, evaluations=5000, seed=0).best)
        height = np.mean([task.environment.height(state) for state in episode.states[1:]])
        print(f"Price {price}: height {height:.2f}, effort {np.mean(episode.actions**2):.2f}")
