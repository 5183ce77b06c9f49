"""Guesses at the hidden cards, made from the view alone.

The other hands are not a fair sample of the unseen cards. Players save jacks, exchange dead cards,
and do not sit on a card that would make a good move. The odds here are rounded from games between
bots.
"""

import random
from collections.abc import Collection, Sequence
from heapq import nlargest
from typing import NamedTuple

from p2p_sequence.bots.lines import LINES, LIVE_WINDOWS
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.windows import progress
from p2p_sequence.rules.board import LAYOUT
from p2p_sequence.rules.cards import FACES, ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import EMPTY, SEQUENCE
from p2p_sequence.rules.view import View

WILDS, REMOVERS = (1.7, 1.1), (1.3, 0.7)
"""How much likelier a jack is to be in a hand: before its team has scored, and after."""
DEAD = 0.2
PASSED_OVER = (1.0, 1.0, 0.85, 0.5, 0.2)
"""How likely a card is to be held, by the progress of the best window that it would join."""
JUST_BUILT = (1.0, 1.0, 0.95, 0.85, 0.6)
"""The same, where the window has grown since the holder last had to choose."""


class Deal(NamedTuple):
    hands: list[list[Card]]
    """By seat. Mine is empty."""
    pile: list[Card]
    """Drawn from the end. The first to be drawn is mine."""


class _Rota:
    """Picks each card as often as its weight says, and more evenly than chance would.

    A search can afford only a few dozen deals, and most of what it asks is whether one card is in
    one hand. So each card earns credit at every deal, and pays for being picked.
    """

    def __init__(self, weights: Sequence[float], size: int, rng: random.Random) -> None:
        self._size, self._rng = size, rng
        total = sum(weights)
        self._earnings = [size * weight / total for weight in weights]
        self._credit = [rng.random() for _ in weights]

    def pick(self, free: Collection[int]) -> list[int]:
        pairs = zip(self._credit, self._earnings, strict=True)
        credit = self._credit = [saved + earned for saved, earned in pairs]
        # Without some noise, the same cards would keep arriving together.
        noise = self._rng.random
        picked = nlargest(self._size, free, key=lambda index: credit[index] + noise() / 3)
        for index in picked:
            credit[index] -= 1
        return picked


class Dealer:
    def __init__(self, position: Position, view: View, rng: random.Random) -> None:
        settings = view.settings
        self._rng, self._settings = rng, settings
        self._discards = list(view.discards)
        self._unseen = [
            card
            for card, left in position.left.items()
            for _ in range(left - view.hand.count(card))
        ]
        self._hands: dict[int, _Rota] = {}
        for seat in range(settings.players):
            if seat != view.seat and seat not in view.absent:
                odds = keeping(position, view, seat)
                weights = [odds[card] for card in self._unseen]
                self._hands[seat] = _Rota(weights, settings.hand_size, rng)
        self._my_draw = _Rota([1.0] * len(self._unseen), 1, rng)

    def deal(self) -> Deal:
        rng, unseen = self._rng, self._unseen
        free = dict(enumerate(unseen))
        hands: list[list[Card]] = [[] for _ in range(self._settings.players)]
        for seat, rota in self._hands.items():
            hands[seat] = [free.pop(index) for index in rota.pick(free)]
        mine = [free.pop(index) for index in self._my_draw.pick(free)]
        pile = list(free.values())
        rng.shuffle(pile)
        if len(pile) < 2 * len(hands):
            pile = rng.sample(self._discards, len(self._discards)) + pile
        if self._settings.draws_first:
            # Each of them will have drawn before playing.
            for hand in hands:
                if hand and pile:
                    hand.append(pile.pop())
        return Deal(hands, pile + mine)


def keeping(position: Position, view: View, seat: int) -> dict[Card, float]:
    """How likely this seat is to hold each card, beside one that is of no special use."""
    settings, cells = view.settings, position.cells
    team, recent = settings.team(seat), view.discards[-((view.seat - seat) % settings.players) :]
    odds = {card: DEAD if view.chips.is_dead(card) else 1.0 for card in FACES}
    for spaces, line in zip(LINES, position.lines[team], strict=True):
        for start, window in (LIVE_WINDOWS[line] or {}).items():
            have, blockers = progress(window, 0) or (0, 0)
            if have < 2 or blockers:
                continue
            five = spaces[start : start + SEQUENCE]
            chips = {LAYOUT[space] for space in five if cells[space] == str(team)} | TWO_EYED
            kept = (PASSED_OVER if chips.isdisjoint(recent) else JUST_BUILT)[have]
            for card in (LAYOUT[space] for space in five if cells[space] == EMPTY):
                odds[card] = min(odds[card], kept)
    # Jacks gather in hands only as other cards are played from them.
    settled = min(1, view.chips.cells.count(str(team)) * settings.teams / settings.players / 4)
    for jacks, hoarding in ((TWO_EYED, WILDS), (ONE_EYED, REMOVERS)):
        odds |= dict.fromkeys(jacks, 1 + settled * (hoarding[view.scores[team] > 0] - 1))
    return odds
