"""A Bayesian tuner with its own kernel, for an objective that is known to repeat itself."""

import math

import GPy

import swarmlearn as sl


class PeriodicTuner(sl.BayesianTuner):
    """Believes in a wave on a smooth trend, so one crest tells it where the others are."""

    waves: sl.Positive = 5.0  # across a parameter's range, which the kernel sees as 0 to 1

    def kernel(self, dimension):
        wave = GPy.kern.StdPeriodic(dimension, period=1 / self.waves)
        wave.period.fix()
        return wave + GPy.kern.RBF(dimension)


def ripples(settings):
    return math.cos(2 * math.pi * (settings["x"] - 3.3)) - 0.1 * (settings["x"] - 3.3) ** 2


if __name__ == "__main__":
    result = PeriodicTuner().maximize(ripples, {"x": sl.Real(0, 5)}, trials=15, seed=0)
    print(f"The highest crest is at x = 3.3. The tuner recommends {result.recommended['x']:.2f}.")
