"""Write your own tuner: copy this file and change `propose`. It is compared with random search."""

import argparse

import numpy as np

import swarmlearn as sl


class LocalTuner(sl.HyperTuner):
    """Try settings near the best so far, and look less far after each failure."""

    spread: sl.Positive = 0.3

    def propose(self):
        if self.best is None:
            return self.space.sample(self.rng)
        point = self.space.encode(self.best)  # one number from 0 to 1 for each parameter
        return self.space.decode(point + self.spread * self.rng.normal(size=len(point)))

    def update(self, settings, score):  # higher is always better here
        if score < self.best_score:
            self.spread *= 0.95


SPACE = {
    "strategy": sl.Choice(["rand/1", "best/1"]),
    "population_size": sl.Integer(5, 100, log=True, prior=50),
    "scale": sl.Real(0.1, 1, prior=0.5),
    "crossover_rate": sl.Real(0, 1, prior=0.9),
}


def objective(settings, seed):
    """Return the digits of accuracy that differential evolution reaches with these settings."""
    result = sl.DE(**settings).minimize(
        lambda x: x @ x, bounds=[(-3, 7)] * 10, evaluations=1000, seed=seed
    )
    return -np.log10(result.best_score)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=30, help="in each run (default: 30)")
    parser.add_argument("--runs", type=int, default=5, help="for each tuner (default: 5)")
    options = parser.parse_args()
    if min(options.trials, options.runs) < 1:
        parser.error("--trials and --runs must be at least 1")
    for tuner in (LocalTuner(), sl.RandomTuner()):
        scores = []
        for seed in range(options.runs):
            result = tuner.maximize(objective, SPACE, trials=options.trials, seed=seed)
            scores.append(objective(result.recommended, seed=seed))  # judged on a fresh trial
        print(f"{tuner!r:15} median score {np.median(scores):.2f} over {options.runs} runs")


if __name__ == "__main__":
    main()
