"""A card's two spaces, and what they add to their lines.

They change together: holding or discarding the card changes what both are worth. So the state of
a pair is one number, and the lines' changes between any two states are worked out only once.
"""

from collections import Counter
from typing import NamedTuple, TypeAlias

from p2p_sequence.bots.lines import LINES, THROUGH
from p2p_sequence.bots.memo import Memo
from p2p_sequence.bots.windows import CHIP, CONTESTED, OPEN, SAFE, Kind
from p2p_sequence.rules.board import LAYOUT, SPACES_OF, Space
from p2p_sequence.rules.cards import DECK, FACES, JACKS, Card
from p2p_sequence.rules.chips import SEQUENCE

Pair: TypeAlias = int
Changes: TypeAlias = tuple[tuple[int, int], ...]
"""Line numbers, each with what to add to that line."""

COPIES = len(DECK) // len(FACES)

# The fields of a pair: copies that I hold, copies not discarded, the chip (or 0) on each space,
# and the card.
HELD, LEFT, _FIRST, _SECOND, _CARD = 1, 1 << 2, 1 << 4, 1 << 7, 1 << 10

FRESH: dict[Card, Pair] = {
    card: number * _CARD + COPIES * LEFT for number, card in enumerate(FACES) if card not in JACKS
}
FIELD: dict[Space, int] = {
    space: field
    for card in FRESH
    for space, field in zip(SPACES_OF[card], (_FIRST, _SECOND), strict=True)
}
"""The place value of each space's chip in its pair."""


class Choices(NamedTuple):
    holding: Changes
    """From the public lines to those of someone who holds the card."""
    plays: tuple[tuple[Space, Changes], ...]
    """From there to each placement of it."""


def chip_on(pair: Pair, space: Space) -> Kind:
    return pair // FIELD[space] % (_SECOND // _FIRST)


def marks(pair: Pair) -> Counter[int]:
    """What the two spaces add to each of their lines."""
    held, left = pair % LEFT, pair % _FIRST // LEFT
    spaces = SPACES_OF[FACES[pair // _CARD]]
    added: Counter[int] = Counter()
    for space in spaces:
        for number, place in THROUGH[space].items():
            vacant = CONTESTED if left > held else SAFE
            if not held or (held == 1 and _follows_twin(pair, space, number)):
                vacant = OPEN[left]
            added[number] += (chip_on(pair, space) or vacant) * place
    return added


def _follows_twin(pair: Pair, space: Space, number: int) -> bool:
    """One card cannot fill two spaces of a window, so only the first of them counts as held."""
    first, line = SPACES_OF[LAYOUT[space]][0], LINES[number]
    if first == space or first not in line or chip_on(pair, first):
        return False
    return abs(line.index(first) - line.index(space)) < SEQUENCE


def _changes(step: tuple[Pair, Pair]) -> Changes:
    before, after = map(_MARKS.__getitem__, step)
    return tuple((n, after[n] - before[n]) for n in after if after[n] != before[n])


def _choices(pair: Pair) -> Choices:
    played = pair - HELD - LEFT * bool(pair % _FIRST // LEFT)
    plays = tuple(
        (space, _changes((pair, played + CHIP[0] * FIELD[space])))
        for space in SPACES_OF[FACES[pair // _CARD]]
        if not chip_on(pair, space)
    )
    return Choices(_changes((pair - pair % LEFT, pair)), plays)


_MARKS = Memo(marks)
CHANGES = Memo(_changes)
"""By the states before and after."""
CHOICES = Memo(_choices)
