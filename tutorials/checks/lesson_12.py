"""The checks of lesson 12."""

import numpy as np

import swarmlearn as sl


def check_1(answer):
    """Choose a position in the point with self.rng.integers, and put self.rng.random() there."""
    space, changed = dict.fromkeys("abcd", sl.Real(0, 1)), set()
    runs = [
        answer.OneAtATime().maximize(lambda s: sum(s.values()), space, trials=60, seed=0).trials
        for _ in range(2)
    ]
    assert runs[0].equals(runs[1]), "The same seed gave two different runs."
    points, scores = runs[0][list(space)].to_numpy(), runs[0]["score"].to_numpy()
    for trial in range(1, len(points)):
        (moved,) = np.nonzero(~np.isclose(points[trial], points[scores[:trial].argmax()]))
        assert len(moved) == 1, f"Trial {trial + 1} changes {len(moved)} of the best settings."
        changed.add(moved[0])
    assert len(changed) == len(space), "Some parameters are never changed."


def check_2(answer):
    """Give the rate its prior with sl.Real(0, 1, prior=prior). Stage 1 tries both rules at that
    rate alone: what does each score there?"""
    for prior, wanted in ((0.1, "bold"), (0.9, "safe")):
        found = [answer.recommended_rule(prior, seed) for seed in range(5)]
        assert found == 5 * [wanted], f"With a prior of {prior}, the tuner does not give {found}."
    assert answer.prediction == found[0], f"The runs do not bear out {answer.prediction!r}."


def check_3(answer):
    """Which seeds do the 100 further runs get? Has the tuner seen them?"""
    for level, slope in ((0, 0), (5, 0), (0, 30)):

        def objective(settings, seed, level=level, slope=slope):
            return level + slope * (settings["x"] > 0.5) + np.random.default_rng(seed).normal()

        errors = np.array([answer.report(objective, seed) - level - slope for seed in range(10)])
        error = np.abs(errors).mean()
        assert error < 0.25, f"The report is {error:.2f} away from the true score, on average."
