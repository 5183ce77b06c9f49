"""What a session tells its listener, besides the events of the table itself."""

from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.session.match import Match
from p2p_sequence.table.events import TableEvent, Verdict


class Listening(Struct, frozen=True):
    port: int
    code: str | None
    invitation: str | None = None


class Changed(Struct, frozen=True):
    """The session's view has changed."""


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


class WantsAnotherTeam(Struct, frozen=True):
    """No other team has room, so they wait for somebody to swap with."""

    name: str


class TeamsChanged(Struct, frozen=True):
    """At a table of the same size."""

    moves: tuple[tuple[str, int], ...]
    """The name of each who is on another team, and that team."""


class ReadinessLapsed(Struct, frozen=True):
    """The terms or the teams are no longer those that this computer was ready for."""


class LetIn(Struct, frozen=True):
    """This computer, which watches, may now chat."""


class WeResigned(Struct, frozen=True):
    """This computer has given up its seats, and stays at the table for the next game."""

    name: str
    ended_it: bool = False
    """No other computer was left in the game."""
    match: Match | None = None
    """As that has left it."""
    seated: tuple[str, ...] = ()


class SetupChanged(Struct, frozen=True):
    """The host has changed the table's options."""

    by_itself: bool = False
    """Rather, the table has grown or shrunk to fit the people."""


class Chatted(Struct, frozen=True):
    """A line of chat, from the lobby or a game. `resume` tells the saved ones again."""

    name: str
    text: str
    seat: int | None
    watching: bool = False
    """It is by a watcher."""
    line: int = 0
    """Its number among the evening's lines at this computer, from 1."""


class KeyChanged(Struct, frozen=True):
    """A computer has a different key from the one of that name that I played before."""

    name: str


class TurnedAway(Struct, frozen=True):
    """Told to the host."""

    name: str | None
    """None for someone who did not get as far as giving one."""
    reason: Literal["full", "started", "removed", "code", "version", "key", "crowded", "name"]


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
    recoloured: bool = False
    """The new host needs seat 0, so the teams have kept their players and changed colours."""
    resigned: bool = False
    """The last host has not gone, but gave up its seats in the game."""


class Reopened(Struct, frozen=True):
    """The game never began, as these computers went away, so the table is back in its lobby."""

    names: tuple[str, ...]
    """Empty if the host gave the game up."""


class MissedTheEnd(Struct, frozen=True):
    """The table has moved on from the game that I was watching, and nobody could tell its end."""


class Amended(Struct, frozen=True):
    """After `Ended`, a played-out ending or a proof has replaced the verdict on record."""

    ended: Ended


class LobbyChanged(Struct, frozen=True):
    """For those who are told of the lobby and do not see it. `part` is the most that is new."""

    part: Literal["setup", "seats", "waiting", "addresses", "discovery", "seat on offer"]


class PlayChanged(Struct, frozen=True):
    """For those who are told of a game and do not see it: what holds it up, or lets it go on."""

    to: Literal["shuffling", "paused", "cut off", "checking", "connected", "may vote", "goes on"]


class InternetChanged(Struct, frozen=True):
    """`offered` says that the table has an invitation, which this computer does not use, and
    `wanted` the reverse."""

    to: Literal["offered", "wanted", "online", "relay down", "relay back"]


class VotesCast(Struct, frozen=True):
    seats: tuple[int, ...]


Event: TypeAlias = (
    Listening
    | Changed
    | Ended
    | Amended
    | Seated
    | Arrived
    | Departed
    | Renamed
    | Away
    | Readied
    | WantsAnotherTeam
    | TeamsChanged
    | ReadinessLapsed
    | LetIn
    | WeResigned
    | SetupChanged
    | Chatted
    | KeyChanged
    | TurnedAway
    | Onlooker
    | HostChanged
    | Reopened
    | MissedTheEnd
    | LobbyChanged
    | PlayChanged
    | InternetChanged
    | VotesCast
    | TableEvent
)
