"""The few operations that Python cannot spell for Numba. `intrinsics` holds their machine code."""

from typing import Any

import numpy as np


def as_floats(values: Any) -> Any:
    """Return a number or a sequence as a flat sequence that a variable can index."""
    if type(values) is tuple:
        return values
    if isinstance(values, np.ndarray):
        return (values if values.ndim == 1 else values.ravel()).tolist()
    if values is None:
        raise TypeError("An action or observation is None. Is a return missing?")
    return values if isinstance(values, list | tuple) else (values,)


# The rest exist in compiled code only.


def cast_like(value: Any, like: Any) -> Any:
    """Return a number or a tuple with the types of `like`."""
    raise NotImplementedError


def fma(a: Any, b: Any, c: Any) -> Any:
    """Return a * b + c with one rounding, for numbers or packs. Every processor agrees on it."""
    raise NotImplementedError


def load_pack(array: Any, row: int, column: int, like: tuple[float, ...]) -> Any:
    """Return `len(like)` neighbours in a row, as one value for the vector unit."""
    raise NotImplementedError


def store_pack(array: Any, row: int, column: int, pack: Any) -> None:
    """Write a pack into a row."""
    raise NotImplementedError


def load_column(block: Any, first: int, stride: int, like: tuple[Any, ...]) -> Any:
    """Return a tuple with the types of `like`, from every `stride`-th number of a flat array."""
    raise NotImplementedError
