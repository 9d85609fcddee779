"""Learning control without gradients: swarms, evolution, temporal differences and tuning."""

from ._arguments import Count, Fraction, NonNegative, Positive, Range
from ._compiler import CompileError, compiled, dense, sin_cos, tanh
from ._settings import Frozen
from ._version import __version__
from .agents import *
from .checks import *
from .environments import *
from .episodes import *
from .optimizers import *
from .policies import *
from .studies import *
from .tuners import *
