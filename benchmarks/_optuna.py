"""Run an Optuna sampler on one of our spaces, with the same first trial and the same noise."""

import warnings
from collections.abc import Callable
from typing import Any

import optuna
import torch

import swarmlearn as sl

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
torch.set_num_threads(1)  # as ours, and on matrices this small it is the fastest


def recommendations(
    sampler: str, objective: Callable[..., float], space: dict[str, Any], trials: int, seed: int
) -> list[dict[str, Any]]:
    """Return the study's best settings after each trial. The sampler has its default settings."""
    # One of our tuners is told every score, only to supply each trial's seed.
    seeds = sl.RandomTuner(confirm_leaders=False).start(space, trials=trials, seed=seed)
    study = optuna.create_study(
        direction="maximize", sampler=getattr(optuna.samplers, sampler)(seed=seed)
    )
    study.enqueue_trial(
        {
            name: space[name].find(value) if isinstance(space[name], sl.Choice) else value
            for name, value in seeds.ask().items()
        }
    )
    leaders, best = [], None
    for _ in range(trials):
        trial = study.ask()
        settings = suggest(trial, space)
        score = objective(settings, seed=seeds.trial_seed)
        study.tell(trial, score)
        seeds.tell(score)
        if best is None or score > best[0]:
            best = score, settings
        leaders.append(best[1])
    return leaders


def optimize(
    sampler: str, objective: Callable[..., float], space: dict[str, Any], trials: int
) -> None:
    """Run a study with nothing of ours in its loop, for timing."""
    study = optuna.create_study(
        direction="maximize", sampler=getattr(optuna.samplers, sampler)(seed=0)
    )
    study.optimize(lambda trial: objective(suggest(trial, space), 7919 * trial.number), trials)


def suggest(trial: optuna.Trial, space: dict[str, Any]) -> dict[str, Any]:
    """Ask for the active parameters only. Every choice must come before what depends on it."""
    settings: dict[str, Any] = {}
    for name, parameter in space.items():
        if any(settings.get(parent) != option for parent, option in (parameter.when or {}).items()):
            continue
        if isinstance(parameter, sl.Choice):
            index = trial.suggest_categorical(name, range(parameter.size))
            settings[name] = parameter.options[index]
        else:
            draw = trial.suggest_int if isinstance(parameter, sl.Integer) else trial.suggest_float
            settings[name] = draw(name, parameter.low, parameter.high, log=parameter.log)
    return settings
