"""How a state machine names its links, and asks for them to be made."""

from typing import NamedTuple

from msgspec import Struct

from p2p_sequence.network.addresses import Address
from p2p_sequence.wire.txt import Place


class Route(NamedTuple):
    """There is at most one link on each."""

    key: bytes
    round: int
    """A round is a lobby and the game that it leads to, and a link lasts for one. So between two
    games there are two links to a computer: the last game's, and the next lobby's."""


class Call(Struct, frozen=True):
    """Dial a computer whenever there is no link to it."""

    addresses: tuple[Address, ...]
    """Likeliest first."""
    places: tuple[Place | None, ...] | None
    """The mDNS announcements that could be that computer's, or None if any could."""
    yields: bool = False
    """The other end dials too, and is given a head start."""
    code: str | None = None
    """The table's code, if it is to be shown first."""
    at_door: bool = False
    """It probably lets people in, so at a relay the door is tried before its own token."""
