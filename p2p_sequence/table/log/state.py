"""All that a valid chain of steps establishes. It holds no secret."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct, field
from msgspec.structs import replace

from p2p_sequence.crypto.elgamal import Ciphertext
from p2p_sequence.crypto.group import IDENTITY, Point
from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.shuffle import Statement
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.game import Game
from p2p_sequence.table.causes import FoulCode, Offence
from p2p_sequence.table.events import Moved
from p2p_sequence.table.log.deck import Sealed
from p2p_sequence.wire.bodies import DeckPosition

Phase: TypeAlias = Literal[
    "agree",
    "commit",
    "reveal",
    "shuffle",
    "prove",
    "draw",
    "move",
    "recast",
    "blind",
    "tag",
    "close",
    "show",
    "done",
]
"""Each but the last is also the tag of the body that its step takes."""


class Foul(Exception):
    """A signed entry breaks the protocol."""

    def __init__(self, code: FoulCode, *details: str) -> None:
        super().__init__(code, *details)
        self.code = code
        self.offence = Offence(code, details)


class Mix(NamedTuple):
    """One writer's shuffle, awaiting its proof."""

    parent: bytes
    statement: Statement


class State(Struct, frozen=True):
    table: bytes
    version: int
    stand_ins: bool
    game: Game
    holders: tuple[int, ...]
    """By seat, the writer that signs for it."""
    writers: tuple[int, ...]
    """Those that have not left."""
    step: int
    head: bytes
    """The hash of the last complete step, or the table's id before the first."""
    phase: Phase
    due: tuple[int, ...]
    """The writers that must write in this step."""
    words: tuple[str, ...] = ()

    keyed_at: bytes = b""
    """The parent of the Commit step whose key shares are in force."""
    commitments: Mapping[int, bytes] = field(default_factory=dict)
    keys: Mapping[int, Point] = field(default_factory=dict)
    joint: Point = IDENTITY
    cut: Cut | None = None

    deck: tuple[Ciphertext, ...] = ()
    """The list that is being shuffled or blinded."""
    purpose: Literal["deal", "reshuffle", "new pile"] = "deal"
    mixes: Mapping[int, Mix] = field(default_factory=dict)
    shuffles: int = 0
    proofs: int = 0

    dealt: bool = False
    pile: tuple[Sealed, ...] = ()
    hands: Mapping[int, tuple[Sealed, ...]] = field(default_factory=dict)
    """By seat, so that a writer cannot move a card from one of its hands to another."""
    discards: tuple[int, ...] = ()
    opened: Mapping[DeckPosition, int] = field(default_factory=dict)
    """The cards that the last step showed to everyone."""
    last_move: Moved | None = None

    @property
    def seats(self) -> tuple[int, ...]:
        return self.game.seats

    @property
    def moves(self) -> int:
        return self.last_move.n if self.last_move else 0

    def seats_of(self, writers: Collection[int]) -> tuple[int, ...]:
        return tuple(seat for seat in self.seats if self.holders[seat] in writers)

    def hand(self, seat: int) -> tuple[Sealed, ...]:
        return self.hands.get(seat, ())

    def held_by(self, writer: int) -> tuple[Sealed, ...]:
        """All of this writer's hands, end to end in seat order."""
        return tuple(card for seat in self.seats_of([writer]) for card in self.hand(seat))

    def context(self, writer: int) -> bytes:
        """Ties a proof to one writer at one point of one game."""
        return digest("context", self.table, self.head, writer)

    def for_all(self, phase: Phase) -> "State":
        return replace(self, phase=phase, due=self.writers)

    def in_turn(self, phase: Phase, then: Phase) -> "State":
        """The next writer's step in a phase that each takes alone, or `then` after the last."""
        later = [each for each in self.writers if self.phase != phase or each > self.due[0]]
        return replace(self, phase=phase, due=(later[0],)) if later else self.for_all(then)
