"""Swing the Acrobot up with a neural network, and hold it upright with a linear regulator.

The network is trained through the switch between the two. Prints the tip's mean height, from 0
(hanging) to 1 (upright), and saves the controller, its torque and height, and an animation.
"""

import argparse
from pathlib import Path

import swarmlearn as sl
from swarmlearn.experiments.balance import HELD_HEIGHT, HELD_STEPS, Balance, steps_held


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add, usual, default = parser.add_argument, Balance(), " (default: %(default)s)"
    add("--hidden", type=int, default=usual.swing_up.hidden, help="hidden units" + default)
    add("--evaluations", type=int, default=usual.evaluations, help="networks to try" + default)
    add("--seed", type=int, default=0, help="the same seed repeats a run" + default)
    add("--output", type=Path, default="results/acrobot_balance", help="a folder" + default)
    options = parser.parse_args()
    try:
        network = usual.swing_up.replace(hidden=options.hidden)
        recipe = Balance(swing_up=network, evaluations=options.evaluations)
        options.output.mkdir(parents=True, exist_ok=True)
        result = recipe.train(seed=options.seed, progress=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    sl.save(result.policy, options.output / "controller.swarm")

    episode, held = result.episode, steps_held(result.heights)
    print(f"Training score, with its bonus for nearing the top: {result.search.best_score:.3f}")
    print(f"Mean height: {result.mean_height:.3f}")
    print(f"The tip stays above {HELD_HEIGHT} for the last {held} of {len(episode)} steps.")
    if held < HELD_STEPS:
        print("It does not balance. Try more evaluations, or another seed.")

    torque, _ = sl.plots.torque_and_height(episode)
    torque.figure.savefig(options.output / "torque_and_height.png")
    sl.plots.animate(episode).save(options.output / "balance.gif")
    print(f"Saved the controller, the figure and the animation in {options.output}")


if __name__ == "__main__":
    main()
