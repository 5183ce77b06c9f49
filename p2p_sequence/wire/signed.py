"""The charter, and everything that a writer signs. These can be relayed and saved.

A writer is a computer at version 2 and a seat at version 1. The messages that both versions share
keep the field names of version 1, so `seat`, `leavers`, `stayers` and `written` hold writers.
"""

from functools import lru_cache
from operator import attrgetter
from typing import Annotated, TypeAlias, cast

from p2p_sequence.crypto.signing import SigningKey, is_signed
from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import (
    Array,
    Bytes,
    Maybe,
    Message,
    Nested,
    Text,
    UnknownTag,
    decode,
    encode,
)
from p2p_sequence.wire.fields import (
    BODY_SIZE,
    HASH,
    MOST_WATCHERS,
    NUMBER,
    PAYLOAD_SIZE,
    SEAT,
    Addresses,
    Bytes32,
    Bytes64,
    Flag,
    Name,
    Number,
    Port,
    SeatNumber,
    Seats,
    Word,
)
from p2p_sequence.wire.text import CHAT_LENGTH, NAME_LENGTH


class Terms(Message, tag="terms", frozen=True):
    players: Number
    teams: Number
    rules: Annotated[str, Text(16)]
    target: Number


class Seat(Message, tag="seat", frozen=True):
    """At version 1 each seat has a key. A bot's `runner` is the seat whose computer runs it."""

    name: Name
    key: Bytes32
    nonce: Bytes32
    runner: Annotated[int | None, Maybe(SEAT)]


class Charter(Message, tag="charter", frozen=True):
    """Version 1."""

    version: Number
    terms: Annotated[Terms, Nested(Terms)]
    board: Bytes32
    seats: Annotated[tuple[Seat, ...], Array(Nested(Seat), MAX_PLAYERS)]


class Customs(Message, tag="customs", frozen=True):
    """The terms that version 2 adds. `clock` is the seconds for a turn."""

    stand_ins: Flag
    clock: Annotated[int | None, Maybe(NUMBER)]
    hints: Flag


VERSION_1_CUSTOMS = Customs(stand_ins=False, clock=None, hints=True)


class Computer(Message, tag="computer", frozen=True):
    name: Name
    key: Bytes32
    nonce: Bytes32


class Seat2(Message, tag="seat 2", frozen=True):
    """The computer that holds a seat, and the name and kind of its first player."""

    name: Name
    computer: SeatNumber
    kind: Word


class Charter2(Message, tag="charter 2", frozen=True):
    """Version 2. Computers are numbered in the order listed, with the host first."""

    version: Number
    terms: Annotated[Terms, Nested(Terms)]
    customs: Annotated[Customs, Nested(Customs)]
    board: Bytes32
    computers: Annotated[tuple[Computer, ...], Array(Nested(Computer), MAX_PLAYERS)]
    seats: Annotated[tuple[Seat2, ...], Array(Nested(Seat2), MAX_PLAYERS)]


AnyCharter: TypeAlias = Charter | Charter2
CHARTERS: tuple[type[AnyCharter], ...] = (Charter, Charter2)


class _Written:
    __slots__ = ()
    writer = cast(int, property(attrgetter("seat")))


class Entry(_Written, Message, tag="entry", frozen=True):
    """The body stays opaque here, so that a signed body that will not decode is evidence."""

    table: Bytes32
    seat: SeatNumber
    step: Number
    parent: Bytes32
    body: Annotated[bytes, Bytes(0, BODY_SIZE)]


class Drop(_Written, Message, tag="drop", frozen=True):
    table: Bytes32
    seat: SeatNumber
    step: Number
    parent: Bytes32
    ballot: Number
    leavers: Seats
    stayers: Seats


class Resign(_Written, Message, tag="resign", frozen=True):
    """With the open step, so that nobody can make it seem to have come earlier."""

    table: Bytes32
    seat: SeatNumber
    step: Number


class Stance(Message, tag="stance", frozen=True):
    """Where a peer stands in the vote at its head."""

    ballot: Number
    leavers: Seats
    signed: Annotated[tuple[int, ...], Array(NUMBER, MAX_PLAYERS, ascending=True)]


class Presence(_Written, Message, tag="presence", frozen=True):
    """The heartbeat. A later (boot, beat) replaces an earlier one."""

    table: Bytes32
    seat: SeatNumber
    boot: Number
    beat: Number
    step: Number
    parent: Bytes32
    written: Seats
    drops: Annotated[tuple[bytes, ...], Array(HASH, MAX_PLAYERS)]
    stance: Annotated[Stance, Nested(Stance)]
    done: Flag
    links: Seats
    addresses: Addresses
    port: Port


class Chat(_Written, Message, tag="chat", frozen=True):
    table: Bytes32
    seat: SeatNumber
    boot: Number
    line: Number
    text: Annotated[str, Text(CHAT_LENGTH)]


class Note(Message, tag="note", frozen=True):
    """Version 2's `Chat`, and whatever else a seat tells the table once. `kind` says what it is."""

    table: Bytes32
    writer: SeatNumber
    boot: Number
    line: Number
    kind: Word
    seat: SeatNumber
    moves: Number
    """How many moves had been made."""
    text: Annotated[str | None, Maybe(Text(CHAT_LENGTH))]


class Playing(Message, tag="playing", frozen=True):
    seat: SeatNumber
    name: Name
    kind: Word


class Status(Message, tag="status", frozen=True):
    """What stays true of a computer until a later (boot, line) replaces it. Version 2 only."""

    table: Bytes32
    writer: SeatNumber
    boot: Number
    line: Number
    players: Annotated[tuple[Playing, ...], Array(Nested(Playing), MAX_PLAYERS)]
    stopped: Flag
    watchers: Annotated[tuple[str, ...], Array(Text(NAME_LENGTH), MOST_WATCHERS)]


Statement: TypeAlias = Entry | Drop | Resign | Presence | Chat | Note | Status
STATEMENTS: tuple[type[Statement], ...] = (Entry, Drop, Resign, Presence, Chat, Note, Status)
_NOT_AT_VERSION: dict[int, tuple[str, ...]] = {1: (Note.tag, Status.tag), 2: (Chat.tag,)}


@lru_cache(maxsize=64)
def _read(payload: bytes) -> Statement:
    """Remembered, since relays bring one statement by several links."""
    return decode(payload, *STATEMENTS)


class Signed(Message, tag="signed", frozen=True):
    payload: Annotated[bytes, Bytes(0, PAYLOAD_SIZE)]
    signature: Bytes64

    @staticmethod
    def by(key: SigningKey, statement: Statement) -> "Signed":
        payload = encode(statement)
        return Signed(payload, key.sign(statement.tag, payload))

    def read(self, version: int | None = None) -> Statement:
        """What it says, with the signature not yet checked. Give the version for a stranger's."""
        statement = _read(self.payload)
        if version and statement.tag in _NOT_AT_VERSION[version]:
            raise UnknownTag(statement.tag)
        return statement

    def is_by(self, public: bytes, statement: Statement) -> bool:
        return is_signed(public, statement.tag, self.payload, self.signature)
