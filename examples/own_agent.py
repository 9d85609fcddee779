"""A temporal-difference rule of your own, to copy as the start of an assignment.

Change Blend, run this file, and see how it compares with Q-learning and SARSA on the cliff.
"""

import argparse

import numpy as np

import swarmlearn as sl


@sl.compiled  # remove this line to debug: the class then runs as plain Python
class Blend(sl.TDAgent):
    """Bootstraps from a mix of Q-learning's target and SARSA's."""

    # Settings are annotated class attributes: Blend(optimism=0.9) now works.
    optimism: sl.Fraction = 0.5

    def next_value(self, values, step):
        # `values` are those of the next state, and `step` holds all that has just happened.
        return self.optimism * max(values) + (1 - self.optimism) * values[step.next_action]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000, help="per run (default: 1000)")
    parser.add_argument("--seeds", type=int, default=11, help="runs per rule (default: 11)")
    options = parser.parse_args()

    print(sl.check(Blend()))
    print(f"Mean return in the last 100 episodes, median of {options.seeds} seeds:")
    for agent in (Blend(), sl.QLearning(), sl.SARSA()):
        runs = [
            agent.learn(sl.GridWorld(), episodes=options.episodes, seed=seed)
            for seed in range(options.seeds)
        ]
        print(f"  {agent!r:12} {np.median([run.returns[-100:].mean() for run in runs]):.1f}")


if __name__ == "__main__":
    main()
