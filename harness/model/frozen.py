"""Frozen dataclasses that cost almost nothing to define.

`dataclass(frozen=True)` compiles six methods for each class, about 1 ms in all. A command loads
over a hundred such classes, which would be a third of a short command's time. Here `dataclass` only
collects the fields, so `replace` and `fields` work as ever. The constructor is compiled when it is
first called, and the other methods need no compiling. What the Python API returns is made of
ordinary dataclasses.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, dataclass_transform

_Class = TypeVar("_Class", bound=type[Any])


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: _Class) -> _Class:
    """As `dataclass(frozen=True)`, for fields that are all arguments of the constructor."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out
    dataclass(init=False, repr=False, eq=False)(cls)
    names = [one.name for one in fields(cls) if one.compare]
    compared: Callable[[object], object] = attrgetter(*names) if names else lambda _: ()

    def construct_first(self: object, /, *values: object, **named: object) -> None:
        cls.__init__ = construct = _constructor(cls)
        construct(self, *values, **named)

    def equals(self: object, other: object) -> Any:
        is_alike = other.__class__ is self.__class__
        return compared(self) == compared(other) if is_alike else NotImplemented

    methods = {
        "__init__": construct_first,
        "__eq__": equals,
        "__hash__": lambda self: hash(compared(self)),
        "__repr__": _shown,
        "__setattr__": _refuse,
        "__delattr__": _refuse,
    }
    for name, method in methods.items():
        setattr(cls, name, method)
    return cls


def _constructor(cls: type) -> Callable[..., None]:
    scope: dict[str, Any] = {"MISSING": MISSING}
    parameters, lines = ["self"], ["__state = self.__dict__"]
    for one in fields(cls):
        name = value = one.name
        scope[f"_{name}"] = one
        if one.default_factory is not MISSING:
            value = f"_{name}.default_factory() if {name} is MISSING else {name}"
        is_needed = one.default is MISSING and one.default_factory is MISSING
        parameters.append(name if is_needed else f"{name}=_{name}.default")
        lines.append(f"__state[{name!r}] = {value}")
    if hasattr(cls, "__post_init__"):
        lines.append("self.__post_init__()")
    exec(f"def {cls.__name__}({', '.join(parameters)}): {'; '.join(lines)}", scope)
    construct: Callable[..., None] = scope[cls.__name__]
    return construct


def _shown(self: Any) -> str:
    shown = (f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _refuse(self: object, name: str, *_: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name!r}")
