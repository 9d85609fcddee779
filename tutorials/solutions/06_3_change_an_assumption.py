"""A step size is a share of the box's width, which is 20. So ±4 is 0.2."""

from swarmlearn.experiments import AcrobotExperiment

paper = AcrobotExperiment()
experiment = paper.replace(es=paper.es.replace(step_size=0.2))

if __name__ == "__main__":
    for protocol in (paper, experiment):
        print(protocol.es)
        print(protocol.run().verdicts().filter(like="ES", axis=0).to_string(), end="\n\n")
