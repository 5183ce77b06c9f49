"""The base of every immutable value, from a move to a message.

`@dataclass(frozen=True)` compiles six methods for each class as it is imported, and with two
hundred classes that would take longer than all the rest of our imports. A `Value` is a dataclass
too, so `replace`, `fields` and `match` work on it. But it shares five of those methods, and
compiles its `__init__` only when its first instance is made.
"""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def with_fields(kind: type[_T]) -> type[_T]:
    """Gives a class, such as a typed cause, the fields and the `__init__` of a dataclass."""
    changing: Any = kind

    def first_init(self: Any, /, *given: object, **named: object) -> None:
        changing.__init__ = _compile_init(kind)
        changing.__init__(self, *given, **named)

    changing.__init__ = first_init
    # Without a docstring, `dataclass` takes a long time to make one up.
    kind.__doc__ = kind.__doc__ or kind.__name__
    return dataclass(init=False, repr=False, eq=False)(kind)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value:
    _compared: ClassVar[Callable[[Any], object]]

    def __init_subclass__(cls: Any) -> None:
        with_fields(cls)
        cls._compared = attrgetter("__class__", *(it.name for it in fields(cls) if it.compare))

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(name)

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(name)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        compared = type(self)._compared
        return compared(self) == compared(other)

    def __hash__(self) -> int:
        return hash(type(self)._compared(self))

    def __repr__(self: Any) -> str:
        shown = ", ".join(f"{it.name}={getattr(self, it.name)!r}" for it in fields(self))
        return f"{type(self).__name__}({shown})"


if TYPE_CHECKING:
    from dataclasses import replace as replace
else:

    def replace(value, /, **changes):
        """As `dataclasses.replace`, without its walk over the fields. A move makes twenty."""
        return type(value)(**{**vars(value), **changes})


def _compile_init(kind: Any) -> object:
    """As `dataclasses` does it. The source is made of nothing but the names of the fields."""
    scope: dict[str, Any] = {"_MISSING": MISSING}
    parameters, body = ["_self"], ["_values = _self.__dict__"]
    for each in fields(kind):
        parameter = value = each.name
        if each.default_factory is not MISSING:
            scope[f"_make_{each.name}"] = each.default_factory
            parameter += "=_MISSING"
            value = f"_make_{each.name}() if {each.name} is _MISSING else {each.name}"
        elif each.default is not MISSING:
            scope[f"_usual_{each.name}"] = each.default
            parameter += f"=_usual_{each.name}"
        parameters.append(parameter)
        body.append(f"_values[{each.name!r}] = {value}")
    if hasattr(kind, "__post_init__"):
        body.append("_self.__post_init__()")
    exec(f"def {kind.__name__}({', '.join(parameters)}): {'; '.join(body)}", scope)
    return scope[kind.__name__]
