"""Optimizers: searches for the best point in a box, without gradients."""

from . import functions
from ._ant_colony import AntColony
from ._bee_colony import ArtificialBeeColony
from ._cmaes import CMAES
from ._cuckoo_search import CuckooSearch
from ._de import DE
from ._es import ES
from ._ga import GA
from ._objective import Task
from ._operators import (
    BlendCrossover,
    GaussianMutation,
    RankRoulette,
    Tournament,
    UniformCrossover,
    UniformMutation,
)
from ._optimizer import Optimizer
from ._pso import PSO
from ._random_search import RandomSearch
from ._result import OptimizerResult

__all__ = [
    "CMAES",
    "DE",
    "ES",
    "GA",
    "PSO",
    "AntColony",
    "ArtificialBeeColony",
    "BlendCrossover",
    "CuckooSearch",
    "GaussianMutation",
    "Optimizer",
    "OptimizerResult",
    "RandomSearch",
    "RankRoulette",
    "Task",
    "Tournament",
    "UniformCrossover",
    "UniformMutation",
    "functions",
]
