"""The decorators that tell the compiler what it may take."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from .._settings import Frozen
from .syntax import rewritten

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(cls: Class) -> Class:
    """Let the methods that this class defines run as machine code.

    A run is compiled only if every method that it calls comes from a marked class. Otherwise it
    is plain Python, and open to a debugger. The built-in classes are marked.

    >>> @sl.compiled
    ... class Hurried(sl.CartPole):
    ...     def reward(self, state, action, next_state, rng):
    ...         return abs(next_state[1])
    >>> sl.PolicySearch(Hurried(), sl.LinearPolicy()).is_compiled
    True
    """
    if not (isinstance(cls, type) and issubclass(cls, Frozen)):
        raise TypeError(
            f"@compiled marks an Environment, Policy, TDAgent or other Frozen class, not {cls!r}."
            " Helper functions need no mark, and optimizers and tuners run on NumPy."
        )
    # Now, while the source is at hand: a worker process never sees a notebook's cells.
    for method in filter(inspect.isfunction, vars(cls).values()):
        vars(method)["compilable_code"] = rewritten(method.__code__)
    # A value of its own: on the way to a worker, a class loses whatever it shares with its base.
    cls.__compiled__ = [cls.__name__]  # type: ignore[attr-defined]
    return cls


def unchecked(function: Function) -> Function:
    """Drop index checks, which stop vectorisation, from a function that checks shapes itself."""
    vars(function)["unchecked"] = True
    return function


def compiled_as(*forms: Callable[..., Any]) -> Callable[[Function], Function]:
    """Name what compiled code calls instead: one function, or one for numbers, one for arrays."""

    def mark(function: Function) -> Function:
        vars(function)["forms"] = forms
        return function

    return mark
