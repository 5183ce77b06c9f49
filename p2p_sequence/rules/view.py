"""What one seat may know when it must move. It is all that a bot is given."""

from collections.abc import Sequence

from msgspec import Struct

from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings


class View(Struct, frozen=True):
    settings: Settings
    seat: int
    hand: tuple[Card, ...]
    chips: Chips
    scores: tuple[int, ...]
    discards: tuple[Card, ...]
    legal: tuple[Move, ...]
    scorers: tuple[int, ...] = ()
    """As in `Game`: the tie-break when the board fills."""
    absent: frozenset[int] = frozenset()

    @property
    def team(self) -> int:
        return self.settings.team(self.seat)

    @staticmethod
    def of(game: Game, hand: Sequence[Card]) -> "View":
        """The mover's view, given the mover's hand."""
        return View(
            settings=game.settings,
            seat=game.mover,
            hand=tuple(hand),
            chips=game.chips,
            scores=game.scores,
            discards=game.discards,
            legal=tuple(game.legal_moves(hand)),
            scorers=game.scorers,
            absent=game.absent,
        )
