"""Predict, and then measure.

The "bold" rule can score 2, but only with a small rate. The "safe" rule scores 1 with any
rate. With a prior rate of 0.9, which rule will a two-stage tuner recommend? Set `prediction`.

Then complete `recommended_rule`: tune for 12 trials, with this prior for the rate and this seed.
"""

import swarmlearn as sl

prediction = "safe"

guess = sl.RandomTuner()
tuner = sl.TwoStageTuner(joint_trials=0, structure_tuner=guess, settings_tuner=guess)


def objective(settings):
    return 1.0 if settings["rule"] == "safe" else 2 - 2 * settings["rate"]


def recommended_rule(prior, seed):
    space = {"rule": sl.Choice(["safe", "bold"]), "rate": sl.Real(0, 1, prior=prior)}
    return tuner.maximize(objective, space, trials=12, seed=seed).recommended["rule"]


if __name__ == "__main__":
    for prior in (0.1, 0.9):
        print(f"Prior {prior}:", [recommended_rule(prior, seed) for seed in range(8)])
