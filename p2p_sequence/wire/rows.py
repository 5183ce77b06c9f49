"""What a peer saves, row by row, so that it can come back as the same player."""

from typing import Annotated, TypeAlias

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Message, Nested
from p2p_sequence.wire.fields import HASH, SEAT, Bytes32, SeatNumber, Seats
from p2p_sequence.wire.record import End, Step
from p2p_sequence.wire.signed import Charter, Signed, Stance


class Seating(Message, tag="seating"):
    """The first row. Every secret of the game derives from `seed`."""

    charter: Annotated[Charter, Nested(Charter)]
    seat: SeatNumber
    seed: Bytes32
    keys: Annotated[tuple[bytes, ...], Array(HASH, MAX_PLAYERS)]
    """The private keys of my seat and my bots, in seat order."""


class Boot(Message, tag="boot"):
    """One for each start, so that my next presence outranks all of my last run's."""


class Kept(Message, tag="kept"):
    """An entry of mine in a step that is still open, or anyone's resignation."""

    item: Annotated[Signed, Nested(Signed)]


class Voted(Message, tag="voted"):
    parent: Bytes32
    stance: Annotated[Stance, Nested(Stance)]
    leavers: Annotated[
        tuple[tuple[int, ...], ...], Array(Array(SEAT, MAX_PLAYERS, ascending=True), MAX_PLAYERS)
    ]
    """For each ballot in `stance.signed`."""


class Ousted(Message, tag="ousted"):
    """The table went on without these seats, mine among them."""

    seats: Seats


Row: TypeAlias = Boot | Step | Kept | Voted | Ousted | End
ROWS: tuple[type[Row], ...] = (Boot, Step, Kept, Voted, Ousted, End)
