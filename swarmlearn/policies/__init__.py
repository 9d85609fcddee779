"""Rules that turn observations into actions."""

from .base import Policy, TrainedPolicy
from .discretisers import Discretiser, Grid
from .networks import MLP, LinearPolicy
from .tabular import TabularPolicy

__all__ = ["Discretiser", "Grid", "LinearPolicy", "MLP", "Policy", "TabularPolicy", "TrainedPolicy"]
