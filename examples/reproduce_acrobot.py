"""Reproduce the Acrobot paper: PSO in two forms against ES, GA and DE, claim by claim.

Prints the table of fitness and the verdicts, and saves them with the figures and animations. The
runs are kept too, so running again does only what is new. To enter an optimizer of your own:

    python examples/reproduce_acrobot.py --add examples/own_optimizer.py:HillClimber
"""

import argparse
import runpy
import sys
from pathlib import Path

import swarmlearn as sl
from swarmlearn.experiments import AcrobotExperiment
from swarmlearn.experiments.acrobot_variations import sensitivity


def optimizer_in(entry):
    """Return the name and the optimizer that FILE:NAME refers to. This runs the file."""
    file, _, name = entry.rpartition(":")
    if not Path(file).is_file():
        raise ValueError(f"--add takes FILE:NAME, such as mine.py:MyOptimizer, not {entry!r}.")
    sys.path.append(str(Path(file).resolve().parent))  # for the modules beside it
    found = runpy.run_path(file).get(name)
    if isinstance(found, type) and issubclass(found, sl.Optimizer):
        found = found()
    if not isinstance(found, sl.Optimizer):
        raise ValueError(f"{file} has no optimizer or optimizer class named {name!r}.")
    return name, found


def main():
    paper = AcrobotExperiment()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, default = parser.add_argument, "(default: %(default)s)"
    add("--add", action="append", default=[], metavar="FILE:NAME", help="may be repeated")
    add("--hidden", type=int, nargs="+", default=paper.hidden, help=f"network sizes {default}")
    add("--evaluations", type=int, default=paper.evaluations, help=f"per trial {default}")
    add("--seeds", type=int, default=paper.seeds, help=f"trials per cell {default}")
    add("--sensitivity", action="store_true", help="repeat it with each assumption changed")
    add("--workers", type=int, help="processes (default: all cores)")
    add("--output", type=Path, default="results/reproduce_acrobot", help=default)
    options = parser.parse_args()
    running = {"folder": options.output / "runs", "workers": options.workers, "progress": True}
    try:
        experiment = paper.replace(
            hidden=sorted(options.hidden), evaluations=options.evaluations, seeds=options.seeds
        )
        added = dict(map(optimizer_in, options.add))
        if len(added) < len(options.add):
            raise ValueError("Two optimizers given to --add have the same name. Rename one.")
        experiment.study(added or None, **running)
        options.output.mkdir(parents=True, exist_ok=True)
    except (ValueError, TypeError, OSError) as error:
        parser.error(str(error))

    outcome = experiment.run(added or None, **running)
    outcome.save(options.output)
    print(outcome.table().round(3).to_string(), repr(outcome), sep="\n\n", end="\n\n")
    print(outcome.standings().round(3).to_string())
    for name in added:
        print(f"\n{outcome.compare(name)}")
    if options.sensitivity:
        running["folder"] = options.output / "varied_runs"
        table = sensitivity(outcome, **running)
        sl.save_table(table, options.output / "sensitivity.csv")
        for claim, verdicts in table.iterrows():
            if changes := list(verdicts.index[verdicts != verdicts.iloc[0]]):
                print(f"\n{claim}: {verdicts.iloc[0]}, except with {', '.join(changes)}", end="")
    print(f"\nSaved the evidence for each claim, the tables and the figures in {options.output}")


if __name__ == "__main__":
    main()
