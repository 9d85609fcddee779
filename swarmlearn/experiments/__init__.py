"""The two published experiments, with their claims and figures, and what goes past them."""

from .acrobot import AcrobotExperiment
from .acrobot_reproduction import AcrobotReproduction
from .acrobot_tuning import PSOTuning, PSOTuningResult
from .balance import Balance, BalanceResult
from .cart_pole_objective import CartPoleObjective
from .claims import Claim, Reproduction
from .two_stage import TwoStageExperiment
from .two_stage_reproduction import TwoStageReproduction

__all__ = [
    "AcrobotExperiment",
    "AcrobotReproduction",
    "Balance",
    "BalanceResult",
    "CartPoleObjective",
    "Claim",
    "PSOTuning",
    "PSOTuningResult",
    "Reproduction",
    "TwoStageExperiment",
    "TwoStageReproduction",
]
