"""Find three ways in which a comparison is unfair.

Run this file. It "proves" that one random search is better than another, though the size of its
population changes nothing that a random search finds. Mend `contest`, so that it gives each method
the same 20 seeds and 600 evaluations, and tests all that it ran.
"""

import swarmlearn as sl

PITS = sl.functions.Rastrigin(5, shift_seed=1)


def contest(mine, yours):
    """Return the test of which optimizer finds the lower score."""

    def scores(optimizer):
        budget = 20 * optimizer.population_size
        runs = [optimizer.minimize(PITS, evaluations=budget, seed=n // 4) for n in range(20)]
        return sorted(run.best_score for run in runs)

    return sl.rank_sum(scores(mine)[:15], scores(yours), names=("mine", "yours"), minimize=True)


if __name__ == "__main__":
    print(contest(sl.RandomSearch(population_size=100), sl.RandomSearch(population_size=5)))
