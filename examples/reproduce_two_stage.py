"""Reproduce the two-stage tuning paper, and repeat it with the same prior for every tuner.

Prints the scores and the verdicts, and saves them with the figures. The runs are kept too, so
running again does only what is new. To enter a tuner of your own:

    python examples/reproduce_two_stage.py --add examples/own_tuner.py:LocalTuner
"""

import argparse
import runpy
import sys
from pathlib import Path

import swarmlearn as sl
from swarmlearn.experiments import CartPoleObjective, TwoStageExperiment
from swarmlearn.experiments.two_stage_variations import variations


def tuners_in(entries):
    """Return the tuners that some FILE:NAME entries refer to, by name. This runs the files."""
    tuners = {}
    for entry in entries:
        file, _, name = entry.rpartition(":")
        if name in tuners or not Path(file).is_file():
            raise ValueError(f"--add takes FILE:NAME, with a new name each time, not {entry!r}.")
        sys.path.append(str(Path(file).resolve().parent))  # for the modules beside it
        found = runpy.run_path(file).get(name)
        tuners[name] = found() if isinstance(found, type) else found
        if not isinstance(tuners[name], sl.HyperTuner):
            raise ValueError(f"{file} has no tuner or tuner class named {name!r}.")
    return tuners or None


def main():
    paper = TwoStageExperiment()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, default = parser.add_argument, "(default: %(default)s)"
    add("--add", action="append", default=[], metavar="FILE:NAME", help="may be repeated")
    add("--comparison", choices=["published", "equal-prior", "both"], default="both", help=default)
    add("--seeds", type=int, default=paper.seeds, help=f"runs per tuner {default}")
    add("--trials", type=int, default=paper.trials, help=f"per run {default}")
    add("--episodes", type=int, default=paper.objective.episodes, help=f"per trial {default}")
    add("--fresh", type=int, default=paper.fresh, help=f"seeds per recommendation, or 0 {default}")
    add("--vary", choices=variations(paper), help="change one assumption")
    add("--workers", type=int, help="processes (default: all cores)")
    add("--output", type=Path, help="(default: results/reproduce_two_stage, plus any --vary)")
    options = parser.parse_args()
    output = options.output or Path("results/reproduce_two_stage", options.vary or "")
    running = {"folder": output / "runs", "workers": options.workers, "progress": True}
    if options.episodes > 10**6:
        parser.error("--episodes must be at most 1,000,000")
    try:
        experiment = TwoStageExperiment(
            comparison=options.comparison.replace("-", " "),
            seeds=options.seeds,
            trials=options.trials,
            fresh=options.fresh or None,
            objective=CartPoleObjective(episodes=options.episodes),
        )
        experiment = variations(experiment)[options.vary] if options.vary else experiment
        added = tuners_in(options.add)
        experiment.study(added, **running)
        output.mkdir(parents=True, exist_ok=True)
    except (ValueError, TypeError, OSError) as error:
        parser.error(str(error))

    outcome = experiment.run(added, **running)
    outcome.save(output)
    for table in (outcome.progress(), outcome.scores()):
        print(table.round(1).to_string(), end="\n\n")
    print(f"{outcome}\n\nSaved the claims, the tables and the figures in {output}")


if __name__ == "__main__":
    main()
