"""The checks of lesson 7."""

import numpy as np

import swarmlearn as sl


def check_1(answer):
    """(scores > self.record).mean() is the share of successes. Work it out before you change the
    record, and never let the record fall."""
    optimizer = answer.OneFifth(population_size=10, step_size=0.1, factor=2)
    search = optimizer.start([(0, 1)], evaluations=100, seed=0)
    search.tell(np.zeros(len(search.ask())))
    generations = [
        ([1] * 3 + [0] * 7, 0.2, "three tries in ten beat the record"),
        ([2] * 2 + [1] * 8, 0.1, "two beat it, and the rest only equal it"),
        ([0] * 10, 0.05, "none beats it"),
        ([1] * 10, 0.025, "all beat the last generation, but none the record"),
    ]
    for scores, wanted, story in generations:
        search.ask()
        search.tell(scores)
        assert np.isclose(search.step_size, wanted), (
            f"When {story}, the step size should become {wanted}, not {search.step_size:g}."
        )


def check_2(answer):
    """Where do the random numbers come from? Which way is better, inside an optimizer? And does
    Followers(jitter=0.5) differ from Followers()?"""
    sl.check(answer.Followers)
    search = answer.Followers(population_size=2).start([(0, 1)], evaluations=10, seed=0)
    first = search.ask()
    search.tell([0, 0])
    second = search.ask()
    search.tell([1, -1])
    wanted = [second[0], first[1]]
    assert np.array_equal(search.members, wanted), "A member must move only to a higher score."


def check_3(answer):
    """Start from propose and update. Small changes to self.best, scaled by self.widths, already go
    a long way. The weights lie in [-10, 10], so steps that are too small change nothing."""
    sl.check(answer.Entry)
    task = sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=4))
    study = sl.Study({"Your entry": answer.Entry(), "random search": sl.RandomSearch()}, workers=1)
    (test,) = study.maximize(task, evaluations=2000).compare()
    assert test.winner == "Your entry", test.verdict
