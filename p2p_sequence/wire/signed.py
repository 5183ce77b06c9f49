"""The charter, and everything that a seat signs. These can be relayed and saved."""

from functools import lru_cache
from typing import Annotated, TypeAlias

from p2p_sequence.crypto.signing import SigningKey, is_signed
from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Bytes, Maybe, Message, Nested, Text, decode, encode
from p2p_sequence.wire.fields import (
    BODY_SIZE,
    HASH,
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
)
from p2p_sequence.wire.text import CHAT_LENGTH


class Terms(Message, tag="terms"):
    players: Number
    teams: Number
    rules: Annotated[str, Text(16)]
    target: Number


class Seat(Message, tag="seat"):
    name: Name
    key: Bytes32
    nonce: Bytes32
    runner: Annotated[int | None, Maybe(SEAT)]


class Charter(Message, tag="charter"):
    version: Number
    terms: Annotated[Terms, Nested(Terms)]
    board: Bytes32
    seats: Annotated[tuple[Seat, ...], Array(Nested(Seat), MAX_PLAYERS)]


class Entry(Message, tag="entry"):
    """The body stays opaque here, so that a signed body that will not decode is evidence."""

    table: Bytes32
    seat: SeatNumber
    step: Number
    parent: Bytes32
    body: Annotated[bytes, Bytes(0, BODY_SIZE)]


class Drop(Message, tag="drop"):
    table: Bytes32
    seat: SeatNumber
    step: Number
    parent: Bytes32
    ballot: Number
    leavers: Seats
    stayers: Seats


class Resign(Message, tag="resign"):
    """With the open step, so that nobody can make it seem to have come earlier."""

    table: Bytes32
    seat: SeatNumber
    step: Number


class Stance(Message, tag="stance"):
    """Where a peer stands in the vote at its head."""

    ballot: Number
    leavers: Seats
    signed: Annotated[tuple[int, ...], Array(NUMBER, MAX_PLAYERS, ascending=True)]


class Presence(Message, tag="presence"):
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


class Chat(Message, tag="chat"):
    table: Bytes32
    seat: SeatNumber
    boot: Number
    line: Number
    text: Annotated[str, Text(CHAT_LENGTH)]


Statement: TypeAlias = Entry | Drop | Resign | Presence | Chat
STATEMENTS: tuple[type[Statement], ...] = (Entry, Drop, Resign, Presence, Chat)


@lru_cache(maxsize=64)
def _read(payload: bytes) -> Statement:
    """Remembered, since relays bring one statement by several links."""
    return decode(payload, *STATEMENTS)


class Signed(Message, tag="signed"):
    payload: Annotated[bytes, Bytes(0, PAYLOAD_SIZE)]
    signature: Bytes64

    @staticmethod
    def by(key: SigningKey, statement: Statement) -> "Signed":
        payload = encode(statement)
        return Signed(payload, key.sign(statement.tag, payload))

    def read(self) -> Statement:
        """What it says, with the signature not yet checked."""
        return _read(self.payload)

    def is_by(self, public: bytes, statement: Statement) -> bool:
        return is_signed(public, statement.tag, self.payload, self.signature)
