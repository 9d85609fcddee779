"""Tune a Cart-Pole learner: first its structure, such as its rule, and then its settings.

A trial's score is the mean episode length while learning from an empty table, at most 200. Prints
the recommended settings, and saves the trials, their history, and how the first and the
recommended settings learn on fresh seeds.
"""

import argparse
from pathlib import Path

import numpy as np

import swarmlearn as sl
from swarmlearn import plots
from swarmlearn.experiments.cart_pole_objective import CartPoleObjective

TUNERS = {tuner.__name__: tuner for tuner in (sl.TwoStageTuner, sl.BayesianTuner, sl.RandomTuner)}
FRESH_SEEDS = range(5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tuner", choices=TUNERS, default="TwoStageTuner", help="(default: TwoStageTuner)")
    add("--trials", type=int, default=30, help="settings to try (default: 30)")
    add("--episodes", type=int, default=3000, help="episodes in a trial (default: 3000)")
    add("--seed", type=int, default=0, help="the same seed repeats a run (default: 0)")
    add("--output", type=Path, default="results/cart_pole_tuning", help="(default: %(default)s)")
    options = parser.parse_args()
    if options.episodes > 10**6:
        parser.error("--episodes must be at most 1,000,000")
    try:
        objective, tuner = CartPoleObjective(episodes=options.episodes), TUNERS[options.tuner]()
        search = tuner.start(objective.space, trials=options.trials, seed=options.seed)
        options.output.mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))

    result = search.run(objective, progress=True)
    result.trials.to_csv(options.output / "trials.csv")
    print("Recommended settings:")
    for name, value in result.recommended.items():
        print(f"  {name:12} {round(value, 4) if isinstance(value, float) else value}")

    # The best of many noisy trials was probably lucky, so judge the settings on fresh seeds.
    print(f"Best single trial: {result.best_score:.1f}")
    lengths = {}
    contenders = {"First trial": result.records[0]["settings"], "Recommended": result.recommended}
    for name, settings in contenders.items():
        agent = objective.agent(settings)
        lengths[name] = [
            agent.learn(objective.environment, episodes=options.episodes, seed=seed).lengths
            for seed in FRESH_SEEDS
        ]
        print(f"{name}, on {len(FRESH_SEEDS)} fresh seeds: {np.mean(lengths[name]):.1f}")

    history = plots.tuning_history(result)
    history.set_ylabel("Mean episode length")
    history.figure.savefig(options.output / "tuning_history.png")
    curves = plots.learning_curves(lengths, smooth=50, xlabel="Episodes", ylabel="Episode length")
    curves.figure.savefig(options.output / "learning_curves.png")
    print(f"Saved the trials and the figures in {options.output}")


if __name__ == "__main__":
    main()
