"""The lobby.

Each side sends its whole state, a guest in `Party` and the host in `Plan`, so a link that is made
again needs only the latest of each. Nothing here is signed: it binds nobody until the charter does.
"""

from typing import Annotated

from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Bytes, Maybe, Message, Nested, Text
from p2p_sequence.wire.fields import (
    HASH,
    MOST_WATCHERS,
    NUMBER,
    SEAT,
    SECRET_LENGTH,
    Addresses,
    BestOf,
    Bytes32,
    Flag,
    Name,
    Number,
    Port,
    Seats,
    Word,
)
from p2p_sequence.wire.link import Whereabouts
from p2p_sequence.wire.signed import Charter2, Customs, Terms
from p2p_sequence.wire.text import CHAT_LENGTH, NAME_LENGTH


class Applicant(Message, tag="applicant", frozen=True):
    """Someone who wants a seat. `number` tells them from the others at their computer."""

    number: Number
    name: Name
    kind: Word


class Party(Message, tag="party", frozen=True):
    """A guest's computer and its players. It opens each link, and comes again when it changes."""

    name: Name
    nonce: Bytes32
    after: Annotated[bytes | None, Maybe(HASH)]
    """The game at this table that I have just finished, so that I am not shown into it again."""
    players: Annotated[tuple[Applicant, ...], Array(Nested(Applicant), MAX_PLAYERS)]
    ready: Flag
    addresses: Addresses
    port: Port


class Member(Message, tag="member", frozen=True):
    """A computer in the lobby."""

    name: Name
    key: Bytes32
    nonce: Bytes32
    protocol: Number
    """Always 2."""
    ready: Flag
    away: Flag


class Occupant(Message, tag="occupant", frozen=True):
    computer: Bytes32
    """The key of the member that holds the seat."""
    number: Number
    name: Name
    kind: Word
    key: Annotated[bytes | None, Maybe(HASH)]
    """Always nil."""


class Plan(Message, tag="plan", frozen=True):
    """The whole lobby. `members` are the host and then all that hold a seat."""

    protocol: Number
    """Always 2."""
    terms: Annotated[Terms, Nested(Terms)]
    customs: Annotated[Customs, Nested(Customs)]
    members: Annotated[tuple[Member, ...], Array(Nested(Member), MAX_PLAYERS)]
    watchers: Annotated[tuple[Member, ...], Array(Nested(Member), MOST_WATCHERS)]
    seats: Annotated[tuple[Occupant | None, ...], Array(Maybe(Nested(Occupant)), MAX_PLAYERS)]
    best_of: BestOf = 1


class Shortage(Message, tag="shortage", frozen=True):
    """The players that a `Party` added were not seated, as there is room for only this many."""

    free: Number


class SwitchTeam(Message, tag="switch team", frozen=True):
    """A guest asks for another team for this player of its own, now or when somebody will swap."""

    number: Number


class KeepTeam(Message, tag="keep team", frozen=True):
    """Takes back a `SwitchTeam` that is still waiting."""

    number: Number


class Unsettled(Message, tag="unsettled", frozen=True):
    """What may yet change about the last plan. Until it is sent on a link, both are empty."""

    leeway: Annotated[tuple[str, ...], Array(Text(16), 8)] = ()
    """The terms that follow the number of people."""
    would_swap: Seats = ()


class Remark(Message, tag="remark", frozen=True):
    """A guest's line of chat, by one of its players or by the computer. Lines count from 1."""

    line: Number
    number: Annotated[int | None, Maybe(NUMBER)]
    text: Annotated[str, Text(CHAT_LENGTH)]


class Overheard(Message, tag="overheard", frozen=True):
    """A line of chat as the host passes it on. `line` counts all the lines of this lobby."""

    line: Number
    computer: Bytes32
    name: Name
    text: Annotated[str, Text(CHAT_LENGTH)]


class Welcome(Message, tag="welcome", frozen=True):
    """Tells a guest that even with no seat it is sent the chat, and may join in."""


class Invited(Message, tag="invited", frozen=True):
    """The table's invitation, so that a guest can be reached through its relay."""

    invitation: Annotated[str, Text(SECRET_LENGTH)]


class TableCode(Message, tag="table code", frozen=True):
    """For a guest who has come by invitation to a locked table, and may come to host it."""

    code: Annotated[str, Text(SECRET_LENGTH)]


class Recall(Message, tag="recall", frozen=True):
    """Opens a host's call to a guest that is away, which answers with `Party` or `Referral`."""

    after: Annotated[bytes | None, Maybe(HASH)]
    """The game that my lobby follows."""
    has_guests: Flag


class Referral(Message, tag="referral", frozen=True):
    """The table's lobby is at this computer."""

    host: Bytes32
    addresses: Addresses
    port: Port


class Played(Message, tag="played", frozen=True):
    """One game of the running score, on the host's word."""

    table: Bytes32
    teams: Annotated[
        tuple[tuple[str, ...], ...], Array(Array(Text(NAME_LENGTH), MAX_PLAYERS), MAX_PLAYERS)
    ]
    winner: Annotated[int | None, Maybe(SEAT)]
    claimed: Flag
    best_of: BestOf = 1


class Leave(Message, tag="leave", frozen=True):
    """I am leaving the table on purpose, so no seat need be kept for me."""


class Follow(Message, tag="follow", frozen=True):
    """A watcher's answer to `Start2`: send me the log from where my copy ends."""

    step: Number
    head: Annotated[bytes, Bytes(0, 32)]


class Start2(Message, tag="start 2", frozen=True):
    """Also the answer to a watcher who comes in mid-game. `peers` are by computer."""

    charter: Annotated[Charter2, Nested(Charter2)]
    peers: Annotated[tuple[Whereabouts, ...], Array(Nested(Whereabouts), MAX_PLAYERS)]
    best_of: BestOf = 1
    """For a watcher who has heard no plan."""
