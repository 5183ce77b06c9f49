"""What a computer that has resumed asks the others, and their answer. Both can be relayed.

They are signed, but they are no statements: neither has a place in a journal or a record.
"""

from typing import Annotated, TypeVar

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey, is_signed
from p2p_sequence.wire.codec import Array, Maybe, Message, Nested, encode
from p2p_sequence.wire.fields import Bytes32, Bytes64, Number, SeatNumber, Seats
from p2p_sequence.wire.signed import Signed

MOST_HELD = 32
UNSIGNED = bytes(64)
"""Stands in for the signature in the bytes that are signed."""


class Inquiry(Message, tag="inquiry", frozen=True):
    """What do these computers hold of mine? A later (boot, line) replaces an earlier one."""

    table: Bytes32
    writer: SeatNumber
    boot: Number
    line: Number
    nonce: Bytes32
    """New at each start."""
    of: Seats
    signature: Bytes64

    @property
    def stamp(self) -> tuple[int, int, bytes]:
        """The signature breaks a tie, so that all agree on which of two is the newer."""
        return self.boot, self.line, self.signature


class Account(Message, tag="account", frozen=True):
    """The asker signed all that is in it, so its writer can hide something but invent nothing."""

    writer: SeatNumber
    inquiry: Annotated[Inquiry, Nested(Inquiry)]
    last: Annotated[Signed | None, Maybe(Nested(Signed))]
    """The asker's latest entry or Drop on the writer's chain."""
    held: Annotated[tuple[Signed, ...], Array(Nested(Signed), MOST_HELD)]
    """The asker's statements that the writer keeps beside its chain."""
    signature: Bytes64


_M = TypeVar("_M", Inquiry, Account)


def signed_by(key: SigningKey, message: _M) -> _M:
    return replace(message, signature=key.sign(message.tag, _signed_bytes(message)))


def is_by(public: bytes, message: Inquiry | Account) -> bool:
    return is_signed(public, message.tag, _signed_bytes(message), message.signature)


def _signed_bytes(message: Inquiry | Account) -> bytes:
    return encode(replace(message, signature=UNSIGNED))
