"""The printed board. A space is a number from 0 (`a1`) to 99 (`j10`), row by row."""

from functools import cache
from typing import TypeAlias

from p2p_sequence.rules.cards import FACES, Card

Space: TypeAlias = int

SIZE = 10
COLUMNS = "abcdefghij"
CORNER = "**"

_PRINTED = """
**  2S  3S  4S  5S  6S  7S  8S  9S  **
6C  5C  4C  3C  2C  AH  KH  QH  10H 10S
7C  AS  2D  3D  4D  5D  6D  7D  9H  QS
8C  KS  6C  5C  4C  3C  2C  8D  8H  KS
9C  QS  7C  6H  5H  4H  AH  9D  7H  AS
10C 10S 8C  7H  2H  3H  KH  10D 6H  2D
QC  9S  9C  8H  9H  10H QH  QD  5H  3D
KC  8S  10C QC  KC  AC  AD  KD  4H  4D
AC  7S  6S  5S  4S  3S  2S  2H  3H  5D
**  AD  KD  QD  10D 9D  8D  7D  6D  **
"""

LAYOUT: tuple[str, ...] = tuple(_PRINTED.split())
CORNERS = frozenset(space for space, shown in enumerate(LAYOUT) if shown == CORNER)
SPACES_OF: dict[Card, tuple[Space, ...]] = {
    card: tuple(space for space, shown in enumerate(LAYOUT) if shown == card) for card in FACES
}
NAMES = tuple(f"{column}{row + 1}" for row in range(SIZE) for column in COLUMNS)
SPACE_NAMED = {name: space for space, name in enumerate(NAMES)}

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""Steps in (row, column). Each leads away from a line's top end, or its left end if across."""


@cache
def ray(space: Space, down: int, right: int) -> tuple[Space, ...]:
    """The spaces from beside `space` to the edge of the board."""
    row, column = divmod(space, SIZE)
    spaces = []
    while 0 <= (row := row + down) < SIZE and 0 <= (column := column + right) < SIZE:
        spaces.append(row * SIZE + column)
    return tuple(spaces)
