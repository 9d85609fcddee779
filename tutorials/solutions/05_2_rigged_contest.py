"""The same budget for both, a different seed for each run, and no run thrown away."""

import swarmlearn as sl

PITS = sl.functions.Rastrigin(5, shift_seed=1)


def contest(mine, yours):
    """Return the test of which optimizer finds the lower score."""

    def scores(optimizer):
        runs = [optimizer.minimize(PITS, evaluations=600, seed=n) for n in range(20)]
        return sorted(run.best_score for run in runs)

    return sl.rank_sum(scores(mine), scores(yours), names=("mine", "yours"), minimize=True)


if __name__ == "__main__":
    print(contest(sl.RandomSearch(population_size=100), sl.RandomSearch(population_size=5)))
