"""What a session tells its listener, besides the events of the table itself."""

from pathlib import Path
from typing import Literal, TypeAlias

from p2p_sequence.session.options import Setup
from p2p_sequence.table.events import TableEvent, Verdict
from p2p_sequence.values import Value

Feature: TypeAlias = Literal["seats", "watchers", "stand-ins", "clock", "no hints", "lobby"]
"""What version 1 lacks. "lobby" is chat, renaming and readiness before a game."""


class Listening(Value):
    port: int
    code: str | None


class Changed(Value):
    """A property of the session may have changed."""


class Ended(Value):
    """The game is over and its record is on disk."""

    verdict: Verdict
    record: Path


class Seated(Value):
    """A local player has been given a seat in the lobby, or has it again after `resume`."""

    seat: int
    player: str


class Arrived(Value):
    """Someone has sat down in the lobby, here or at another computer."""

    name: str
    in_place_of: str | None = None
    """The bot that gave up its seat."""


class Departed(Value):
    name: str
    removed: bool = False
    """Only the host knows this."""


class Renamed(Value):
    before: str
    name: str


class Away(Value):
    """The lobby has lost its link to this computer, or has it back."""

    name: str
    away: bool


class Readied(Value):
    """Between games, another computer has asked for the next one, or has taken that back."""

    name: str
    ready: bool


class SetupChanged(Value):
    setup: Setup


class Remarked(Value):
    """A line of the lobby's chat."""

    name: str
    text: str
    mine: bool
    """It was said at this computer."""


class KeyChanged(Value):
    """A computer has a different key from the one of that name that I played before."""

    name: str


class TurnedAway(Value):
    """Told to the host."""

    name: str | None
    """None for someone who did not get as far as giving one."""
    reason: Literal["full", "started", "removed", "code", "version", "key", "crowded"]
    lacking: Feature | None = None
    """For "version": what this table or that guest needs, which version 1 lacks."""


class FellBack(Value):
    """The table will play by version 1, for the sake of these computers."""

    names: tuple[str, ...]


class Onlooker(Value):
    """A computer with no seat has come to watch, or has gone."""

    name: str
    watching: bool


class HostChanged(Value):
    """The host has gone after a game, and the table passes to this computer."""

    name: str
    me: bool
    found: bool = False
    """Rather, that computer turns out to have the table already, and I go to it."""


class Reopened(Value):
    """The game never began, as these computers went away, so the table is back in its lobby."""

    names: tuple[str, ...]
    """Empty if the host gave the game up, or if I was watching and lost sight of it."""


class UnfinishedGame(Value):
    """A reminder for someone who hosts afresh while a recent game of theirs could be resumed."""

    game: str


class Amended(Value):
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
