"""Write an optimizer of your own, with any idea that you like.

It must pass `sl.check`, and clearly beat random search on the Acrobot with 4 hidden units, over 11
seeds of 2,000 evaluations. Then run this file, to see how it does against the paper's methods.
"""

import swarmlearn as sl
from swarmlearn.experiments import AcrobotExperiment


class Entry(sl.Optimizer):
    """Your idea goes here."""


if __name__ == "__main__":
    print(sl.check(Entry))
    print(AcrobotExperiment(hidden=[4]).run(add=Entry()).compare("Entry"))
