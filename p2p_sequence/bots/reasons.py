"""What a move is for."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from p2p_sequence.bots.lines import LINES, LIVE_WINDOWS, THROUGH, Line
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.windows import CONTESTED, SAFE, count, progress
from p2p_sequence.rules.board import Space
from p2p_sequence.rules.cards import ONE_EYED
from p2p_sequence.rules.chips import EMPTY, SEQUENCE
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

Purpose: TypeAlias = Literal[
    "exchange",
    "no move",
    "win",
    "score",
    "fill",
    "double threat",
    "block",
    "spare",
    "hold the rest",
    "extend",
    "start",
    "start with cards",
    "break",
    "reopen",
    "free",
]


class Reason(NamedTuple):
    purpose: Purpose
    chips: int = 0
    """How many chips the five spaces hold for the side that the move is about."""
    spaces: tuple[Space, ...] = ()
    """Those five spaces; or the one that a jack frees."""


class _Prospect(NamedTuple):
    """A window through the move's space that a side could still complete."""

    have: int
    held: int
    line: int
    start: int


def reason(view: View, move: Move) -> Reason:
    if move.kind == "dead":
        return Reason("exchange")
    if move.space is None:
        return Reason("no move")
    space, before = move.space, Position(view)
    rest = list(view.hand)
    rest.remove(move.card)
    after = before.copy()
    if after.play(view.team, move.card, space):
        return Reason("win")
    if after.scores != before.scores:
        return Reason("score")
    if not after.empty and after.leader == view.team:
        return Reason("fill")
    rivals = range(1, view.settings.teams)
    lines = before.lines[view.team]
    theirs = max((p for side in rivals for p in _prospects(lines, space, side)), default=None)
    own = list(_prospects(after.seen_by(view.team, rest), space, 0))
    mine = max(own, key=lambda p: p.have + p.held / 2, default=None)
    if move.card in ONE_EYED:
        return _removal(theirs, mine, space)
    if len(_scoring_spaces(after, own)) > 1:
        return Reason("double threat")
    if theirs and theirs.have >= max(2, mine.have if mine else 0):
        return _about("block", theirs)
    if not mine:
        return Reason("spare")
    if mine.have + mine.held == SEQUENCE:
        return _about("hold the rest", mine)
    if mine.have > 1:
        return _about("extend", mine)
    return _about("start with cards" if mine.held else "start", mine)


def _removal(theirs: _Prospect | None, mine: _Prospect | None, space: Space) -> Reason:
    if theirs and theirs.have >= max(2, mine.have if mine else 0):
        return _about("break", theirs)
    if mine and mine.have > 1:
        return _about("reopen", mine)
    return Reason("free", spaces=(space,))


def _prospects(lines: list[Line], space: Space, side: int) -> Iterator[_Prospect]:
    for number in THROUGH[space]:
        place = LINES[number].index(space)
        for start, window in (LIVE_WINDOWS[lines[number]] or {}).items():
            reach = progress(window, side)
            if reach and not reach[1] and start <= place < start + SEQUENCE:
                held = 0 if side else count(window, SAFE) + count(window, CONTESTED)
                yield _Prospect(reach[0], held, number, start)


def _scoring_spaces(position: Position, prospects: list[_Prospect]) -> set[Space]:
    return {
        space
        for have, _, number, start in prospects
        if have == SEQUENCE - 1
        for space in LINES[number][start : start + SEQUENCE]
        if position.cells[space] == EMPTY
    }


def _about(purpose: Purpose, prospect: _Prospect) -> Reason:
    five = LINES[prospect.line][prospect.start : prospect.start + SEQUENCE]
    return Reason(purpose, prospect.have, tuple(five))
