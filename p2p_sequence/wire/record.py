"""The record of a game: a line that names the format, then length-prefixed frames.

A record's format is its table's version. Format 2 adds the frames that are kept aside.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from msgspec import Struct

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Malformed, Message, Nested, decode, encode
from p2p_sequence.wire.signed import AnyCharter, Charter, Charter2, Signed

RECORD_VERSION = 2
"""The latest."""
RECORD_SIZE = 16 * 1024 * 1024
STEP_SIZE = 256 * 1024
MOST_ASIDES = 32

HEADER = re.compile(rb"p2p-sequence record ([1-9][0-9]{0,5})\n")

_M = TypeVar("_M", bound=Message)


@dataclass(eq=False)
class BadRecord(Malformed):
    flaw: Literal[
        "too large",
        "no header",
        "later format",
        "frame too large",
        "cut short",
        "unreadable frame",
        "empty step",
        "after the end",
    ]
    version: int | None = None


class Step(Message, tag="step", frozen=True):
    """Entries in their writers' order; or the stayers' Drops, then the leavers' resignations."""

    items: Annotated[tuple[Signed, ...], Array(Nested(Signed), MAX_PLAYERS)]


class Aside(Message, tag="aside", frozen=True):
    """A complete vote that the log did not follow, or the two halves of a leaver's fork."""

    items: Annotated[tuple[Signed, ...], Array(Nested(Signed), MAX_PLAYERS)]


class End(Message, tag="end", frozen=True):
    """Closes the file, so that one cut short is not mistaken for an unfinished game."""

    evidence: Annotated[tuple[Signed, ...], Array(Nested(Signed), 2)]


class Record(Struct, frozen=True):
    charter: AnyCharter
    steps: Sequence[Step]
    evidence: tuple[Signed, ...] = ()
    asides: Sequence[Aside] = ()


def write_record(record: Record) -> bytes:
    frames = map(encode, (record.charter, *record.steps, *record.asides, End(record.evidence)))
    version = 1 if isinstance(record.charter, Charter) else 2
    header = f"p2p-sequence record {version}\n".encode()
    return header + b"".join(len(frame).to_bytes(4) + frame for frame in frames)


def read_record(data: bytes) -> Record:
    """Raises `BadRecord`."""
    if len(data) > RECORD_SIZE:
        raise BadRecord("too large")
    header = HEADER.match(data)
    if not header:
        raise BadRecord("no header")
    if (version := int(header[1])) > RECORD_VERSION:
        raise BadRecord("later format", version)
    frames = _frames(data, header.end())
    first = next(frames, b"")
    charter = _read(first, Charter) if version == 1 else _read(first, Charter2)
    steps: list[Step] = []
    asides: list[Aside] = []
    for frame in frames:
        message: Message = _read(frame, Step, Aside, End)
        match message:
            case End():
                if next(frames, None) is not None:
                    raise BadRecord("after the end")
                return Record(charter, steps, message.evidence, asides)
            case Step(items=()) | Aside(items=()):
                raise BadRecord("empty step")
            case Step() if not asides:
                steps.append(message)
            case Aside() if version > 1 and len(asides) < MOST_ASIDES:
                asides.append(message)
            case _:
                raise BadRecord("unreadable frame")
    raise BadRecord("cut short")


def _read(frame: bytes, *kinds: type[_M]) -> _M:
    try:
        return decode(frame, *kinds)
    except Malformed as error:
        raise BadRecord("unreadable frame") from error


def _frames(data: bytes, start: int) -> Iterator[bytes]:
    while start < len(data):
        size = int.from_bytes(data[start : start + 4])
        start += 4 + size
        if size > STEP_SIZE:
            raise BadRecord("frame too large")
        if start > len(data):
            raise BadRecord("cut short")
        yield data[start - size : start]
