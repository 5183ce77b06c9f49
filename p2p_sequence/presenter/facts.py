"""What happens in the presenter that is news. The rest of the news is the session's events."""

from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.bots.reasons import Reason
from p2p_sequence.errors import Failure
from p2p_sequence.network.listing import Listing
from p2p_sequence.presenter.serving import Links
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import Event
from p2p_sequence.storage.store import SavedGame


class TableListed(Struct, frozen=True):
    """A table was found, or has changed."""

    number: str
    what: Listing | SavedGame


class TableGone(Struct, frozen=True):
    what: Listing | SavedGame


class TimeToChoose(Struct, frozen=True):
    """No table will be taken unasked."""


class DiscoveryFailed(Struct, frozen=True):
    failure: Failure


class SavedTableLeft(Struct, frozen=True):
    """A new table was opened, with nobody to ask whether a recent one should be resumed."""

    data_dir: Path


class PagesServed(Struct, frozen=True):
    links: Links
    mine: str


class Trouble(Struct, frozen=True):
    """Something beside the game has failed, and the evening goes on."""

    failure: Failure


class InTheLobby(Struct, frozen=True):
    """The owner has come to a lobby."""


class TurnCame(Struct, frozen=True):
    view: View
    covered: bool


class Uncovered(Struct, frozen=True):
    seat: int


class Hurry(Struct, frozen=True):
    seat: int
    seconds: int


class Advice(Struct, frozen=True):
    seat: int
    move: Move
    reason: Reason


class NoAdvice(Struct, frozen=True):
    seat: int
    failure: Failure


class SeatRequest(Struct, frozen=True):
    """A phone asks the owner for a seat."""

    subject: str
    name: str
    seat: int | None
    """None for any seat in the lobby."""
    holder: str | None
    """The local player who had the seat when it was asked for."""
    in_lobby: bool


class AwaitsASeat(Struct, frozen=True):
    name: str


class NoReplay(Struct, frozen=True):
    phone: str


Notice: TypeAlias = Literal["removed", "declined", "seat moved"]
"""Not news that passes, but what a phone is shown until its person has read it."""


Fact: TypeAlias = (
    Event
    | TableListed
    | TableGone
    | TimeToChoose
    | DiscoveryFailed
    | SavedTableLeft
    | PagesServed
    | Trouble
    | InTheLobby
    | TurnCame
    | Uncovered
    | Hurry
    | Advice
    | NoAdvice
    | SeatRequest
    | AwaitsASeat
    | NoReplay
)
