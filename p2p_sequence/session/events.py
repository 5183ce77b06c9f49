"""What a session tells its front end, besides the events of the table itself."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from p2p_sequence.network.listing import Listing as Listing
from p2p_sequence.rules.settings import Settings
from p2p_sequence.storage.store import SavedGame as SavedGame
from p2p_sequence.table.events import Player, TableEvent, Verdict

REMATCH = "Rematch?"
"""The line of chat by which a player asks for one."""


@dataclass(frozen=True, slots=True)
class Listening:
    port: int
    code: str | None


@dataclass(frozen=True, slots=True)
class Seated:
    seat: int


@dataclass(frozen=True, slots=True)
class Notice:
    """A sentence for the player, such as who has arrived or that a known name has a new key."""

    text: str
    warning: bool = False


@dataclass(frozen=True, slots=True)
class Ended:
    """The game is over and its record is on disk."""

    verdict: Verdict
    record: Path


@dataclass(frozen=True, slots=True)
class Changed:
    """Something on the screen may be out of date."""


Event: TypeAlias = Listening | Seated | Notice | Ended | Changed | TableEvent


@dataclass(frozen=True, slots=True)
class LobbyView:
    settings: Settings
    seats: tuple[Player | None, ...]
    seat: int
    """Mine. The host's is 0."""
    words: tuple[str, ...]
    """The same for everyone in this lobby; they change as people come and go."""
    addresses: tuple[str, ...]
    """What to type after `join` if discovery fails, likeliest first."""
    code: str | None
    waits_for_host: bool = False
    """As the host sees it: filling the last seat would not start the game."""
    unnamed: bool = False
    """My name is only that of my login."""
