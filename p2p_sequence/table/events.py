"""What a peer tells its front end: events as they happen, and a snapshot on request."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.game import Game, Result
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    """Checked on arrival to be one line of plain text. It may hold wide characters."""
    runner: int | None = None
    """For a bot, the seat whose computer runs it."""


@dataclass(frozen=True, slots=True)
class Started:
    """My first hand is known."""

    table: bytes
    seat: int
    players: tuple[Player, ...]
    settings: Settings
    cut: Cut
    hand: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class Turn:
    """A seat that this peer runs must move."""

    view: View


@dataclass(frozen=True, slots=True)
class Moved:
    n: int
    seat: int
    move: Move
    gained: int = 0
    """The sequences that this move completed."""


@dataclass(frozen=True, slots=True)
class Drew:
    """I drew a card after the first deal."""

    card: Card


@dataclass(frozen=True, slots=True)
class Waiting:
    """The game is held up by seats that are unreachable or withhold a share."""

    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Left:
    """The table goes on without these seats. If one is mine, my game is over."""

    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Resigned:
    """Another player has given up their seat. `Left` follows."""

    seat: int


@dataclass(frozen=True, slots=True)
class Said:
    seat: int
    text: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a log proves, whether it is a live game's or a record's."""

    result: Result | None
    """None while the game is unfinished."""
    scores: tuple[int, ...]
    cheater: int | None
    """Can stand beside an ordinary result, since a later proof undoes nothing."""
    offence: str | None
    """What the cheater did, to follow their name: "signed two versions of one step"."""
    claimed_by: tuple[int, ...]
    """The seats on whose word alone someone is said to have left."""
    moves: int
    shuffles: int
    """How many shuffle proofs were checked."""
    signatures: int


@dataclass(frozen=True, slots=True)
class Decided:
    """The result is known. The peers may take a moment more to show their last cards."""

    verdict: Verdict


TableEvent: TypeAlias = Started | Turn | Moved | Drew | Waiting | Resigned | Left | Said | Decided


@dataclass(frozen=True, slots=True)
class Snapshot:
    """All that a screen needs to draw the table."""

    words: tuple[str, ...]
    """From the table's id, to compare aloud."""
    seat: int
    players: tuple[Player, ...]
    game: Game
    """Its dealer and turn mean nothing until `dealt`."""
    dealt: bool
    hand: tuple[Card, ...]
    """In the order drawn."""
    moves: tuple[Moved, ...]
    activity: Literal["shuffling", "drawing", "moving", "voting", "over"]
    progress: float
    """How much of a shuffle is done, from 0 to 1."""
    view: View | None
    """Set when I must move."""
    awaited: tuple[int, ...]
    """Whom the table waits for at this instant, however briefly."""
    unreachable: tuple[int, ...]
    cut_off: bool
    """I have no link to anyone."""
    droppable: tuple[int, ...]
    """The seats that I could now vote to go on without."""
    willing: tuple[int, ...]
    """The seats that have voted to go on, mine included."""
    verdict: Verdict | None
    """Set once the game is decided."""


@dataclass(frozen=True, slots=True)
class Frame:
    """One position of a replay."""

    game: Game
    hands: tuple[tuple[Card | None, ...], ...]
    """By seat. A card that nobody ever showed is None."""
    move: Moved | None
    """The move made from this position, or None in the last frame."""


@dataclass(frozen=True, slots=True)
class Audit:
    """A record that has been checked from its first byte to its last."""

    table: bytes
    words: tuple[str, ...]
    players: tuple[Player, ...]
    keys: tuple[bytes, ...]
    settings: Settings
    verdict: Verdict
    moves: tuple[Moved, ...]
    frames: tuple[Frame, ...]
    """One before each move, and one for the end."""
