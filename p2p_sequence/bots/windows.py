"""Windows: five spaces in a line, where a sequence could be made.

A window's worth depends only on how many spaces of each kind it has, as one player sees them. So
a window is kept as one number, with a base-6 digit that counts each kind.
"""

from functools import cache
from typing import TypeAlias

from p2p_sequence.rules.chips import SEQUENCE

Window: TypeAlias = int
Kind: TypeAlias = int
"""What a space is to one player. Never 0, and always under 16."""

CHIP = (1, 2, 3)
"""A chip that can be removed, by side: my team, the team that plays next, the one after."""
LOCKED = (4, 5, 6)
CORNER = 7
GONE, SCARCE, PLENTIFUL = OPEN = (8, 9, 10)
"""An empty space whose card I lack, by how many copies are not yet discarded."""
SAFE, CONTESTED = 11, 12
"""An empty space whose card I hold: with no other copy about, or with one."""

_BASE = SEQUENCE + 1
UNIT: tuple[int, ...] = tuple(_BASE**kind // _BASE for kind in range(CONTESTED + 1))
"""What one space of each kind adds to a window."""


def count(window: Window, kind: Kind) -> int:
    return window // UNIT[kind] % _BASE


@cache
def progress(window: Window, side: int) -> tuple[int, int] | None:
    """How many spaces count for this side, and how many chips are in its way.

    `None` if the window is out of its reach: blocked for good, or more than once.
    """
    others = [other for other in range(len(CHIP)) if other != side]
    blockers = sum(count(window, CHIP[other]) for other in others)
    if blockers > 1 or any(count(window, LOCKED[other]) for other in others):
        return None
    return sum(count(window, kind) for kind in (CHIP[side], LOCKED[side], CORNER)), blockers


@cache
def is_full(window: Window) -> bool:
    return any(progress(window, side) == (SEQUENCE, 0) for side in range(len(CHIP)))
