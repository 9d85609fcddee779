"""The checks of an optimizer."""

from typing import Any

import numpy as np

from ..optimizers import RandomSearch
from ..policies.base import Array
from ._searches import Score, SearchSuite, hill
from ._suite import Failure

# Neither the origin nor the usual (-5, 5) or (0, 1) may be a good guess.
_SIDES = (1.0, 5.0), (-6.0, -2.0), (2.0, 5.0), (-4.0, -1.0)


def box(dimension: int) -> Array:
    return np.resize(_SIDES, (dimension, 2))


class OptimizerSuite(SearchSuite):
    baseline, dimension = RandomSearch, 8

    @property
    def population(self) -> int:
        return getattr(self.thing, "population_size", None) or 10

    @property
    def short_budget(self) -> int:
        return max(12 * self.population, 200) + 1

    @property
    def long_budget(self) -> int:
        return max(100 * self.population, 5000)

    def start(self, thing: Any, dimension: int, budget: int, **options: Any) -> Any:
        return thing.start(box(dimension), evaluations=budget, **options)

    def advance(self, search: Any, score: Score) -> list[Array]:
        points = list((search.ask() - search.low) / search.widths)
        search.tell(list(map(score, points)))
        return points

    def check_any_dimension(self) -> None:
        for dimension in 1, 2, 7, min(self.population, 100):
            try:
                self.tried(hill, dimension, 4 * self.population)
            except Exception as error:
                raise Failure(
                    f"This happens when the dimension is {dimension}. Look for a size that should"
                    " be self.dimension, for a squeeze, and for code that needs two coordinates."
                ) from error

    def check_searches_inside_bounds(self) -> None:
        self.require("higher_is_better")
        points = self.trace()
        outside = (points < 0) | (points > 1)
        clipped = np.mean((points <= 0) | (points >= 1), axis=1)
        shares = clipped[: self.population].mean(), clipped[self.population :].mean()
        if outside.any() or max(shares) > 0.85:
            raise Failure(
                f"In the box {box(3).tolist()}, its candidates lie outside the bounds, or are"
                " nearly all clipped to them.\nLook for a range that is written as numbers. Use"
                " self.low, self.high and self.uniform(count), and scale steps by self.widths."
            )
