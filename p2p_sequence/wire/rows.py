"""What a peer saves, row by row, so that it can come back as the same player."""

from typing import Annotated, TypeAlias

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Message, Nested
from p2p_sequence.wire.fields import HASH, SEAT, Bytes32, Number, SeatNumber, Seats
from p2p_sequence.wire.record import End, Step
from p2p_sequence.wire.signed import Charter, Charter2, Signed, Stance


class Seating(Message, tag="seating", frozen=True):
    """The first row at a version 1 table. Every secret of the game derives from `seed`."""

    charter: Annotated[Charter, Nested(Charter)]
    seat: SeatNumber
    seed: Bytes32
    keys: Annotated[tuple[bytes, ...], Array(HASH, MAX_PLAYERS)]
    """The private keys of my seat and my bots, in seat order."""

    @property
    def computer(self) -> int:
        return self.seat


class Seating2(Message, tag="seating 2", frozen=True):
    """The first row at a version 2 table."""

    charter: Annotated[Charter2, Nested(Charter2)]
    computer: SeatNumber
    seed: Bytes32
    key: Bytes32
    """This computer's private key."""

    @property
    def keys(self) -> tuple[bytes, ...]:
        return (self.key,)


AnySeating: TypeAlias = Seating | Seating2
SEATINGS: tuple[type[AnySeating], ...] = (Seating, Seating2)


class Boot(Message, tag="boot", frozen=True):
    """One for each start, so that my next presence outranks all of my last run's."""


class Kept(Message, tag="kept", frozen=True):
    """A statement that no step holds.

    It is an entry of mine in the open step, a resignation, a status, a vote that leaves me out, or
    half of a leaver's fork.
    """

    item: Annotated[Signed, Nested(Signed)]


class Voted(Message, tag="voted", frozen=True):
    parent: Bytes32
    stance: Annotated[Stance, Nested(Stance)]
    leavers: Annotated[
        tuple[tuple[int, ...], ...], Array(Array(SEAT, MAX_PLAYERS, ascending=True), MAX_PLAYERS)
    ]
    """For each ballot in `stance.signed`."""


class Ousted(Message, tag="ousted", frozen=True):
    """The table went on without these seats, mine among them."""

    seats: Seats


class Rewound(Message, tag="rewound", frozen=True):
    """The steps from this one on are void: a solo turn was taken back, or a claim gave way."""

    step: Number


Row: TypeAlias = Boot | Step | Kept | Voted | Ousted | End | Rewound
ROWS: tuple[type[Row], ...] = (Boot, Step, Kept, Voted, Ousted, End, Rewound)
