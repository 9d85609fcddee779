"""Everyday calls that Numba lacks or gets wrong. Only swarmlearn's compiled code sees these."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload, overload_method, register_model
from numba.np.random.generator_core import NumPyRandomGeneratorTypeModel

from .primitives import as_floats


def power(base: Any, exponent: Any) -> Any: ...
def _clip(value: Any, low: Any, high: Any) -> Any: ...
def _where(condition: Any, chosen: Any, otherwise: Any) -> Any: ...


EXTRAS = {np.clip: _clip, np.where: _where}


@overload(power, strict=False)
def _power(base: Any, exponent: Any) -> Any:
    def whole(base: Any, exponent: Any) -> Any:
        if exponent < 0 or abs(float(base) ** exponent) >= 2.0**63:
            raise OverflowError(
                "Compiled, this power of whole numbers would be wrong: use 2.0 ** n."
            )
        return base**exponent

    if isinstance(base, types.Integer) and isinstance(exponent, types.Integer):
        return whole
    return lambda base, exponent: base**exponent


@overload(_clip, strict=False)
def _clip_numbers_too(value: Any, low: Any, high: Any) -> Any:
    if types.none in (low, high):
        return (
            (lambda value, low, high: np.minimum(value, high))
            if low == types.none
            else (lambda value, low, high: np.maximum(value, low))
        )
    return lambda value, low, high: np.minimum(np.maximum(value, low), high)


@overload(_where, strict=False)
def _where_numbers_too(condition: Any, chosen: Any, otherwise: Any) -> Any:
    if any(isinstance(kind, types.Array) for kind in (condition, chosen, otherwise)):
        return lambda condition, chosen, otherwise: np.where(condition, chosen, otherwise)
    return lambda condition, chosen, otherwise: chosen if condition else otherwise


class _FullGenerator(types.NumPyRandomGeneratorType):
    """A Generator that also has `choice`, and `integers` with one argument."""

    def __init__(self) -> None:
        types.Type.__init__(self, "FullGenerator")


_PLAIN = types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")
register_model(_FullGenerator)(NumPyRandomGeneratorTypeModel)


def with_full_generators(kind: Any) -> Any:
    """Return a Numba type with every Generator in it made a full one."""
    if isinstance(kind, types.NamedTuple) and _PLAIN in kind.types:
        return types.NamedTuple([with_full_generators(item) for item in kind], kind.instance_class)
    return _FullGenerator() if kind == _PLAIN else kind


@intrinsic
def _plain(_: Any, rng: Any) -> Any:
    return _PLAIN(rng), lambda context, builder, signature, values: values[0]


@overload_method(_FullGenerator, "integers", strict=False)
def _integers(rng: Any, low: Any, high: Any = None, size: Any = None) -> Any:
    if high is None or isinstance(high, types.NoneType | types.Omitted):
        return lambda rng, low, high=None, size=None: _plain(rng).integers(0, low, size)
    return lambda rng, low, high=None, size=None: _plain(rng).integers(low, high, size)


@overload_method(_FullGenerator, "choice", strict=False)
def _choice(rng: Any, a: Any, p: Any = None) -> Any:
    if isinstance(a, types.Integer):
        return lambda rng, a, p=None: rng.choice(np.arange(a), p)
    if p is None or isinstance(p, types.NoneType | types.Omitted):
        return lambda rng, a, p=None: a[rng.integers(len(a))]

    def weighted(rng: Any, a: Any, p: Any = None) -> Any:
        totals = np.cumsum(np.asarray(as_floats(p)))
        if len(totals) != len(a) or abs(totals[-1] - 1) > 1e-8:
            raise ValueError("p must hold one probability for each choice, and sum to 1.")
        return a[np.searchsorted(totals / totals[-1], rng.random(), side="right")]

    return weighted
