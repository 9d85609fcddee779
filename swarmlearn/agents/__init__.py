"""Agents that learn a table by temporal differences."""

from .base import TDAgent
from .expected_sarsa import ExpectedSARSA
from .exploration import EpsilonGreedy, Exploration, Softmax, greedy
from .q_learning import QLearning
from .result import LearningResult
from .sarsa import SARSA
from .step import Run, Step

__all__ = [
    "SARSA",
    "EpsilonGreedy",
    "ExpectedSARSA",
    "Exploration",
    "LearningResult",
    "QLearning",
    "Run",
    "Softmax",
    "Step",
    "TDAgent",
    "greedy",
]
