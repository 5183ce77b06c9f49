"""Canonical msgpack. A message is an array: its tag, then its fields in order.

Each field's annotation carries its shape, so one declaration gives the type, the checks on
arrival and the published schema.
"""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, TypeVar

import msgpack
from msgspec import Struct, StructMeta
from msgspec.structs import astuple

from p2p_sequence.wire.text import BadText, check_text

LONGEST_ARRAY = 32
_TAG_BYTES = 64


class Malformed(ValueError):
    """Bytes that are not the one encoding of the message expected."""


class UnknownTag(Malformed):
    """It begins like a message, but not like one expected here. A link ignores these."""

    def __init__(self, tag: str) -> None:
        super().__init__("it is not a message that belongs here")
        self.tag = tag


class Shape(Protocol):
    def read(self, value: object) -> object:
        """The value to store, or `Malformed`."""

    def describe(self) -> dict[str, object]: ...


class _MessageKind(StructMeta):
    """Reads each kind of message's tag and shapes off its declaration."""

    def __new__(cls, *declaration: Any, tag: str = "", **options: Any) -> Any:
        kind: Any = super().__new__(cls, *declaration, **options)
        kind.tag = tag
        kind.shapes = {
            name: kind.__annotations__[name].__metadata__[0] for name in kind.__struct_fields__
        }
        return kind


class Message(Struct, metaclass=_MessageKind, frozen=True):
    tag: ClassVar[str]
    shapes: ClassVar[Mapping[str, Shape]]


_M = TypeVar("_M", bound=Message)


def encode(message: Message) -> bytes:
    data: bytes = msgpack.packb(message, default=lambda each: (each.tag, *astuple(each)))
    return data


def decode(data: bytes, *kinds: type[_M]) -> _M:
    try:
        return _decode(data, kinds)
    except Malformed:
        tag = _leading_tag(data)
        if tag is not None and all(kind.tag != tag for kind in kinds):
            raise UnknownTag(tag) from None
        raise


def _leading_tag(data: bytes) -> str | None:
    """Nothing after the tag is read, since a later release may use types that this one refuses."""
    unpacker = msgpack.Unpacker(max_buffer_size=_TAG_BYTES)
    unpacker.feed(data[:_TAG_BYTES])
    try:
        tag = unpacker.unpack() if unpacker.read_array_header() else None
    except (ValueError, OverflowError, msgpack.OutOfData):
        return None
    return tag if type(tag) is str else None


def _decode(data: bytes, kinds: tuple[type[_M], ...]) -> _M:
    try:
        # No maps, and short arrays, so that a small frame cannot become a large object.
        value = msgpack.unpackb(
            data, use_list=False, max_array_len=LONGEST_ARRAY, max_map_len=0, max_ext_len=0
        )
    except (ValueError, OverflowError):
        raise Malformed("it is not msgpack within the limits") from None
    message = _read(value, kinds)
    if msgpack.packb(value) != data:
        raise Malformed("it is not in the canonical encoding")
    return message


def _read(value: object, kinds: tuple[type[_M], ...]) -> _M:
    if type(value) is not tuple or not value:
        raise Malformed("it is not a message")
    for kind in kinds:
        if kind.tag == value[0]:
            break
    else:
        raise Malformed("it is not a message that belongs here")
    if len(value) != 1 + len(kind.shapes):
        raise Malformed(f"{kind.tag} has the wrong number of fields")
    fields = []
    for (name, shape), field in zip(kind.shapes.items(), value[1:], strict=True):
        try:
            fields.append(shape.read(field))
        except Malformed as error:
            raise Malformed(f"{kind.tag}.{name}: {error}") from None
    return kind(*fields)


class Int(Struct, frozen=True):
    most: int

    def read(self, value: object) -> object:
        if type(value) is not int or not 0 <= value <= self.most:
            raise Malformed(f"it is not a whole number up to {self.most}")
        return value

    def describe(self) -> dict[str, object]:
        return {"type": "int", "max": self.most}


class Bool:
    def read(self, value: object) -> object:
        if type(value) is not bool:
            raise Malformed("it is not true or false")
        return value

    def describe(self) -> dict[str, object]:
        return {"type": "bool"}


class Bytes(Struct, frozen=True):
    least: int
    most: int

    def read(self, value: object) -> object:
        if type(value) is not bytes or not self.least <= len(value) <= self.most:
            raise Malformed("it is not bytes of the right length")
        return value

    def describe(self) -> dict[str, object]:
        return {"type": "bytes", "min": self.least, "max": self.most}


class Text(Struct, frozen=True):
    most: int

    def read(self, value: object) -> object:
        if type(value) is not str:
            raise Malformed("it is not text")
        try:
            return check_text(value, "text", self.most)
        except BadText as error:
            raise Malformed(f"it is not plain text: {error.flaw}") from None

    def describe(self) -> dict[str, object]:
        return {"type": "text", "max": self.most}


class Maybe(Struct, frozen=True):
    item: Shape

    def read(self, value: object) -> object:
        return None if value is None else self.item.read(value)

    def describe(self) -> dict[str, object]:
        return {"type": "maybe", "item": self.item.describe()}


class Array(Struct, frozen=True):
    item: Shape
    most: int
    ascending: bool = False
    """A set, which has one encoding only if its members are in order."""

    def read(self, value: object) -> object:
        if type(value) is not tuple or len(value) > self.most:
            raise Malformed(f"it is not an array of up to {self.most} items")
        items: list[Any] = [self.item.read(item) for item in value]
        if self.ascending and items != sorted(set(items)):
            raise Malformed("it is not in ascending order")
        return tuple(items)

    def describe(self) -> dict[str, object]:
        kind = "set" if self.ascending else "array"
        return {"type": kind, "item": self.item.describe(), "max": self.most}


class Nested(Struct, frozen=True):
    kind: type[Message]

    def read(self, value: object) -> object:
        return _read(value, (self.kind,))

    def describe(self) -> dict[str, object]:
        return {"type": "message", "tag": self.kind.tag}
