"""The 192 windows: every five spaces in a line, where a sequence could be made."""

from p2p_sequence.rules.board import DIRECTIONS, LAYOUT, Space, ray
from p2p_sequence.rules.chips import SEQUENCE

WINDOWS: tuple[tuple[Space, ...], ...] = tuple(
    (space, *rest[: SEQUENCE - 1])
    for direction in DIRECTIONS
    for space in range(len(LAYOUT))
    if len(rest := ray(space, *direction)) >= SEQUENCE - 1
)
THROUGH: tuple[tuple[int, ...], ...] = tuple(
    tuple(number for number, window in enumerate(WINDOWS) if space in window)
    for space in range(len(LAYOUT))
)
"""For each space, the numbers of the windows that hold it."""
