"""Train the balancing Acrobot on several seeds, and replay each controller in Gymnasium."""

import argparse
import time
from collections.abc import Iterator

import numpy as np
from gymnasium.envs.classic_control import AcrobotEnv

import swarmlearn as sl
from swarmlearn.experiments.balance import HELD_STEPS, Balance, steps_held

from ._timing import Row, seconds


def heights_in_gymnasium(policy: sl.Policy, *, rounded: bool = False) -> np.ndarray:
    """Close the loop round Gymnasium's Acrobot. If `rounded`, use its float32 observations."""
    ours, theirs, heights = sl.Acrobot(), AcrobotEnv(), []
    theirs.state = np.zeros(4)
    observation = ours.observe(theirs.state)
    for _ in range(ours.max_steps):
        theirs.AVAIL_TORQUE = [policy.act(np.empty(0), np.array(observation, np.float64))]
        seen = theirs.step(0)[0]
        upper, lower, *speeds = theirs.state
        exact = np.cos(upper), np.sin(upper), np.cos(lower), np.sin(lower), *speeds
        observation = seen if rounded else exact
        heights.append((2 - np.cos(upper) - np.cos(upper + lower)) / 4)
    return np.array(heights)


def rows() -> Iterator[Row]:
    Balance(evaluations=1).train(seed=0, progress=False)  # compiles
    taken = seconds(lambda: Balance().train(seed=0, progress=False))
    yield Row("Train the Acrobot to stay upright, one seed", taken, limit=30)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(11), help="default: 0 to 10")
    seeds = parser.parse_args().seeds
    recipe = Balance()
    recipe.replace(evaluations=1).train(seed=0, progress=False)  # compiles
    line = "{:>6} {:>12} {:>11} {:>13} {:>13} {:>12}".format
    print(line("Seed", "Mean height", "Steps held", "In Gymnasium", "With float32", "CPU seconds"))
    fitness, held = [], []
    for seed in seeds:
        start = time.process_time()
        result = recipe.train(seed=seed, progress=False)
        taken = time.process_time() - start
        replays = [heights_in_gymnasium(result.policy, rounded=flag) for flag in (False, True)]
        fitness.append(result.mean_height)
        held.append([steps_held(heights) for heights in (result.heights, *replays)])
        print(line(seed, f"{fitness[-1]:.4f}", *held[-1], f"{taken:.1f}"), flush=True)
    counts = [f"{count} of {len(held)}" for count in (np.array(held) >= HELD_STEPS).sum(axis=0)]
    print(f"Median mean height: {np.median(fitness):.4f}")
    print(f"Held for the last {HELD_STEPS} steps: {counts[0]}")
    print(f"In Gymnasium: {counts[1]}, and with its float32 observations: {counts[2]}")


if __name__ == "__main__":
    main()
