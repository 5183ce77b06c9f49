"""Messages that mean something only on the link that carries them."""

from typing import Annotated

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Bytes, Maybe, Message, Nested, Text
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
from p2p_sequence.wire.signed import Charter, Seat, Terms


class Offer(Message, tag="offer", frozen=True):
    """The answer to a knock at an open table. Nothing in it is trusted."""

    name: Name
    terms: Annotated[Terms, Nested(Terms)]
    taken: Number
    locked: Flag


class Going(Message, tag="going", frozen=True):
    """The answer to a knock or to `join` once the game has started."""

    table: Bytes32


class Join(Message, tag="join", frozen=True):
    name: Name
    nonce: Bytes32
    addresses: Addresses
    port: Port


class Pake(Message, tag="pake", frozen=True):
    message: Annotated[bytes, Bytes(33, 33)]


class Confirm(Message, tag="confirm", frozen=True):
    mac: Bytes32


class Refuse(Message, tag="refuse", frozen=True):
    reason: Annotated[str, Text(32)]


class Roster(Message, tag="roster", frozen=True):
    terms: Annotated[Terms, Nested(Terms)]
    seats: Annotated[tuple[Seat | None, ...], Array(Maybe(Nested(Seat)), MAX_PLAYERS)]


class ChangeTeam(Message, tag="change team", frozen=True):
    """A guest asks for a seat on the next team that has room."""


class Ping(Message, tag="ping", frozen=True):
    """Keeps a lobby's link alive. In a game, presence does."""


class Whereabouts(Message, tag="whereabouts", frozen=True):
    seat: SeatNumber
    addresses: Addresses
    port: Port


class Start(Message, tag="start", frozen=True):
    charter: Annotated[Charter, Nested(Charter)]
    peers: Annotated[tuple[Whereabouts, ...], Array(Nested(Whereabouts), MAX_PLAYERS)]


class Attend(Message, tag="attend", frozen=True):
    """Opens a link in a game. The other side answers in kind."""

    table: Bytes32


class Want(Message, tag="want", frozen=True):
    """Send me the log from this step on, except these seats' entries in that step."""

    step: Number
    written: Seats
