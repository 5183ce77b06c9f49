"""Guesses at the hidden cards, made from the view alone.

The other hands are not a fair sample of the unseen cards. Players save jacks, and they do not sit
on a card that would make a good move.
"""

import random
from typing import NamedTuple

from p2p_sequence.bots.lines import LINES, LIVE_WINDOWS
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.windows import progress
from p2p_sequence.rules.board import LAYOUT
from p2p_sequence.rules.cards import JACKS, Card
from p2p_sequence.rules.chips import EMPTY, SEQUENCE
from p2p_sequence.rules.view import View

HOARDING = 0.8
"""How much likelier a jack is to be in a hand, for each handful of cards that has been played."""
RELUCTANCE = (1.0, 1.0, 0.7, 0.3, 0.15)
"""How likely a card is to be held still, by the progress of the best window that it would join."""


class Deal(NamedTuple):
    hands: list[list[Card]]
    """By seat. Mine is empty."""
    pile: list[Card]


class Dealer:
    def __init__(self, position: Position, view: View, rng: random.Random) -> None:
        settings = view.settings
        self._rng = rng
        self._discards = list(view.discards)
        self._unseen = [
            card
            for card, left in position.left.items()
            for _ in range(left - view.hand.count(card))
        ]
        self._sizes = [
            0 if seat == view.seat or seat in view.absent else settings.hand_size
            for seat in range(settings.players)
        ]
        self._draws_first = settings.draws_first
        handfuls = len(view.discards) / (settings.players * settings.hand_size)
        self._most = 1 + HOARDING * handfuls
        self._weights = [
            _keeping(position, team) | dict.fromkeys(JACKS, self._most)
            for team in range(settings.teams)
        ]

    def deal(self) -> Deal:
        rng, pile = self._rng, self._unseen[:]
        hands: list[list[Card]] = []
        for seat, size in enumerate(self._sizes):
            weights, hand = self._weights[seat % len(self._weights)], list[Card]()
            while len(hand) < size and pile:
                index = int(rng.random() * len(pile))
                if rng.random() * self._most < weights.get(pile[index], 1.0):
                    hand.append(pile.pop(index))
            hands.append(hand)
        rng.shuffle(pile)
        if len(pile) < 2 * len(hands):
            pile = rng.sample(self._discards, len(self._discards)) + pile
        if self._draws_first:
            # Each of them will have drawn before playing.
            for hand in hands:
                if hand and pile:
                    hand.append(pile.pop())
        return Deal(hands, pile)


def _keeping(position: Position, team: int) -> dict[Card, float]:
    weights: dict[Card, float] = {}
    for spaces, line in zip(LINES, position.lines[team], strict=True):
        for start, window in (LIVE_WINDOWS[line] or {}).items():
            have, blockers = progress(window, 0) or (0, 0)
            if have > 1 and not blockers:
                for space in spaces[start : start + SEQUENCE]:
                    if position.cells[space] == EMPTY:
                        card = LAYOUT[space]
                        weights[card] = min(weights.get(card, 1.0), RELUCTANCE[have])
    return weights
