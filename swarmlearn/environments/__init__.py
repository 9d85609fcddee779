"""Tasks to learn."""

from .acrobot import Acrobot
from .as_gymnasium import to_gymnasium
from .base import Environment
from .cart_pole import CartPole
from .from_gymnasium import GymEnvironment
from .grid_world import GridWorld
from .linearisation import Linearisation, linearise
from .mountain_car import MountainCar

__all__ = [
    "Acrobot",
    "CartPole",
    "Environment",
    "GridWorld",
    "GymEnvironment",
    "Linearisation",
    "MountainCar",
    "linearise",
    "to_gymnasium",
]
