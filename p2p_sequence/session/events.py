"""What a session tells its listener, besides the events of the table itself."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from p2p_sequence.session.options import Setup
from p2p_sequence.table.events import TableEvent, Verdict

Feature: TypeAlias = Literal["seats", "watchers", "stand-ins", "clock", "no hints", "lobby"]
"""What version 1 lacks. "lobby" is chat, renaming and readiness before a game."""


@dataclass(frozen=True, slots=True)
class Listening:
    port: int
    code: str | None


@dataclass(frozen=True, slots=True)
class Changed:
    """A property of the session may have changed."""


@dataclass(frozen=True, slots=True)
class Ended:
    """The game is over and its record is on disk."""

    verdict: Verdict
    record: Path


@dataclass(frozen=True, slots=True)
class Seated:
    """A local player has been given a seat in the lobby, or has it again after `resume`."""

    seat: int
    player: str


@dataclass(frozen=True, slots=True)
class Arrived:
    """Someone has sat down in the lobby, here or at another computer."""

    name: str
    in_place_of: str | None = None
    """The bot that gave up its seat."""


@dataclass(frozen=True, slots=True)
class Departed:
    name: str
    removed: bool = False
    """Only the host knows this."""


@dataclass(frozen=True, slots=True)
class Renamed:
    before: str
    name: str


@dataclass(frozen=True, slots=True)
class Away:
    """The lobby has lost its link to this computer, or has it back."""

    name: str
    away: bool


@dataclass(frozen=True, slots=True)
class Readied:
    """Between games, another computer has asked for the next one, or has taken that back."""

    name: str
    ready: bool


@dataclass(frozen=True, slots=True)
class SetupChanged:
    setup: Setup


@dataclass(frozen=True, slots=True)
class Remarked:
    """A line of the lobby's chat."""

    name: str
    text: str
    mine: bool
    """It was said at this computer."""


@dataclass(frozen=True, slots=True)
class KeyChanged:
    """A computer has a different key from the one of that name that I played before."""

    name: str


@dataclass(frozen=True, slots=True)
class TurnedAway:
    """Told to the host."""

    name: str | None
    """None for someone who did not get as far as giving one."""
    reason: Literal["full", "started", "removed", "code", "version", "key", "crowded"]
    lacking: Feature | None = None
    """For "version": what this table or that guest needs, which version 1 lacks."""


@dataclass(frozen=True, slots=True)
class FellBack:
    """The table will play by version 1, for the sake of these computers."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Onlooker:
    """A computer with no seat has come to watch, or has gone."""

    name: str
    watching: bool


@dataclass(frozen=True, slots=True)
class HostChanged:
    """The host has gone after a game, and the table passes to this computer."""

    name: str
    me: bool
    found: bool = False
    """Rather, that computer turns out to have the table already, and I go to it."""


@dataclass(frozen=True, slots=True)
class Reopened:
    """The game never began, as these computers went away, so the table is back in its lobby."""

    names: tuple[str, ...]
    """Empty if the host gave the game up, or if I was watching and lost sight of it."""


@dataclass(frozen=True, slots=True)
class UnfinishedGame:
    """A reminder for someone who hosts afresh while a recent game of theirs could be resumed."""

    game: str


@dataclass(frozen=True, slots=True)
class Amended:
    """After `Ended`, a played-out ending or a proof has replaced the verdict on record."""

    ended: Ended


LobbyEvent: TypeAlias = (
    Seated
    | Arrived
    | Departed
    | Renamed
    | Away
    | Readied
    | SetupChanged
    | Remarked
    | KeyChanged
    | TurnedAway
    | FellBack
    | Onlooker
    | HostChanged
    | Reopened
)
Event: TypeAlias = Listening | Changed | Ended | Amended | UnfinishedGame | LobbyEvent | TableEvent
