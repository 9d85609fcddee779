"""Evolve a neural network that swings the Acrobot up.

Prints the network's fitness, which is the tip's mean height from 0 (hanging) to 1 (upright), and
saves the learning curve, the torque and height before and after training, and an animation.
"""

import argparse
from pathlib import Path

import numpy as np

import swarmlearn as sl
from swarmlearn import plots

OPTIMIZERS = {
    name: kind
    for name, kind in vars(sl).items()
    if isinstance(kind, type) and issubclass(kind, sl.Optimizer) and kind is not sl.Optimizer
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--optimizer", choices=OPTIMIZERS, default="PSO", help="how to search (default: PSO)")
    add("--hidden", type=int, default=8, help="hidden units (default: 8)")
    add("--population", type=int, default=50, help="networks in a generation (default: 50)")
    add("--evaluations", type=int, default=5000, help="networks to try (default: 5000)")
    add("--seed", type=int, default=0, help="the same seed repeats a run (default: 0)")
    add("--output", type=Path, default="results/acrobot_swing_up", help="(default: %(default)s)")
    options = parser.parse_args()
    try:
        task = sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=options.hidden))
        optimizer = OPTIMIZERS[options.optimizer](population_size=options.population)
        search = optimizer.start(task, evaluations=options.evaluations, seed=options.seed)
        options.output.mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))

    untrained = np.random.default_rng(options.seed).uniform(*task.bounds.T)
    result = search.run(task, progress=True)
    episodes = {
        "Before training": task.rollout(untrained),
        "After training": task.rollout(result.best),
    }
    print(f"Fitness before training: {task(untrained):.3f}")
    print(f"Fitness after training:  {result.best_score:.3f}")

    curve = plots.learning_curves({options.optimizer: result}, ylabel="Best fitness so far")
    curve.figure.savefig(options.output / "learning_curve.png")
    torque, _ = plots.torque_and_height(episodes)
    torque.figure.savefig(options.output / "torque_and_height.png")
    plots.animate(episodes).save(options.output / "swing_up.gif")
    print(f"Saved the figures and the animation in {options.output}")


if __name__ == "__main__":
    main()
