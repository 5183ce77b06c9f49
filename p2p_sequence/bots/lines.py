"""The 42 rows, columns and diagonals that are long enough for a sequence.

A line, as one player sees it, is one number with four bits for the kind of each space. Changing a
space is then an addition to each of its lines, and valuing a line is one look-up.
"""

from itertools import groupby
from typing import TypeAlias

from p2p_sequence.bots.memo import Memo
from p2p_sequence.bots.windows import CHIP, CORNER, LOCKED, UNIT, Kind, Window, is_full
from p2p_sequence.rules.board import DIRECTIONS, LAYOUT, Space, ray
from p2p_sequence.rules.chips import DOUBLE_SEQUENCE, SEQUENCE, worth

Line: TypeAlias = int

_BITS = 4
_ONE_SPACE = (1 << _BITS) - 1
FIVE_SPACES = (1 << _BITS * SEQUENCE) - 1

LINES: tuple[tuple[Space, ...], ...] = tuple(
    (space, *rest)
    for down, right in DIRECTIONS
    for space in range(len(LAYOUT))
    if not ray(space, -down, -right) and len(rest := ray(space, down, right)) >= SEQUENCE - 1
)
THROUGH: tuple[dict[int, int], ...] = tuple(
    {n: 1 << _BITS * line.index(space) for n, line in enumerate(LINES) if space in line}
    for space in range(len(LAYOUT))
)
"""For each space: the numbers of its lines, each with the space's place value in that line."""


def kinds_in(line: Line) -> list[Kind]:
    return [line >> shift & _ONE_SPACE for shift in range(0, line.bit_length(), _BITS)]


def _window(spaces: int) -> Window:
    kinds = kinds_in(spaces)
    return sum(map(UNIT.__getitem__, kinds)) if len(kinds) == SEQUENCE else 0


WINDOW = Memo(_window, 100_000)
"""The window made by five spaces of a line, or 0 if they run past its end."""


def _live_windows(line: Line) -> dict[int, Window] | None:
    shifts = range(0, line.bit_length() - _BITS * (SEQUENCE - 1), _BITS)
    windows = {shift // _BITS: WINDOW[line >> shift & FIVE_SPACES] for shift in shifts}
    if not any(map(is_full, windows.values())):
        return windows
    kinds = kinds_in(line)
    for side in range(len(CHIP)):
        for run in _runs(kinds, {CHIP[side], LOCKED[side], CORNER}):
            if not worth(len(run)):
                continue
            locks = _runs([kinds[place] for place in run], {LOCKED[side], CORNER})
            if side == 0 and worth(max(map(len, locks), default=0)) < worth(len(run)):
                return None
            windows = {at: window for at, window in windows.items() if _adds_to(run, at)}
    return windows


def _runs(kinds: list[Kind], wanted: set[Kind]) -> list[list[int]]:
    groups = groupby(range(len(kinds)), lambda place: kinds[place] in wanted)
    return [list(places) for matches, places in groups if matches]


def _adds_to(run: list[int], start: int) -> bool:
    return len(run) < DOUBLE_SEQUENCE <= len({*run, *range(start, start + SEQUENCE)})


LIVE_WINDOWS = Memo(_live_windows, 50_000)
"""A line's windows by their first place, less those that would only lengthen a sequence.

`None` if I have a run here that is not yet locked: the last chip scored, so ask the rules.
"""
