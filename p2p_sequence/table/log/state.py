"""All that a valid chain of steps establishes. It holds no secret."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from p2p_sequence.crypto.elgamal import Ciphertext
from p2p_sequence.crypto.group import IDENTITY, Point
from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.shuffle import Statement
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.game import Game
from p2p_sequence.table.causes import FoulCode, Offence
from p2p_sequence.table.events import Moved
from p2p_sequence.table.log.deck import Sealed
from p2p_sequence.wire.bodies import Position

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
    """One seat's shuffle, awaiting its proof."""

    parent: bytes
    statement: Statement


@dataclass(frozen=True, slots=True)
class State:
    table: bytes
    game: Game
    step: int
    head: bytes
    """The hash of the last complete step, or the table's id before the first."""
    phase: Phase
    due: tuple[int, ...]
    """The seats that must write in this step."""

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
    discards: tuple[int, ...] = ()
    opened: Mapping[Position, int] = field(default_factory=dict)
    """The cards that the last step showed to everyone."""
    last_move: Moved | None = None

    @property
    def seats(self) -> tuple[int, ...]:
        return self.game.seats

    def hand(self, seat: int) -> tuple[Sealed, ...]:
        return self.hands.get(seat, ())

    def context(self, seat: int) -> bytes:
        """Ties a proof to one seat at one point of one game."""
        return digest("context", self.table, self.head, seat)

    def for_all(self, phase: Phase) -> "State":
        return replace(self, phase=phase, due=self.seats)

    def in_turn(self, phase: Phase, then: Phase) -> "State":
        """The next seat's step in a phase that each takes alone, or `then` after the last."""
        later = [seat for seat in self.seats if self.phase != phase or seat > self.due[0]]
        return replace(self, phase=phase, due=(later[0],)) if later else self.for_all(then)
