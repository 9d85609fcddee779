"""Time one step of tabular learning on the Cart-Pole, set-up included, and a whole tuning run."""

import math
from collections.abc import Iterator
from functools import partial

import swarmlearn as sl
from swarmlearn.experiments.cart_pole_objective import RULES, CartPoleObjective

from . import _mushroom_peer, _optuna
from ._timing import Row, medians, seconds

PEER_STEPS = 4000


def rows() -> Iterator[Row]:
    environment = sl.CartPole(fall_reward=-200)
    for bins in (4, 4, 6, 6), (8, 8, 10, 10), (20, 20, 20, 20):
        for rule in sl.QLearning, sl.SARSA, sl.ExpectedSARSA:
            for trace_decay in 0.0, 0.8:
                settings = {"step_size": 0.5, "discount": 0.9, "trace_decay": trace_decay}
                agent = rule(grid=sl.Grid(bins, _mushroom_peer.LIMITS), **settings)
                learn = partial(agent.learn, environment, episodes=3000, seed=0)
                steps, name = learn().lengths.sum(), rule.__name__
                work = f"{name}{' with traces' * bool(trace_decay)}, {math.prod(bins):,} states"
                if (name, bool(trace_decay)) not in _mushroom_peer.RULES:
                    yield Row(work, medians(learn)[0] / steps)
                    continue
                peer = partial(_mushroom_peer.learn, name, bins, PEER_STEPS, **settings)
                ours, theirs = medians(learn, peer, repeats=3)
                target = 200 if trace_decay else 700
                yield Row(work, ours / steps, "MushroomRL", theirs / PEER_STEPS, target)
    yield tuning_row()


def tuning_row() -> Row:
    """Optuna with MushroomRL would take minutes, so time a part of each trial and scale it."""
    objective, scaled = CartPoleObjective(), []

    def peer_trial(settings, seed):
        bins = (settings["cart_bins"],) * 2 + (settings["pole_bins"],) * 2
        shared = {name: settings.get(name, 0) for name in ("step_size", "discount", "trace_decay")}
        rule, softmax = RULES[settings["rule"]].__name__, settings["exploration"] == "softmax"
        part = partial(_mushroom_peer.learn, rule, bins, PEER_STEPS, softmax=softmax, **shared)
        mean_length = objective(settings, seed)  # ours says how many steps the whole trial has
        scaled.append(seconds(part) / PEER_STEPS * mean_length * objective.episodes)
        return mean_length

    _optuna.optimize("TPESampler", peer_trial, objective.space, 30)
    run = partial(sl.TwoStageTuner().maximize, objective, objective.space, trials=30, seed=0)
    [ours] = medians(run, repeats=3)
    return Row(
        "Tuning the Cart-Pole, 30 trials", ours, "Optuna, MushroomRL, scaled", sum(scaled), 100
    )
