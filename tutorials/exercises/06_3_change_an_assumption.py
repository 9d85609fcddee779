"""Change an assumption.

The paper does not give the size of the ES's steps. We assumed that they are uniform in ±1, with
weights in [-10, 10]. Make `experiment` the paper's protocol with steps in ±4, and with nothing else
changed. Then run this file, which takes about a minute. Which verdicts about the ES depend on it?
"""

from swarmlearn.experiments import AcrobotExperiment

paper = AcrobotExperiment()
experiment = paper

if __name__ == "__main__":
    for protocol in (paper, experiment):
        print(protocol.es)
        print(protocol.run().verdicts().filter(like="ES", axis=0).to_string(), end="\n\n")
