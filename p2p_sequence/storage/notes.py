"""What a journal says of its game beside the rows: enough to list it and to dial the others.

The notes are stored as JSON. A field that has a default can be added without a new format, since
a journal that lacks it gets the default, and a field that is not known is ignored.
"""

import json
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from p2p_sequence.table.events import Verdict


@dataclass
class Notes:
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
    # This runs for every move, and `asdict` would first copy every value.
    return json.dumps(notes, default=vars).encode()


def read_notes(data: bytes) -> Notes:
    """Raises `ValueError` or `TypeError` if these are not notes."""
    notes: Notes = _rebuilt(json.loads(data), Notes)
    return notes


_hints = cache(get_type_hints)


def _rebuilt(value: Any, kind: Any) -> Any:
    """JSON has no dataclasses, tuples or numbers as keys, so the annotations put them back."""
    origin, parts = get_origin(kind), get_args(kind)
    if value is None or (isinstance(value, str) and str in parts):
        return value
    if origin in (Union, UnionType):
        return _rebuilt(value, next(part for part in parts if part is not NoneType))
    if isinstance(kind, type) and is_dataclass(kind):
        names = [each.name for each in fields(kind) if each.name in value]
        return kind(**{name: _rebuilt(value[name], _hints(kind)[name]) for name in names})
    if origin is dict:
        return {parts[0](key): _rebuilt(item, parts[1]) for key, item in dict(value).items()}
    if origin is list or (origin is tuple and parts[-1] is Ellipsis):
        return origin(_rebuilt(item, parts[0]) for item in value)
    if origin is tuple:
        return tuple(_rebuilt(item, part) for item, part in zip(value, parts, strict=True))
    return value
