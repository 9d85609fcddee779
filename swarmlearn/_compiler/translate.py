"""Copy a function for Numba, with all that it reads from outside, under a digest of those things.

Numba bakes globals into machine code. As they are part of the digest, a changed one compiles
afresh, and the user's own function and module stay untouched.
"""

import builtins
import dis
import enum
import functools
import hashlib
import inspect
import pickle
import sys
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import overload

from . import extras
from .errors import NotMarked, refusal
from .intrinsics import INTRINSICS
from .options import PART
from .syntax import EXTRA, SUPER, rewritten

_FOR_LIBRARY = {id(plain): native for plain, native in INTRINSICS.items()}
_FOR_USERS = {id(plain): native for plain, native in (INTRINSICS | extras.REPLACEMENTS).items()}
_made: dict[str, Any] = {}


class Unreadable(Exception):
    """Compiled code cannot take this value."""


@dataclass(frozen=True)
class Translation:
    """A value as Numba takes it."""

    value: Any
    digest: str
    attributes: frozenset[str] = frozenset()  # those that its code reads from any object
    users_functions: tuple[FunctionType, ...] = ()


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def is_library(thing: Any) -> bool:
    return str(thing.__module__).startswith("swarmlearn.")


def as_data(value: Any) -> Any:
    """Return numbers, text, tuples and arrays in a form that compiled code cannot change."""
    if isinstance(value, enum.IntEnum):
        return int(value)
    if value is None or isinstance(value, int | float | str | np.number | np.bool_ | np.dtype):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
        value = value.view()
        value.flags.writeable = False
        return value
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(as_data, value))
    if isinstance(value, tuple | list | range):
        # Only a tuple of one type can be indexed by a variable.
        mixed = {type(item) for item in value} == {int, float}
        return tuple(map(float if mixed else as_data, value))
    raise Unreadable


def method_of(classes: tuple[type, ...], name: str, callers: tuple[Any, ...] = ()) -> Translation:
    """Translate the first method of that name in `classes`, if its class is marked."""
    owner = next(cls for cls in classes if name in vars(cls))
    if "__compiled__" not in vars(owner):
        raise NotMarked
    return translated(getattr(owner, name), classes[classes.index(owner) + 1 :], callers)


def translated(
    function: Any, parents: tuple[type, ...] = (), callers: tuple[Any, ...] = ()
) -> Translation:
    """Translate a function. Calls through `super()` go to `parents`."""
    if is_library(function) and "super" not in function.__code__.co_names:
        return _translated_once(function)
    return _translated(function, parents, callers)


def _translated(function: Any, parents: tuple[type, ...], callers: tuple[Any, ...]) -> Translation:
    if function in callers:
        line = callers[-1].__code__.co_firstlineno
        raise refusal(callers[-1], line, f"{function.__name__} calls itself", "Write a loop")
    if function.__code__.co_kwonlyargcount:
        line, reason = function.__code__.co_firstlineno, "It has keyword-only arguments"
        raise refusal(function, line, reason, "Remove the * from its arguments")
    if "forms" in vars(function):
        forms = [translated(form) for form in function.forms]
        return forms[0] if len(forms) == 1 else _by_argument(*forms)
    code = vars(function).get("compilable_code") or rewritten(function.__code__)
    free = function.__code__.co_freevars
    cells = dict(zip(free, function.__closure__ or (), strict=True))
    outside = ChainMap(function.__globals__, vars(builtins))
    paths, attributes, code_digest = _reads(code)
    parts: dict[tuple[str, ...], Translation] = {}
    for path, line in paths:
        name = path[0]
        if name == "super":
            cure = "Write Parent.method(self, ...)"
            raise refusal(function, line, "super() needs a call, and the class's source", cure)
        if name.startswith(SUPER):
            parts[path] = method_of(parents, name.removeprefix(SUPER), (*callers, function))
        elif name.startswith(EXTRA):
            parts[path] = Translation(getattr(extras, name.removeprefix(EXTRA)), name)
        elif name in cells or name in outside:
            value = cells[name].cell_contents if name in cells else outside[name]
            parts |= _followed(path, value, (*callers, function), line, parents)
        else:
            raise refusal(function, line, f"{name} is not defined", "Check the name")
    key = digest_of(function.__qualname__, code_digest, function.__defaults__, _digests(parts))
    own = is_library(function)
    if key not in _made:
        names = _namespace(parts) | {"__name__": function.__module__}
        closure = tuple(CellType(names.get(name)) for name in code.co_freevars)
        twin = FunctionType(code, names, None, function.__defaults__, closure)
        twin.__qualname__ = function.__qualname__
        _made[key] = numba.jit(
            twin,
            **PART,
            # A check on a division is a branch, and a branch stops vectorisation.
            error_model="numpy" if own else "python",
            boundscheck="unchecked" not in vars(function),
        )
    users = [] if own else [function]
    users += (user for part in parts.values() for user in part.users_functions)
    attributes = attributes.union(*(part.attributes for part in parts.values()))
    return Translation(_made[key], key, attributes, tuple(users))


