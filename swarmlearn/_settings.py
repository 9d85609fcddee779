"""Make every subclass a keyword-only dataclass whose settings are checked by their annotations."""

import copy
import dataclasses
import difflib
import functools
import inspect
import sys
from abc import ABC
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from ._arguments import checked
from ._hooks import check_hooks


class _SignatureOfSettings:
    """Lets help() and editors list a class's settings as its arguments."""

    def __get__(self, instance: object, cls: Any) -> inspect.Signature | None:
        if instance is not None or cls.__init__ is not Settings.__init__:
            return None
        kinds = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
        parameters = []
        for field in sorted(dataclasses.fields(cls), key=lambda field: bool(field.kw_only)):
            default = inspect.Parameter.empty if _missing(_default(field)) else _default(field)
            parameters.append(
                inspect.Parameter(field.name, kinds[bool(field.kw_only)], default=default)
            )
        return inspect.Signature(parameters)


@dataclasses.dataclass(init=False, repr=False, eq=False)
@dataclass_transform(kw_only_default=True, field_specifiers=(dataclasses.field,))
class Settings(ABC):  # noqa: B024
    """An object whose annotated class attributes are its constructor's arguments."""

    __signature__ = _SignatureOfSettings()
    _hooks: ClassVar[tuple[str, ...]] = ()  # overrides of these must take the same arguments
    _called_by: ClassVar[dict[str, str]] = {}  # for a narrow hook, the wider one behind it
    _mistaken_names: ClassVar[dict[str, str]] = {}  # other libraries' names for our hooks

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        check_hooks(cls)
        _make_dataclass(cls)

    def __init__(self, *positional: Any, **given: Any) -> None:
        owner, fields = type(self).__name__, {f.name: f for f in dataclasses.fields(self)}
        by_position = [name for name, field in fields.items() if not field.kw_only]
        if len(positional) > len(by_position):
            raise TypeError(f"{owner} takes its settings by name: {', '.join(fields) or 'none'}.")
        for name, value in zip(by_position, positional, strict=False):
            if given.setdefault(name, value) is not value:
                raise TypeError(f"{owner} was given {name} twice.")
        for name in given.keys() - fields.keys():
            raise TypeError(f"{owner} has no setting {name!r}. {self._advice(name)}")
        for name, field in fields.items():
            value = given[name] if name in given else _current_default(type(self), field)
            if _missing(value):
                raise TypeError(f"{owner} needs {name}. Pass it, or set it in the class.")
            vars(self).setdefault(name, value)
        self._check_settings()
        self.__post_init__()

    def __post_init__(self) -> None:  # noqa: B027
        """Check what concerns several settings at once."""

    def __repr__(self) -> str:
        changed = (
            f"{field.name}={getattr(self, field.name)!r}"
            for field in dataclasses.fields(self)
            if field.repr and not _same(getattr(self, field.name), _default(field))
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some settings changed."""
        if type(self).__init__ is Settings.__init__:
            return type(self)(**self._settings() | changes)
        # A constructor of the user's own may take other arguments than the settings.
        other = copy.deepcopy(self)
        for name, value in changes.items():
            if not hasattr(other, name):
                raise TypeError(f"{type(self).__name__} has no setting {name!r}.")
            vars(other)[name] = value
        other._check_settings()
        return other

    def _settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def _check_settings(self) -> None:
        for field in dataclasses.fields(self):
            label = f"{type(self).__name__}'s {field.name}"
            vars(self)[field.name] = checked(label, getattr(self, field.name), field.type)

    def _advice(self, name: str) -> str:
        if isinstance(value := getattr(type(self), name, None), int | float | str | tuple):
            return f"To make it one, annotate it: {name}: {type(value).__name__} = {value!r}."
        names = [field.name for field in dataclasses.fields(self)]
        close = difflib.get_close_matches(name, names, 1)
        return f"Did you mean {close[0]}?" if close else f"It has: {', '.join(names) or 'none'}."


def _make_dataclass(cls: Any) -> None:
    annotations = dict(inspect.get_annotations(cls))
    inherited: dict[str, dataclasses.Field[Any]] = {}
    for base in reversed(cls.__mro__[1:]):
        inherited |= (
            {f.name: f for f in dataclasses.fields(base)} if issubclass(base, Settings) else {}
        )
    own = dict(vars(cls))
    computed = {n for n in inherited if inspect.isdatadescriptor(inspect.getattr_static(cls, n, 0))}
    computed |= {n for n in inherited if isinstance(own.get(n), functools.cached_property)}
    defaults = {}
    for name in (annotations.keys() | inherited.keys()) & own.keys() - computed:
        value = own[name]
        if isinstance(value, dataclasses.Field) or "ClassVar" in str(annotations.get(name)):
            continue
        # A bare dataclass would ignore `gravity = 1.6`, and refuse a list as a default.
        options: dict[str, Any] = {}
        if name in inherited:
            annotations.setdefault(name, inherited[name].type)
            options = {"kw_only": inherited[name].kw_only, "repr": inherited[name].repr}
        defaults[name] = value
        factory = functools.partial(copy.deepcopy, value)
        setattr(cls, name, dataclasses.field(default_factory=factory, **options))
    cls.__annotations__ = annotations
    dataclasses.dataclass(cls, init=False, repr=False, eq=False, kw_only=True, match_args=False)
    for name, value in defaults.items():
        setattr(cls, name, value)
    for name in computed:
        cls.__dataclass_fields__.pop(name, None)
    for field in dataclasses.fields(cls):
        field.type = _resolved(field.type, cls)


def _resolved(annotation: Any, cls: type) -> Any:
    """Return the type behind an annotation in quotes, or Any where it is not defined yet."""
    if not isinstance(annotation, str):
        return annotation
    try:
        return eval(annotation, vars(sys.modules[cls.__module__]))
    except (NameError, KeyError, AttributeError, TypeError):
        return Any


def _default(field: Any) -> Any:
    return field.default if _missing(field.default_factory) else field.default_factory()


def _current_default(cls: type, field: Any) -> Any:
    """Return the default, which an assignment to the class may have changed."""
    return copy.deepcopy(getattr(cls, field.name)) if hasattr(cls, field.name) else _default(field)


def _missing(value: object) -> bool:
    return isinstance(value, type(dataclasses.MISSING))  # `is` fails on a class sent to a worker


def _frozen(value: Any) -> Any:
    if isinstance(value, np.ndarray) and (value.flags.writeable or value.base is not None):
        value = value.copy()
        value.flags.writeable = False
    elif type(value) in (list, tuple):
        return tuple(map(_frozen, value))
    return value


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, Settings) and type(one) is type(other):
        return _same(tuple(one._settings().values()), tuple(other._settings().values()))
    return bool(one == other)


class Frozen(Settings):
    """Settings that never change, arrays included: the base of environments, policies and agents.

    Subclass it for a part that one of those holds, and that compiled code may call.

    >>> class Spring(sl.Frozen):
    ...     stiffness: float = 2.0
    >>> Spring().replace(stiffness=3)
    Spring(stiffness=3.0)
    """

    _where_state_goes: ClassVar[str] = "Pass whatever changes to its methods."

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, value in vars(cls).items():
            if isinstance(value, np.ndarray | list) and not name.startswith("__"):
                setattr(cls, name, _frozen(value))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__"):
            return super().__setattr__(name, value)
        raise dataclasses.FrozenInstanceError(
            f"Cannot assign to {name}: a {type(self).__name__} is frozen. {self._where_state_goes}"
            f" Declare a setting in the class, as in `{name}: float = 1.0`, and change it with"
            f" .replace({name}=...). Make a derived value a @property."
        )

    def __getstate__(self) -> dict[str, Any]:
        return self._settings()  # cached properties are derived again

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: _frozen(value) for name, value in state.items()})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frozen) or type(self) is not type(other):
            return NotImplemented
        return all(map(_same, self._settings().values(), other._settings().values()))

    def __hash__(self) -> int:
        return hash(type(self))

    def _check_settings(self) -> None:
        super()._check_settings()
        self.__setstate__(self._settings())
