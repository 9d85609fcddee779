"""Tiny tasks whose true values are known, in the guise of the environment an agent is meant for."""

from collections import Counter
from dataclasses import field
from typing import Any

from gymnasium.spaces import Discrete
from numpy.random import Generator

from ..environments import Environment
from ..environments.base import Action, State


class Disguised(Environment):
    """Has another environment's observations. It is not marked, so a run in it is plain Python."""

    model: Environment

    @property
    def observation_space(self) -> Any:
        return self.model.observation_space

    @property
    def default_grid(self) -> Any:
        return self.model.default_grid


class Interpreted(Disguised):
    """The other environment itself."""

    @property
    def action_space(self) -> Any:
        return self.model.action_space

    def start(self, rng: Generator) -> State:
        return self.model.start(rng)

    def observe(self, state: State) -> Any:
        return self.model.observe(state)

    def transition(self, state: State, action: Action, rng: Generator) -> Any:
        return self.model.transition(state, action, rng)


class Probe(Disguised):
    """A task given as a table.

    Args:
        sights: The observation in each place. An episode starts in place 0.
        rules: For each place and action: the next place, the reward, and whether the task ends.
        taken: Counts how often each action is taken.
    """

    sights: Any
    rules: Any
    taken: Counter[int] = field(default_factory=Counter)
    max_steps: int = 2

    @property
    def action_space(self) -> Any:
        return Discrete(len(self.rules[0]))

    def start(self, rng: Generator) -> State:
        return (0,)

    def observe(self, state: State) -> Any:
        return self.sights[state[0]]

    def transition(self, state: State, action: Action, rng: Generator) -> Any:
        self.taken[action] += 1
        place, reward, ends = self.rules[state[0]][action]
        return (place,), reward, ends, False
