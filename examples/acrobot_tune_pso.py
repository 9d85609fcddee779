"""Let TwoStageTuner choose PSO's structure and settings for the Acrobot.

The tuning is repeated several times. Each swarm that it recommends is then run on seeds that no
tuning has seen, and tested against the default PSO.
"""

import argparse
from pathlib import Path

from swarmlearn.experiments import PSOTuning

COUNTS = {
    "evaluations": "networks that a swarm tries in one run",
    "runs_per_trial": "runs averaged into a trial's score",
    "trials": "swarms tried in one tuning",
    "tunings": "repeats of the whole tuning",
    "fresh_seeds": "runs that judge each swarm",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, meaning in COUNTS.items():
        option, usual = f"--{name.replace('_', '-')}", getattr(PSOTuning, name)
        parser.add_argument(option, type=int, default=usual, help=f"{meaning} (default: {usual})")
    parser.add_argument("--workers", type=int, help="processes (default: all cores)")
    folder = Path("results/acrobot_tune_pso")
    parser.add_argument("--output", type=Path, default=folder, help=f"(default: {folder})")
    options = parser.parse_args()
    try:
        tuning = PSOTuning(**{name: getattr(options, name) for name in COUNTS})
        outcome = tuning.run(folder=options.output / "runs", workers=options.workers, progress=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))

    outcome.save(options.output)
    for name, swarm in outcome.swarms.items():
        print(f"{name}: {swarm}")
    print("\nFitness on fresh seeds:")
    print(outcome.table().drop(columns="swarm").round(4), outcome.compare(), sep="\n\n")
    print(f"\nSaved the tables and figures in {options.output}")


if __name__ == "__main__":
    main()
