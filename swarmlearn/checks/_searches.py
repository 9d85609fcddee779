"""The checks that optimizers and tuners share. Both search a unit cube in disguise."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ..policies.base import Array
from ._global_random import pin_global_state
from ._suite import Failure, Skip, Suite, same

Score = Callable[[Array], float]
LUCK = 0.02  # the chance that one run of random search comes as near as a method must


def distance(point: Array) -> float:
    """Return how far a point of the unit cube is from a goal that lies off its centre."""
    return math.dist(point, ((0.27, 0.68, 0.35, 0.77) * len(point))[: len(point)])


def hill(point: Array) -> float:
    """Return a score that is always positive, and highest at the goal."""
    return len(point) - distance(point) ** 2


def bowl(point: Array) -> float:
    """Return a score that is never positive, and 0 at the goal."""
    return -(distance(point) ** 2)


AWKWARD_SCORES: dict[str, tuple[Score, str]] = {
    "negative": (bowl, "Scores are no probabilities. Rank them, or subtract the lowest."),
    "all equal": (lambda _: 1.0, "Look for a division by their spread, which is then 0."),
    "in the millions": (lambda point: 1e6 * hill(point), "Look for an exp that overflows."),
}


class SearchSuite(Suite):
    rng_advice = "Draw from self.rng instead."
    state_advice = "Make what changes in setup, as an attribute of self."

    baseline: Any  # the class that is random search
    dimension: int  # of the problem on which it is to be beaten

    @property
    @abstractmethod
    def short_budget(self) -> int:
        """Enough evaluations for every hook to have had its turn."""

    @property
    @abstractmethod
    def long_budget(self) -> int:
        """Enough evaluations for any sound method to leave random search behind."""

    @abstractmethod
    def start(self, thing: Any, dimension: int, budget: int, **options: Any) -> Any:
        """Return a running search."""

    @abstractmethod
    def advance(self, search: Any, score: Score) -> list[Array]:
        """Ask and tell once. Return what was asked, as points of the unit cube."""

    def finish(self, search: Any, score: Score) -> Array:
        """Run a search to its end, and return all the points that it tried."""
        points = []
        while not search.done:
            points += self.advance(search, score)
        search.result()
        return np.array(points)

    def tried(self, score: Score, dimension: int, budget: int, **options: Any) -> Array:
        search = self.start(self.thing, dimension, budget, **{"seed": 0} | options)
        return self.finish(search, score)

    def exercise(self, thing: Any, seed: int) -> Any:
        return self.finish(self.start(thing, 3, self.short_budget, seed=seed), hill)

    def use_elsewhere(self) -> None:
        self.tried(lambda point: 10 + distance(point), 3, self.short_budget + 1, seed=2)

    def check_survives_pickling(self) -> None:
        self.require("same_seed_same_result")
        whole = self.trace()
        pin_global_state()
        search, points = self.start(self.thing, 3, self.short_budget, seed=0), list[Array]()
        while search.progress < 0.7 and not search.done:
            points += self.advance(search, hill)
        if not same(whole, np.array([*points, *self.finish(self.pickled(search), hill)])):
            self.require("arrays_are_separate")
            raise Failure(
                "A search that is pickled halfway goes on differently.\nKeep all of its state in"
                " plain attributes of self, and not in a function or a class."
            )

    def check_arrays_are_separate(self) -> None:
        self.require("same_seed_same_result")
        whole = self.trace()
        pin_global_state()
        search, points = self.start(self.thing, 3, self.short_budget, seed=0), list[Array]()
        pairs: dict[str, None] = {}
        while not search.done:
            points += self.advance(search, hill)
            pairs |= dict.fromkeys(_separate_arrays(search))
        if pairs and not same(whole, np.array(points), 1e-6):
            raise Failure(
                f"{', and '.join(pairs)} are the same numbers in memory, so that writing into one"
                " changes the other.\nAssignment and slicing never copy an array. Add .copy()."
            )

    def check_any_scores(self) -> None:
        for kind, (score, advice) in AWKWARD_SCORES.items():
            try:
                self.tried(score, 3, self.short_budget)
            except Exception as error:
                raise Failure(f"This happens when the scores are {kind}. {advice}") from error

    def check_higher_is_better(self) -> None:
        self.require("reusable", "any_scores")
        budget, late = 3 * self.short_budget, []
        for score in hill, lambda point: 1 + distance(point) ** 2:
            pin_global_state()
            points = self.tried(score, 3, budget)
            late.append(np.median([distance(point) for point in points[len(points) // 2 :]]))
        rewarded, punished = late
        if rewarded > 1.3 * punished:
            raise Failure(
                "It moves towards low scores, and away from high ones.\nInside the hooks higher is"
                " always better, even when minimizing. Look at each <, min, argmin and argsort."
            )
        if not punished > 1.3 * rewarded:
            raise Skip("The scores have no clear effect on where it searches.")

    def check_beats_random_search(self) -> None:
        if self.cls.propose is self.baseline.propose:
            raise Skip("It is random search.")
        self.require("any_scores", "higher_is_better")
        dimension, budget = self.dimension, self.long_budget
        ball = math.pi ** (dimension / 2) / math.gamma(dimension / 2 + 1)
        near = (LUCK / budget / ball) ** (1 / dimension)  # a ball that holds LUCK / budget of all
        reached: list[float] = []
        for seed in range(5):
            points = self.tried(bowl, dimension, budget, seed=seed, target=-(near**2))
            reached.append(min(map(distance, points)))
            wins = sum(each <= near for each in reached)
            if wins == 2:
                return
            if len(reached) - wins == 3:
                break
        raise Failure(
            f"On a smooth hill in {dimension} dimensions, with {budget:,} evaluations, it missed"
            f" the top by {np.median(reached):.2g} of the range in a typical run. It should come"
            f" within {near:.2g}, as random search does once in {1 / LUCK:.0f} runs.\nDoes propose"
            " use what was learned? Is a comparison the wrong way round, or with self.best_score,"
            " which already includes the scores that update gets? Do the steps suit the range?"
            " Does a record start at 0, although scores can be negative?"
            ' For a baseline, pass skip="beats_random_search".'
        )


def _separate_arrays(search: Any) -> list[str]:
    """Give each array attribute its own memory. Return the pairs that shared some."""
    arrays = {name: each for name, each in vars(search).items() if isinstance(each, np.ndarray)}
    pairs = []
    for one, other in itertools.combinations(arrays, 2):
        if np.shares_memory(arrays[one], arrays[other]):
            vars(search)[other] = arrays[other].copy("K")
            pairs.append(f"self.{one} and self.{other}")
    return pairs
