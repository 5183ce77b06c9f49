"""The record of a game: a line that names the format, then length-prefixed frames."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Malformed, Message, Nested, decode, encode
from p2p_sequence.wire.signed import Charter, Signed

RECORD_VERSION = 1
RECORD_SIZE = 16 * 1024 * 1024
STEP_SIZE = 256 * 1024

HEADER = re.compile(rb"p2p-sequence record ([1-9][0-9]{0,5})\n")


class Step(Message, tag="step"):
    """Entries in seat order; or the stayers' Drops, then the leavers' resignations."""

    items: Annotated[tuple[Signed, ...], Array(Nested(Signed), MAX_PLAYERS)]


class End(Message, tag="end"):
    """Closes the file, so that one cut short is not mistaken for an unfinished game."""

    evidence: Annotated[tuple[Signed, ...], Array(Nested(Signed), 2)]


@dataclass(frozen=True, slots=True)
class Record:
    charter: Charter
    steps: Sequence[Step]
    evidence: tuple[Signed, ...] = ()


def write_record(record: Record) -> bytes:
    frames = map(encode, (record.charter, *record.steps, End(record.evidence)))
    header = f"p2p-sequence record {RECORD_VERSION}\n".encode()
    return header + b"".join(len(frame).to_bytes(4) + frame for frame in frames)


def read_record(data: bytes) -> Record:
    if len(data) > RECORD_SIZE:
        raise Malformed(f"it is larger than {RECORD_SIZE >> 20} MiB, which no record is")
    header = HEADER.match(data)
    if not header:
        raise Malformed("it does not begin like a game record")
    if (version := int(header[1])) != RECORD_VERSION:
        raise Malformed(f"it is in record format {version}, which needs a later release")
    frames = _frames(data, header.end())
    charter = decode(next(frames, b""), Charter)
    steps: list[Step] = []
    for frame in frames:
        message: Message = decode(frame, Step, End)
        if isinstance(message, End):
            if next(frames, None) is not None:
                raise Malformed("it goes on after its end")
            return Record(charter, steps, message.evidence)
        if isinstance(message, Step):
            if not message.items:
                raise Malformed("it holds an empty step")
            steps.append(message)
    raise Malformed("it has been cut short")


def _frames(data: bytes, start: int) -> Iterator[bytes]:
    while start < len(data):
        size = int.from_bytes(data[start : start + 4])
        start += 4 + size
        if size > STEP_SIZE:
            raise Malformed("it holds a frame that is too large")
        if start > len(data):
            raise Malformed("it has been cut short")
        yield data[start - size : start]
