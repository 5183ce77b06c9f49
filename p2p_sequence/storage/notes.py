"""What a journal says of its game beside the rows: enough to list it without replaying it.

The notes are stored as JSON. A field that has a default can be added without a new format, since
a journal that lacks it gets the default, and a field that is not known is ignored.
"""

from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from p2p_sequence.table.events import Handover, Verdict


class Carried(Struct):
    """What journals of versions 1 and 2 kept of their evenings, before those had files."""

    level: str = "normal"
    port: int = 0
    addresses: dict[int, list[tuple[str, int]]] = field(default_factory=dict)
    between_games: float | None = None
    evening: dict[str, Any] = field(default_factory=dict)


class Notes(Struct):
    started: float = 0
    """Seconds since 1970, by a clock that may have been wrong."""
    moves: int = 0
    verdict: Verdict | None = None
    """Set once the game is decided."""
    left: bool = False
    """The table went on without me."""
    resigned: bool = False
    """That was by my own choice. Journals before version 3 do not say."""
    heard_by_all: bool | None = None
    """Whether every other computer is known to have the ending. None if none was sought."""
    undone: bool = False
    """A turn has been taken back."""
    assisted: tuple[int, ...] = ()
    """The seats in which a bot has moved for a person."""
    handovers: tuple[Handover, ...] = ()
    evening: str | None = field(default=None, name="evening_id")
    carried: Carried | None = None
    """From an earlier version. It is kept until its evening has been saved."""


def write_notes(notes: Notes) -> bytes:
    return msgspec.json.encode(notes)


def read_notes(data: bytes, version: int) -> Notes:
    """Raises `ValueError` if these are not notes."""
    notes = msgspec.json.decode(data, type=Notes)
    return notes if version > 2 else replace(notes, carried=msgspec.json.decode(data, type=Carried))
