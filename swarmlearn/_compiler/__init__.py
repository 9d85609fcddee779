"""Run plain classes fast. This is the only package that imports Numba, and only on first use.

A :class:`Loop` is an ordinary function over frozen objects. If every method that it reaches is
marked, `bridge` mirrors the objects as tuples, `translate` copies their methods for Numba, and
`machine` compiles the lot. Otherwise the same function runs in the interpreter.
"""

from .errors import CompileError
from .lanes import LANES, score_in_lanes
from .loop import Loop
from .marks import compiled, unchecked
from .primitives import as_floats
from .vector_math import dense, sin_cos, tanh

__all__ = [
    "LANES",
    "CompileError",
    "Loop",
    "as_floats",
    "compiled",
    "dense",
    "score_in_lanes",
    "sin_cos",
    "tanh",
    "unchecked",
]
