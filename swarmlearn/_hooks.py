"""Catch a misspelt or misshapen hook when its class is defined, before it is silently ignored."""

import difflib
import dis
import inspect
import itertools
from collections.abc import Iterator
from types import CodeType
from typing import Any

_READS = ("LOAD_ATTR", "LOAD_METHOD")


def names_in(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names that some code mentions, inner functions included."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def check_hooks(cls: type) -> None:
    """Raise if `cls` overrides a hook with the wrong arguments, or nearly names one."""
    own = vars(cls)
    inherited = {name for base in cls.__mro__[1:] for name in _members(base) if name[0] != "_"}
    functions = [_function(member) for base in cls.__mro__ for member in vars(base).values()]
    mentioned = {name for f in functions if f for name in names_in(f.__code__)}
    for name, member in own.items():
        if name in getattr(cls, "_hooks", ()):
            _check_arguments(cls, name, member)
            _check_it_is_called(cls, name)
        elif name[0] != "_" and name not in inherited and name not in mentioned:
            # A near miss that nothing calls can only have been meant as an override.
            meant = difflib.get_close_matches(name.lower(), inherited - own.keys(), 1, 0.82)
            alias = getattr(cls, "_mistaken_names", {}).get(name)
            if alias and alias not in own:
                meant = [alias]
            if meant and not _is_library(cls):
                raise TypeError(
                    f"{cls.__name__}.{name} would never be used. Did you mean {meant[0]}?"
                    f" If not, call it _{name}."
                )


def overrides(thing: object, base: type, name: str) -> bool:
    """Say whether `thing` has another version of the hook `name` than the one in `base`."""
    return getattr(type(thing), name) is not getattr(base, name)


def _check_arguments(cls: type, name: str, member: Any) -> None:
    original = next(vars(base)[name] for base in reversed(cls.__mro__) if name in vars(base))
    if original is member:
        return
    expected = list(inspect.signature(original).parameters)
    wanted = f"def {name}({', '.join(expected)})"
    if inspect.isfunction(member):
        found = list(inspect.signature(member).parameters)
        # Other names are fine, but ours in another order would be swapped silently.
        fits = all(f == e or f not in expected for f, e in zip(found, expected, strict=False))
        try:
            inspect.signature(member).bind(*expected)
        except TypeError:
            fits = False
        if not fits:
            raise TypeError(f"{cls.__name__}.{name} takes ({', '.join(found)}). Write {wanted}.")
    elif not callable(getattr(cls, name)):
        raise TypeError(
            f"{cls.__name__}.{name} hides the hook of that name. Rename it, or write {wanted}."
        )


def _check_it_is_called(cls: type, name: str) -> None:
    """Raise if an inherited wider hook has replaced the one that would call this hook."""
    wider = getattr(cls, "_called_by", {}).get(name)
    if wider is None or wider in vars(cls) or _is_library(cls):
        return
    *overriders, base = (owner for owner in cls.__mro__ if wider in vars(owner))
    methods = (_function(m) for c in cls.__mro__ if c is not base for m in vars(c).values())
    if any(name in reads_of_self(method) for method in methods if method):
        return
    for owner in overriders:
        parents = {"super", *(parent.__name__ for parent in owner.__mro__)}
        if parents.isdisjoint(names_in(vars(owner)[wider].__code__)):
            raise TypeError(
                f"{cls.__name__}.{name} would never be used, as {owner.__name__}.{wider} does not"
                f" call it. Override {wider} instead."
            )


def reads_of_self(method: Any) -> set[str]:
    """Return the attributes that a method reads directly from `self`."""
    steps = itertools.pairwise(dis.get_instructions(method))
    return {b.argval for a, b in steps if a.argrepr.endswith("self") and b.opname in _READS}


def _is_library(cls: type) -> bool:
    return cls.__module__.startswith("swarmlearn.")


def _members(cls: type) -> set[str]:
    return vars(cls).keys() | inspect.get_annotations(cls).keys()


def _function(member: Any) -> Any:
    """Return the function behind a method, a property or a static method, or None."""
    for attribute in ("fget", "func", "__func__"):
        if isinstance(member, property | staticmethod | classmethod) or attribute == "func":
            member = getattr(member, attribute, member)
    return member if inspect.isfunction(member) else None
