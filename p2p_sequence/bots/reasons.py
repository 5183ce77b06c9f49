"""Says in a few words what a move is for."""

from collections.abc import Iterator
from typing import NamedTuple

from p2p_sequence.bots.lines import LINES, LIVE_WINDOWS, THROUGH, Line
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.windows import CONTESTED, SAFE, count, progress
from p2p_sequence.rules.board import COLUMNS, NAMES, SIZE, Space
from p2p_sequence.rules.cards import ONE_EYED
from p2p_sequence.rules.chips import EMPTY, SEQUENCE
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

_NUMBERS = {2: "two", 3: "three", 4: "four"}


class _Prospect(NamedTuple):
    """A window through the move's space that a side could still complete."""

    have: int
    held: int
    line: int
    start: int


def reason(view: View, move: Move) -> str:
    if move.kind == "dead":
        return "swaps a dead card for a new one"
    if move.space is None:
        return "no card can be played"
    space, before = move.space, Position(view)
    rest = list(view.hand)
    rest.remove(move.card)
    after = before.copy()
    if after.play(view.team, move.card, space):
        return "wins the game"
    if after.scores != before.scores:
        return "completes a sequence"
    if not after.empty and after.leader == view.team:
        return "fills the board while you lead"
    rivals = range(1, view.settings.teams)
    lines = before.lines[view.team]
    theirs = max((p for side in rivals for p in _prospects(lines, space, side)), default=None)
    own = list(_prospects(after.seen_by(view.team, rest), space, 0))
    mine = max(own, key=lambda p: p.have + p.held / 2, default=None)
    if move.card in ONE_EYED:
        return _removal(theirs, mine, space)
    if len(_scoring_spaces(after, own)) > 1:
        return "threatens a sequence in two places"
    if theirs and theirs.have >= max(2, mine.have if mine else 0):
        return f"blocks their {_NUMBERS[theirs.have]} {_where(theirs)}"
    if not mine:
        return "uses up a card that you can spare"
    if mine.have + mine.held == SEQUENCE:
        return f"you hold the rest of a sequence {_where(mine)}"
    if mine.have > 1:
        return f"makes {_NUMBERS[mine.have]} {_where(mine)}"
    return f"starts a line {_where(mine)}" + (" that suits your hand" if mine.held else "")


def _removal(theirs: _Prospect | None, mine: _Prospect | None, space: Space) -> str:
    if theirs and theirs.have >= max(2, mine.have if mine else 0):
        return f"breaks their {_NUMBERS[theirs.have]} {_where(theirs)}"
    if mine and mine.have > 1:
        return f"reopens your {_NUMBERS[mine.have]} {_where(mine)}"
    return f"frees {NAMES[space]}"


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


def _where(prospect: _Prospect) -> str:
    first, *_, last = LINES[prospect.line][prospect.start : prospect.start + SEQUENCE]
    if first // SIZE == last // SIZE:
        return f"on row {first // SIZE + 1}"
    if first % SIZE == last % SIZE:
        return f"in column {COLUMNS[first % SIZE]}"
    return f"on the diagonal {NAMES[first]}-{NAMES[last]}"
