"""A policy of your own, to copy as the start of an assignment.

Change Pump, run this file, and see how it compares with a network.
"""

import argparse
import math

import swarmlearn as sl


@sl.compiled  # remove this line to debug: the class then runs as plain Python
class Pump(sl.Policy):
    """Push the Acrobot as one pushes a swing: in time with its motion."""

    parameter_count = 3
    bounds = (-5, 5)

    def act(self, parameters, observation):
        # The optimizer chooses the parameters. The environment's docs say what is observed.
        _, _, _, elbow_sine, shoulder_speed, elbow_speed = observation
        a, b, c = parameters
        return math.tanh(0.1 + a * shoulder_speed + b * elbow_speed + c * elbow_sine)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=3000, help="budget (default: 3000)")
    parser.add_argument("--seed", type=int, default=0, help="of the search (default: 0)")
    options = parser.parse_args()

    print(sl.check(Pump(), sl.Acrobot()))
    for policy in (Pump(), sl.MLP(hidden=8)):
        task = sl.PolicySearch(sl.Acrobot(), policy)
        result = sl.PSO().maximize(task, evaluations=options.evaluations, seed=options.seed)
        print(f"{policy} has {task.dimension} parameters; mean height {result.best_score:.3f}")


if __name__ == "__main__":
    main()
