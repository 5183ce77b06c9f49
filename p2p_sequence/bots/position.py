"""The public position as lines, cheap to copy and to move in.

It only predicts. Which moves are legal, what scores and what locks are the engine's to say.
"""

from collections.abc import Sequence

from p2p_sequence.bots.features import Standing
from p2p_sequence.bots.lines import LINES, LIVE_WINDOWS, THROUGH, Line
from p2p_sequence.bots.pairs import (
    CHANGES,
    CHOICES,
    COPIES,
    FIELD,
    FRESH,
    HELD,
    LEFT,
    Pair,
    chip_on,
    marks,
)
from p2p_sequence.bots.windows import CHIP, CORNER, LOCKED
from p2p_sequence.rules.board import CORNERS, LAYOUT, Space
from p2p_sequence.rules.cards import FACES, ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import EMPTY, Chips
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View


def _empty_board() -> list[Line]:
    lines = [0] * len(LINES)
    for pair in FRESH.values():
        for number, mark in marks(pair).items():
            lines[number] += mark
    for corner in CORNERS:
        for number, place in THROUGH[corner].items():
            lines[number] += CORNER * place
    return lines


_EMPTY_BOARD = _empty_board()


class Position:
    """`pairs` and `lines` have an entry for each team: the board as it looks with no cards held."""

    __slots__ = (
        "cells",
        "empty",
        "leader",
        "left",
        "lines",
        "locked",
        "pairs",
        "scorers",
        "scores",
        "settings",
        "sides",
    )

    def __init__(self, source: View | Game) -> None:
        self.settings: Settings = source.settings
        teams = range(self.settings.teams)
        self.cells = list(source.chips.cells)
        self.locked = source.chips.locked
        self.empty = self.cells.count(EMPTY)
        self.left = dict.fromkeys(FACES, COPIES)
        """How many copies of each card are not in the discards."""
        self.pairs = [FRESH.copy() for _ in teams]
        self.lines = [_EMPTY_BOARD[:] for _ in teams]
        for card in source.discards:
            self._discard(card)
        for space in FIELD:
            if self.cells[space] != EMPTY:
                self._refresh(space)
        # A `turn` event need not say who scored first.
        unranked = (team for team in teams if source.scores[team] and team not in source.scorers)
        self._set_scores(source.scores, (*source.scorers, *unranked))

    def copy(self) -> "Position":
        twin = object.__new__(Position)
        twin.settings, twin.locked, twin.empty = self.settings, self.locked, self.empty
        twin.scores, twin.scorers = self.scores, self.scorers
        twin.leader, twin.sides = self.leader, self.sides
        twin.cells, twin.left = self.cells[:], self.left.copy()
        twin.pairs = [*map(dict.copy, self.pairs)]
        twin.lines = [*map(list.copy, self.lines)]
        return twin

    def play(self, team: int, card: Card, space: Space | None) -> bool:
        """Discard the card, with its effect on `space` if it has one. True if that wins."""
        self._discard(card)
        if space is None:
            return False
        removes = card in ONE_EYED
        self.cells[space] = EMPTY if removes else str(team)
        self.empty += 1 if removes else -1
        self._refresh(space)
        if not removes:
            lines = self.lines[team]
            for number in THROUGH[space]:
                if LIVE_WINDOWS[lines[number]] is None:
                    return self._score(team, space)
        return False

    def seen_by(self, team: int, hand: Sequence[Card]) -> list[Line]:
        """The lines for a player who holds this hand."""
        lines = self.lines[team][:]
        for pair in self.held_pairs(team, hand).values():
            for number, change in CHOICES[pair].holding:
                lines[number] += change
        return lines

    def held_pairs(self, team: int, hand: Sequence[Card]) -> dict[Card, Pair]:
        pairs = self.pairs[team]
        held = {card: pairs[card] + HELD for card in hand if card in pairs}
        if len(set(hand)) < len(hand):
            for card in held:
                held[card] += HELD * (hand.count(card) > 1)
        return held

    def standing(self, team: int, hand: Sequence[Card]) -> Standing:
        wilds = removers = wilds_left = removers_left = 0
        for jack in TWO_EYED:
            wilds += hand.count(jack)
            wilds_left += self.left[jack]
        for jack in ONE_EYED:
            removers += hand.count(jack)
            removers_left += self.left[jack]
        needs, leader = self.sides[team]
        fill = (len(FIELD) - self.empty) // 4
        return needs, wilds, removers, wilds_left - wilds, removers_left - removers, leader, fill

    def _discard(self, card: Card) -> None:
        if self.left[card]:
            self.left[card] -= 1
            if card in FRESH:
                for team in range(len(self.pairs)):
                    self._step(team, card, -LEFT)

    def _refresh(self, space: Space) -> None:
        """Bring the pairs and lines up to date with `cells` and `locked`."""
        card, cell, teams = LAYOUT[space], self.cells[space], len(self.pairs)
        kinds = LOCKED if space in self.locked else CHIP
        for team, pairs in enumerate(self.pairs):
            chip = 0 if cell == EMPTY else kinds[(int(cell) - team) % teams]
            self._step(team, card, (chip - chip_on(pairs[card], space)) * FIELD[space])

    def _step(self, team: int, card: Card, step: int) -> None:
        lines, before = self.lines[team], self.pairs[team][card]
        self.pairs[team][card] = before + step
        for number, change in CHANGES[before, before + step]:
            lines[number] += change

    def _score(self, team: int, space: Space) -> bool:
        before = Chips("".join(self.cells), self.locked).remove(space)
        chips, gained = before.place(space, team)
        if not gained:
            return False
        scores = tuple(score + gained * (n == team) for n, score in enumerate(self.scores))
        if scores[team] >= self.settings.target:
            return True
        self.locked = chips.locked
        for other in chips.locked - before.locked:
            self._refresh(other)
        self._set_scores(scores, (*(n for n in self.scorers if n != team), team))
        return False

    def _set_scores(self, scores: tuple[int, ...], scorers: tuple[int, ...]) -> None:
        self.scores, self.scorers = scores, scorers
        teams, target = self.settings.teams, self.settings.target
        self.leader = leader = Game(self.settings, 0, 0, scores, (), scorers=scorers).leader
        self.sides = [
            (
                tuple(max(target - scores[(team + side) % teams], 1) for side in range(teams)),
                None if leader is None else (leader - team) % teams,
            )
            for team in range(teams)
        ]
        """For each team: what every side needs, and which side leads, counting from itself."""
