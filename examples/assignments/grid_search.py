"""Grid search: try every combination of a few values for each parameter."""

import swarmlearn as sl


class GridSearch(sl.HyperTuner):
    """The grid grows as steps ** ranges, which is why larger spaces need something better."""

    steps: sl.Count = 5
    use_prior = False

    def setup(self):
        self.remaining = list(self.space.grid(self.steps))

    def propose(self):
        return self.remaining.pop(0) if self.remaining else None


def hill(settings):
    return settings["height"] - (settings["x"] - 0.5) ** 2


if __name__ == "__main__":
    space = {"height": sl.Choice([1, 2]), "x": sl.Real(-1, 1)}
    result = GridSearch().maximize(hill, space, trials=100)
    print(f"{result.stop_reason} after {len(result.trials)} trials; the best is {result.best}")
