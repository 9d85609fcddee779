"""Tune the structure first, and then its settings."""

from dataclasses import field

from .._arguments import Count
from .bayesian import BayesianTuner
from .parameters import Choice
from .space import Values
from .tuner import HyperTuner


class TwoStageTuner(HyperTuner):
    """Search the choices with the ranges held, then the ranges with the choices held.

    Args:
        structure_trials: The length of stage 1.
        settings_trials: The length of stage 2. The stages repeat until the budget ends.
        structure_tuner: The tuner of stage 1.
        settings_tuner: The tuner of stage 2.
        share_trials: Whether a stage learns from all earlier trials, or only those in its slice.

    >>> space = {"sign": sl.Choice([-1, 1]), "x": sl.Real(0, 2)}
    >>> sl.TwoStageTuner().maximize(lambda s: s["sign"] * s["x"], space, trials=12, seed=0).best
    {'sign': 1, 'x': 2.0}
    """

    confirm_leaders: bool = True
    structure_trials: Count = 4
    settings_trials: Count = 20
    structure_tuner: HyperTuner = field(default_factory=BayesianTuner)
    settings_tuner: HyperTuner = field(default_factory=BayesianTuner)
    share_trials: bool = True

    def setup(self) -> None:
        self.current: HyperTuner | None = None
        self._name, self._end = "settings", 0

    def propose(self) -> Values | None:
        if self.current is None or len(self.records) >= self._end:
            self._next_stage()
        assert self.current is not None
        self.stage = self._name
        return self.current._hook(self.current.propose)

    def update(self, settings: Values, score: float) -> None:
        if self.current is not None:
            self.current._record(self.records[-1])

    def recommend(self) -> Values:
        if self.current is None:
            return super().recommend()
        return self.current._hook(self.current.recommend)

    def _next_stage(self) -> None:
        space = self.space
        choices = {name for name in space if isinstance(space[name], Choice)}
        first = self._name == "settings"
        first = bool(choices) and (first or len(choices) == len(space))
        self._name = "structure" if first else "settings"
        leader = self._first_guess() | (self.recommend() if self._books.best else {})
        part = space.holding({n: v for n, v in leader.items() if (n in choices) != first})
        begun = 0 if self.current is None else len(self.records)
        self._end = begun + (self.structure_trials if first else self.settings_trials)
        tuner = self.structure_tuner if first else self.settings_tuner
        seed = int(self.rng.integers(2**31))
        books = self._books
        self.current = tuner._started("trials", books.budget, seed, books.sign < 0, None, None)
        self.current._open(part)
        for trial in self.records:
            point = space.encode(trial["settings"])
            if self.share_trials or (part.snap(point[None]) == point).all():
                self.current._record(trial)
