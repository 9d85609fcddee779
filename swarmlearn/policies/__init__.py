"""Rules that turn observations into actions."""

from .base import Policy, TrainedPolicy
from .discretisers import Discretiser, Grid
from .lqr import LQR
from .networks import MLP, LinearPolicy
from .switch import Switch
from .tabular import TabularPolicy

__all__ = [
    "LQR",
    "MLP",
    "Discretiser",
    "Grid",
    "LinearPolicy",
    "Policy",
    "Switch",
    "TabularPolicy",
    "TrainedPolicy",
]