@functools.cache
def _translated_once(function: Any) -> Translation:
    return _translated(function, (), ())


def _followed(
    path: tuple[str, ...], value: Any, callers: tuple[Any, ...], line: int, parents: Any
) -> dict[tuple[str, ...], Translation]:
    """Follow a dotted name through modules and classes, and translate what it ends at."""
    parts, depth, holder = {}, 1, None
    while depth < len(path) and _is_namespace(value):
        parts[path[:depth]] = Translation(ModuleType(value.__name__), value.__name__)
        holder, value, depth = value, getattr(value, path[depth]), depth + 1
    if inspect.isfunction(value) and isinstance(holder, type):
        classes = parents[parents.index(holder) :] if holder in parents else holder.__mro__
        return parts | {path[:depth]: method_of(classes, path[depth - 1], callers)}
    return parts | {path[:depth]: _global(".".join(path[:depth]), value, callers, line)}


def _global(name: str, value: Any, callers: tuple[Any, ...], line: int) -> Translation:
    source = getattr(value, "__self__", value)
    home = getattr(source, "__module__", None) or type(source).__module__
    if home == "random" or home.startswith("numpy.random"):
        raise refusal(callers[-1], line, f"{name} ignores the seed", "Draw from the rng argument")
    replacements = _FOR_LIBRARY if is_library(callers[-1]) else _FOR_USERS
    if id(value) in replacements:
        return Translation(replacements[id(value)], value.__name__)
    package = home.partition(".")[0]
    if inspect.isfunction(value) and package not in ("numpy", "numba"):
        return translated(value, (), callers)
    if getattr(value, "_field_defaults", None) and isinstance(value, type):
        return _constructor(value)
    if callable(value):
        stable = package in ("builtins", "math", "numpy", "swarmlearn")
        identity = getattr(value, "_fields", getattr(value, "__name__", None))
        return Translation(value, f"{home} {identity if stable else id(value)}")
    try:
        data = as_data(value)
    except Unreadable:
        reason = f"{name} is a {type(value).__name__}, which compiled code cannot read"
        raise refusal(callers[-1], line, reason, "Make it a number, tuple or array") from None
    return Translation(data, hashlib.sha256(pickle.dumps(data)).hexdigest())


@functools.cache
def _constructor(record: Any) -> Translation:
    """Return a function that builds a named tuple, whose defaults Numba would not know."""
    names, defaults = ", ".join(record._fields), tuple(record._field_defaults.values())
    build = eval(f"lambda {names}: record({names})", {"record": record, "__name__": __name__})
    build.__defaults__ = defaults
    return Translation(numba.jit(build, **PART), digest_of(record, names, defaults))


def _is_namespace(value: Any) -> bool:
    return isinstance(value, ModuleType | type)


def _digests(parts: dict[tuple[str, ...], Translation]) -> list[tuple[tuple[str, ...], str]]:
    return [(path, part.digest) for path, part in parts.items()]


def _namespace(parts: dict[tuple[str, ...], Translation]) -> dict[str, Any]:
    """Return globals in which each dotted name leads, through stand-in modules, to its value."""
    names: dict[str, Any] = {}
    for (*holders, last), part in parts.items():
        inner = names
        for holder in holders:
            inner = vars(inner[holder])
        inner[last] = part.value
    return names


@functools.cache
def _reads(code: CodeType) -> tuple[tuple[tuple[tuple[str, ...], int], ...], frozenset[str], str]:
    """Return the dotted names that code reads from outside, its other attributes, and a digest."""
    paths: list[tuple[list[str], int]] = []
    attributes, constants, following = set(), [], False
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            paths[-1][0].append(step.argval) if following else attributes.add(step.argval)
        elif step.opname != "EXTENDED_ARG":
            free = step.opname == "LOAD_DEREF" and step.argval in code.co_freevars
            if following := free or step.opname == "LOAD_GLOBAL":
                paths.append(([step.argval], step.positions.lineno))  # type: ignore[union-attr, arg-type]
            if free:  # in a comprehension, this may be `self`
                attributes.update(code.co_names)
    found = [(tuple(path), line) for path, line in paths]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner_paths, inner_attributes, constant = _reads(constant)
            local = {*code.co_cellvars}
            found += (entry for entry in inner_paths if entry[0][0] not in local)
            attributes |= inner_attributes
        constants.append(constant)
    key = digest_of(sys.version, code.co_code, constants, code.co_names, code.co_varnames)
    return tuple(found), frozenset(attributes), key


def _by_argument(for_number: Translation, for_array: Translation) -> Translation:
    def stand_in(x: Any) -> None: ...

    @overload(stand_in, jit_options=PART, strict=False)
    def choose(x: Any) -> Callable[..., Any]:
        form = (for_array if isinstance(x, numba.types.Array) else for_number).value
        return lambda x: form(x)

    return Translation(stand_in, digest_of(for_number.digest, for_array.digest))
