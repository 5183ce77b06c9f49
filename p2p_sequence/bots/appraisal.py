"""The odds after each move that a hand allows, without looking further. This is the hot loop."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import TypeAlias

from p2p_sequence.bots.lines import LINES, LIVE_WINDOWS, Line
from p2p_sequence.bots.memo import Memo
from p2p_sequence.bots.model import SCORES, OddsModel, log_odds
from p2p_sequence.bots.pairs import CHANGES, CHOICES, FIELD, Changes, Pair, chip_on
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.windows import CHIP, Window, progress
from p2p_sequence.rules.board import LAYOUT, Space
from p2p_sequence.rules.cards import ONE_EYED, TWO_EYED, Card
from p2p_sequence.rules.chips import SEQUENCE
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

Option: TypeAlias = tuple[float, Card, Space]
"""A move, led by the mover's log-odds of winning once it is made."""
Candidates: TypeAlias = list[tuple[Card, Space, Changes]]


def rank(model: OddsModel, position: Position, view: View) -> list[tuple[float, Move]]:
    """The legal moves that touch the board, best first, with their log-odds.

    Of two jacks that do the same, only one is listed.
    """
    legal = {(move.card, move.space): move for move in view.legal}
    found = sorted(options(model, position, view.team, view.hand, thorough=True), reverse=True)
    return [(odds, legal[card, space]) for odds, card, space in found if (card, space) in legal]


def evaluate(model: OddsModel, position: Position, team: int, hand: Sequence[Card]) -> float:
    """The log-odds of a player who has just moved and is left with this hand."""
    if not position.empty:
        return 0.0 if position.leader is None else inf if position.leader == team else -inf
    values, terms = model.at[position.standing(team, hand)]
    return log_odds(sum(map(values.__getitem__, position.seen_by(team, hand)), 0j), terms)


def options(
    model: OddsModel, position: Position, team: int, hand: Sequence[Card], thorough: bool = False
) -> list[Option]:
    """Unless `thorough`, jacks are tried only where a sequence is one chip away."""
    held, lines = position.held_pairs(team, hand), position.lines[team][:]
    plain: Candidates = []
    for card, pair in held.items():
        holding, plays = CHOICES[pair]
        for number, change in holding:
            lines[number] += change
        for space, changes in plays:
            plain.append((card, space, changes))
    standing = position.standing(team, hand)
    groups = [(standing, plain)]
    needs, wilds, removers = standing[:3]
    if wilds or removers:
        spaces = FIELD if thorough or not plain else _urgent_spaces(position.lines[team])
        if wilds and spaces:
            wild = _jack_moves(position, team, held, min(TWO_EYED.intersection(hand)), spaces)
            groups.append(((needs, wilds - 1, removers, *standing[3:]), wild))
        if removers and spaces:
            remove = _jack_moves(position, team, held, min(ONE_EYED.intersection(hand)), spaces)
            groups.append(((needs, wilds, removers - 1, *standing[3:]), remove))
    # A move that scores or fills the board changes more than its own lines.
    ordinary = SCORES / 2 if position.empty > 1 else -inf
    found = []
    for standing, candidates in groups:
        if not candidates:
            continue
        values, terms = model.at[standing]
        worths = [*map(values.__getitem__, lines)]
        now = sum(worths, 0j)
        for card, space, changes in candidates:
            after = now
            for number, change in changes:
                after += values[lines[number] + change] - worths[number]
            if after.real < ordinary:
                found.append((log_odds(after, terms), card, space))
            elif after.real > SCORES / 2 and needs[0] == 1:
                found.append((inf, card, space))
            else:
                found.append((odds_after(model, position, team, hand, card, space), card, space))
    return found


def _jack_moves(
    position: Position, team: int, held: dict[Card, Pair], jack: Card, spaces: Iterable[Space]
) -> Candidates:
    moves = _REMOVALS if jack in ONE_EYED else _PLACEMENTS
    pairs = position.pairs[team] | held
    return [
        (jack, space, changes)
        for space in spaces
        if (changes := moves[pairs[LAYOUT[space]], space])
    ]


def _placement(key: tuple[Pair, Space]) -> Changes:
    pair, space = key
    return () if chip_on(pair, space) else CHANGES[pair, pair + CHIP[0] * FIELD[space]]


def _removal(key: tuple[Pair, Space]) -> Changes:
    pair, space = key
    chip = chip_on(pair, space)
    return CHANGES[pair, pair - chip * FIELD[space]] if chip in CHIP[1:] else ()


def _urgent_places(line: Line) -> set[int]:
    return {
        place
        for start, window in (LIVE_WINDOWS[line] or {}).items()
        if _URGENT[window]
        for place in range(start, start + SEQUENCE)
    }


def _is_urgent(window: Window) -> bool:
    mine, *theirs = (progress(window, side) for side in range(len(CHIP)))
    return mine in ((4, 0), (4, 1)) or (4, 0) in theirs


_PLACEMENTS, _REMOVALS = Memo(_placement), Memo(_removal)
_URGENT = Memo(_is_urgent)
_URGENT_PLACES = Memo[Line, tuple[int, ...]](lambda line: tuple(_urgent_places(line)))


def _urgent_spaces(lines: list[Line]) -> set[Space]:
    places = map(_URGENT_PLACES.__getitem__, lines)
    found = {
        spaces[at] for spaces, urgent in zip(LINES, places, strict=True) if urgent for at in urgent
    }
    return found & FIELD.keys()


def odds_after(
    model: OddsModel, position: Position, team: int, hand: Sequence[Card], card: Card, space: Space
) -> float:
    """The log-odds after one move, found the slow way: by making it."""
    after, rest = position.copy(), list(hand)
    rest.remove(card)
    return inf if after.play(team, card, space) else evaluate(model, after, team, rest)
