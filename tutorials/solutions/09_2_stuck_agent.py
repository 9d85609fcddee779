"""Find two bugs.

This agent should survive at least 150 steps, in the last tenth of 1,000 episodes. Two of its
settings hold numbers that look sensible and are not. Run the file, study what it prints, and mend
them. Keep the table's initial value of 0.
"""

import numpy as np

import swarmlearn as sl

agent = sl.SARSA(
    step_size=0.1,
    discount=0.99,
    exploration=sl.EpsilonGreedy(0.6, decay=0.005),
)

if __name__ == "__main__":
    runs = [agent.learn(sl.CartPole(), episodes=1000, seed=seed) for seed in range(11)]
    print(f"Median steps survived: {np.median([run.lengths[-100:].mean() for run in runs]):.0f}")
    print(f"Highest value in the table: {runs[0].table.max():.2f}")
    for episode in (0, 10, 100, 999):
        print(f"Epsilon in episode {episode}: {agent.exploration.epsilon_at(episode):.4f}")
