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


class Offer(Message, tag="offer"):
    """The answer to a knock at an open table. Nothing in it is trusted."""

    name: Name
    terms: Annotated[Terms, Nested(Terms)]
    taken: Number
    locked: Flag


class Going(Message, tag="going"):
    """The answer to a knock or to `join` once the game has started."""

    table: Bytes32


class Join(Message, tag="join"):
    name: Name
    nonce: Bytes32
    addresses: Addresses
    port: Port


class Pake(Message, tag="pake"):
    message: Annotated[bytes, Bytes(33, 33)]


class Confirm(Message, tag="confirm"):
    mac: Bytes32


class Refuse(Message, tag="refuse"):
    reason: Annotated[str, Text(32)]


class Roster(Message, tag="roster"):
    terms: Annotated[Terms, Nested(Terms)]
    seats: Annotated[tuple[Seat | None, ...], Array(Maybe(Nested(Seat)), MAX_PLAYERS)]


class ChangeTeam(Message, tag="change team"):
    """A guest asks for a seat on the next team that has room."""


class Ping(Message, tag="ping"):
    """Keeps a lobby's link alive. In a game, presence does."""


class Whereabouts(Message, tag="whereabouts"):
    seat: SeatNumber
    addresses: Addresses
    port: Port


class Start(Message, tag="start"):
    charter: Annotated[Charter, Nested(Charter)]
    peers: Annotated[tuple[Whereabouts, ...], Array(Nested(Whereabouts), MAX_PLAYERS)]


class Attend(Message, tag="attend"):
    """Opens a link in a game. The other side answers in kind."""

    table: Bytes32


class Want(Message, tag="want"):
    """Send me the log from this step on, except these seats' entries in that step."""

    step: Number
    written: Seats
