"""Known cards for a real table, with none of the cost of hiding them.

Every computer in the process agrees to leave the deck as it lies and to take each shuffle on trust.
All else is as ever: keys, shares, signatures, the referee and the journal.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from msgspec.structs import replace

from p2p_sequence.crypto import shuffle
from p2p_sequence.rules.board import SPACE_NAMED
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.cut import Cut
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View
from p2p_sequence.table.log import dealing
from tests.table.memo import shared_verifications
from tests.table.seating import greedy


class Deal(NamedTuple):
    """Any card that is not named here comes from a deck that `seed` has shuffled."""

    hands: Mapping[int, Sequence[str]] = {}
    """By seat, the first cards that it is dealt. Under house rules the first mover has one more."""
    pile: Sequence[str] = ()
    """The cards that are drawn next, by whoever draws."""
    chips: Sequence[str] = ()
    """By team, the spaces on which it starts with a chip, such as "b1 c1"."""
    dealer: int = -1
    """The last seat by default, so that seat 0 moves first."""
    seed: int = 1

    def start(self, settings: Settings) -> Game:
        game = Game.start(settings, self.dealer % settings.players)
        for team, spaces in enumerate(self.chips):
            for name in spaces.split():
                game = replace(game, chips=game.chips.place(SPACE_NAMED[name], team)[0])
        return game

    def order(self, game: Game) -> list[int]:
        """The cards' numbers, from the top of the deck."""
        named = dict(enumerate(self.pile, start=len(game.owed)))
        for seat, cards in self.hands.items():
            places = (place for place, to in enumerate(game.owed) if to == seat)
            named.update(zip(places, cards, strict=False))
        rest = list(range(len(DECK)))
        Random(self.seed).shuffle(rest)
        rest.reverse()
        stacked = {}
        for place, card in named.items():
            copies = [number for number in rest if DECK[number] == card]
            assert copies, f"the deal names {card} more often than the deck holds it"
            stacked[place] = copies[-1]
            rest.remove(copies[-1])
        return [stacked[n] if n in stacked else rest.pop(0) for n in range(len(DECK))]


class Dealer:
    def __init__(self) -> None:
        self.deal = Deal()
        """For every game that begins from now on."""
        self._dealt: dict[bytes, Deal] = {}
        self._begin_shuffle = dealing.begin_shuffle

    def in_place(self) -> ExitStack:
        stack = ExitStack()
        for stand_in in (
            patch.object(dealing, "begin_shuffle", self._stack_the_deck),
            patch.object(shuffle, "shuffle", lambda key, deck, witness: tuple(deck)),
            patch.object(shuffle, "prove", lambda *_: shuffle.Proof(b"", b"", b"")),
            patch.object(shuffle, "verify", lambda *_: True),
            shared_verifications({}),
        ):
            stack.enter_context(stand_in)
        return stack

    def _stack_the_deck(self, state, cards):
        if state.purpose != "deal" or state.game.absent:
            return self._begin_shuffle(state, cards)
        # A game that is resumed or replayed must be dealt as it was at first.
        deal = self._dealt.setdefault(state.table, self.deal)
        game = deal.start(state.game.settings)
        cards = tuple((seat, "2C" if seat == game.dealer else "KH") for seat in game.seats)
        state = replace(state, game=game, cut=Cut(game.dealer, (cards,)))
        return self._begin_shuffle(state, deal.order(game))


def usual_move(view: View) -> Move:
    """One that makes for a short game. It does not depend on the order of the hand."""
    return greedy(replace(view, legal=tuple(sorted(view.legal, key=str))), Random(0))


def usual_moves(seat: int | None = None, players: int = 2, seed: int = 1) -> list[str]:
    """This seat's moves, or everyone's, when all make their usual move after `Deal(seed=seed)`."""
    table, moves = OpenGame(Settings.choose(players), players - 1, Random(seed).shuffle), []
    while not table.game.result:
        move = usual_move(table.view)
        if seat in (None, table.game.mover):
            moves.append(str(move))
        table.play(move)
    return moves
