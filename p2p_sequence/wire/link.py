"""Messages that mean something only on the link that carries them."""

from typing import Annotated

from p2p_sequence.wire.codec import Bytes, Message, Nested, Text
from p2p_sequence.wire.fields import (
    Addresses,
    Bytes32,
    Flag,
    Name,
    Number,
    Port,
    SeatNumber,
    Seats,
)
from p2p_sequence.wire.signed import Terms


class Offer(Message, tag="offer", frozen=True):
    """The answer to a knock at an open table. Nothing in it is trusted."""

    name: Name
    terms: Annotated[Terms, Nested(Terms)]
    taken: Number
    locked: Flag


class Going(Message, tag="going", frozen=True):
    """The answer to a knock or to `party` once the game has started."""

    table: Bytes32


class Pake(Message, tag="pake", frozen=True):
    message: Annotated[bytes, Bytes(33, 33)]


class Confirm(Message, tag="confirm", frozen=True):
    mac: Bytes32


class Refuse(Message, tag="refuse", frozen=True):
    reason: Annotated[str, Text(32)]


class Ping(Message, tag="ping", frozen=True):
    """Keeps a lobby's link alive. In a game, presence does."""


class Whereabouts(Message, tag="whereabouts", frozen=True):
    seat: SeatNumber
    addresses: Addresses
    port: Port


class Attend(Message, tag="attend", frozen=True):
    """Opens a link in a game. The other side answers in kind."""

    table: Bytes32


class Want(Message, tag="want", frozen=True):
    """Send me the log from this step on, except these seats' entries in that step."""

    step: Number
    written: Seats
