"""Call a user's objective, and check what it returns."""

import inspect
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

Objective = Callable[..., float]


def takes_seed(objective: Objective) -> bool:
    """Say whether the objective has a parameter `seed`. Raise if no trial could call it."""
    wanted = "objective must be a function of (settings) or (settings, seed)"
    if not callable(objective):
        raise TypeError(f"{wanted}, not {objective!r}.")
    try:
        signature = inspect.signature(objective)
    except ValueError:  # some built-in functions have none
        return False
    seed = {"seed": 0} if "seed" in signature.parameters else {}
    try:
        signature.bind({}, **seed)
    except TypeError:
        raise TypeError(f"{wanted}, not of {signature}. The settings come as one dict.") from None
    return bool(seed)


def as_score(value: Any) -> float:
    """Return one number as a float, whether it is Python's, NumPy's or a tensor."""
    if isinstance(value, numbers.Real):
        return float(value)
    if hasattr(value, "__float__") and not isinstance(value, str) and np.shape(value) == ():
        return float(value)
    raise TypeError(f"A trial's score must be one number, not {value!r}. Return one, say a mean.")


def user_level() -> int:
    """Return the stack level at which a warning points to the first line outside the library."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith("swarmlearn."):
        frame, level = frame.f_back, level + 1
    return level
