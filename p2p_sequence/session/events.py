"""What a session tells its listener, besides the events of the table itself."""

from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.session.options import Setup
from p2p_sequence.table.events import TableEvent, Verdict

Feature: TypeAlias = Literal["seats", "watchers", "stand-ins", "clock", "no hints", "lobby"]
"""What version 1 lacks. "lobby" is chat, renaming and readiness before a game."""


class Listening(Struct, frozen=True):
    port: int
    code: str | None


class Changed(Struct, frozen=True):
    """A property of the session may have changed."""


class Ended(Struct, frozen=True):
    """The game is over and its record is on disk."""

    verdict: Verdict
    record: Path


class Seated(Struct, frozen=True):
    """A local player has been given a seat in the lobby, or has it again after `resume`."""

    seat: int
    player: str


class Arrived(Struct, frozen=True):
    """Someone has sat down in the lobby, here or at another computer."""

    name: str
    in_place_of: str | None = None
    """The bot that gave up its seat."""


class Departed(Struct, frozen=True):
    name: str
    removed: bool = False
    """Only the host knows this."""


class Renamed(Struct, frozen=True):
    before: str
    name: str


class Away(Struct, frozen=True):
    """The lobby has lost its link to this computer, or has it back."""

    name: str
    away: bool


class Readied(Struct, frozen=True):
    """Between games, another computer has asked for the next one, or has taken that back."""

    name: str
    ready: bool


class SetupChanged(Struct, frozen=True):
    setup: Setup


class Remarked(Struct, frozen=True):
    """A line of the lobby's chat."""

    name: str
    text: str
    mine: bool
    """It was said at this computer."""


class KeyChanged(Struct, frozen=True):
    """A computer has a different key from the one of that name that I played before."""

    name: str


class TurnedAway(Struct, frozen=True):
    """Told to the host."""

    name: str | None
    """None for someone who did not get as far as giving one."""
    reason: Literal["full", "started", "removed", "code", "version", "key", "crowded"]
    lacking: Feature | None = None
    """For "version": what this table or that guest needs, which version 1 lacks."""


class FellBack(Struct, frozen=True):
    """The table will play by version 1, for the sake of these computers."""

    names: tuple[str, ...]


class Onlooker(Struct, frozen=True):
    """A computer with no seat has come to watch, or has gone."""

    name: str
    watching: bool


class HostChanged(Struct, frozen=True):
    """The host has gone after a game, and the table passes to this computer."""

    name: str
    me: bool
    found: bool = False
    """Rather, that computer turns out to have the table already, and I go to it."""


class Reopened(Struct, frozen=True):
    """The game never began, as these computers went away, so the table is back in its lobby."""

    names: tuple[str, ...]
    """Empty if the host gave the game up, or if I was watching and lost sight of it."""


class UnfinishedGame(Struct, frozen=True):
    """A reminder for someone who hosts afresh while a recent game of theirs could be resumed."""

    game: str


class Amended(Struct, frozen=True):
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
