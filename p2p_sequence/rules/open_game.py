"""The bare engine with a trusted dealer who sees every card, for arenas and tests."""

from collections.abc import Callable, Iterable

from p2p_sequence.rules.cards import DECK, Card
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View


class OpenGame:
    """Deals and reshuffles by itself, so that it always rests at a move or at the end."""

    def __init__(
        self, settings: Settings, dealer: int, shuffle: Callable[[list[Card]], None]
    ) -> None:
        self.game = Game.start(settings, dealer)
        self.hands: list[list[Card]] = [[] for _ in range(settings.players)]
        self.pile = list(DECK)
        self._shuffle = shuffle
        shuffle(self.pile)
        self._deal()

    @property
    def view(self) -> View:
        return View.of(self.game, self.hands[self.game.mover])

    def play(self, move: Move) -> None:
        hand = self.hands[self.game.mover]
        self.game = self.game.play(move, hand)
        hand.remove(move.card)
        self._deal()

    def leave(self, seats: Iterable[int]) -> None:
        self.game = self.game.without(seats)
        for seat in sorted(self.game.absent):
            self.pile += self.hands[seat]
            self.hands[seat] = []
        self._shuffle(self.pile)
        self._deal()

    def _deal(self) -> None:
        while self.game.owed:
            if self.game.needs == "reshuffle":
                self.pile = list(self.game.discards)
                self._shuffle(self.pile)
                self.game = self.game.reshuffled()
            for seat in self.game.draws:
                self.hands[seat].append(self.pile.pop())
            self.game = self.game.drawn()
