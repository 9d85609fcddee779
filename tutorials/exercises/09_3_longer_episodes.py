"""Predict, and then measure.

The lesson's optimist masters episodes of 200 steps, on a grid that ignores the cart's position. We
now let its greedy policy run for up to 5,000 steps. How will most episodes end: by the "pole"
falling, by the cart leaving the "track", or by running out of "time"? Write down your prediction.
Then complete `ending`, and run the file. What would you change to make it last?
"""

from collections import Counter

import swarmlearn as sl

prediction = None


def ending(episode):
    """Return "pole", "track" or "time" for an episode of the Cart-Pole."""
    raise NotImplementedError("Complete ending.")


if __name__ == "__main__":
    agent = sl.SARSA(initial_value=100, exploration=sl.EpsilonGreedy(0), trace_decay=0.5)
    policies = [agent.learn(sl.CartPole(), episodes=300, seed=seed).policy for seed in range(21)]
    long = sl.CartPole(max_steps=5000)
    print(Counter(ending(sl.rollout(long, p, seed=seed)) for p in policies for seed in range(5)))
