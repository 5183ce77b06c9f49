"""What a journal says of its game beside the rows: enough to list it and to dial the others.

The notes are stored as JSON. A field that has a default can be added without a new format, since
a journal that lacks it gets the default, and a field that is not known is ignored.
"""

from typing import Any

import msgspec
from msgspec import Struct, field

from p2p_sequence.table.events import Verdict


class Notes(Struct):
    started: float
    """Seconds since 1970, by a clock that may have been wrong."""
    level: str = "normal"
    """The strength of this computer's bots."""
    port: int = 0
    addresses: dict[int, list[tuple[str, int]]] = field(default_factory=dict)
    """Where each of the other computers was last reached."""
    moves: int = 0
    verdict: Verdict | None = None
    """Set once the game is decided."""
    left: bool = False
    """The table went on without me."""
    heard_by_all: bool | None = None
    """Whether every other computer is known to have the ending. None if none was sought."""
    undone: bool = False
    """A turn has been taken back."""
    between_games: float | None = None
    """When a person was last in the lobby that follows this game. None once another has begun."""
    evening: dict[str, Any] = field(default_factory=dict)
    """What the session keeps from game to game. It may hold secrets."""


def write_notes(notes: Notes) -> bytes:
    return msgspec.json.encode(notes)


def read_notes(data: bytes) -> Notes:
    """Raises `ValueError` if these are not notes."""
    return msgspec.json.decode(data, type=Notes)
