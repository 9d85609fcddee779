"""The checks of a tuner."""

import math
from typing import Any

import numpy as np

from ..policies.base import Array
from ..tuners import Choice, Integer, RandomTuner, Real, Space
from ._searches import Score, SearchSuite, hill
from ._suite import Failure, Skip, brief

_SPACES: dict[str, Any] = {
    "one integer": {"count": Integer(1, 4)},
    "only choices": {"rule": Choice(["a", "b", "c"]), "traces": Choice([False, True])},
    "all kinds of parameters, some of them inactive": {
        "traces": Choice([False, True], prior=False),
        "rate": Real(0.001, 1, log=True, prior=0.1),
        "decay": Real(0, 1, when={"traces": True}),
        "bins": Integer(5, 20),
    },
}


class TunerSuite(SearchSuite):
    baseline, dimension = RandomTuner, 4
    short_budget, long_budget = 10, 150

    def start(self, thing: Any, dimension: int, budget: int, **options: Any) -> Any:
        space = {f"x{i}": Real(2, 6) for i in range(dimension)}
        return thing.start(space, trials=budget, **options)

    def advance(self, search: Any, score: Score) -> list[Array]:
        point = search.space.encode(search.ask())
        search.tell(score(point))
        return [point]

    def check_any_space(self) -> None:
        for kind, space in _SPACES.items():
            try:
                self.finish(self.thing.start(Space(space), trials=self.short_budget, seed=0), hill)
            except Exception as error:
                raise Failure(
                    f"This happens in a space of {kind}. Work on points, which are always numbers"
                    " from 0 to 1, through self.space.encode and self.space.decode."
                ) from error

    def check_survives_failed_trials(self) -> None:
        scores = iter([math.nan, 1.0, math.nan])
        try:
            self.tried(lambda point: next(scores, hill(point)), 3, self.short_budget)
        except Exception as error:
            raise Failure(
                "This happens when the first and third trials fail. self.best is None until one"
                " succeeds, and self.scores, unlike self.records, holds no NaN."
            ) from error

    def check_recommends_a_good_trial(self) -> None:
        search = self.start(self.thing, 2, 2 * self.short_budget, seed=0, minimize=True)
        scores = [hill(point) for point in self.finish(search, lambda point: -hill(point))]
        if min(scores) == max(scores):
            raise Skip("All its trials scored the same.")
        recommended = hill(search.space.encode(search.result().recommended))
        if recommended < np.median(scores) - 0.1 * np.ptp(scores):
            raise Failure(
                f"With no noise, it recommends settings that score {brief(recommended)}, although"
                f" half of its trials reached {brief(np.median(scores))}.\nIn recommend, higher is"
                " better in self.scores. Only self.records keeps the objective's own sign."
            )
