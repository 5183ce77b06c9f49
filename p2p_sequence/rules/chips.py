"""The chips on the board: runs, scores and locks."""

from itertools import takewhile

from msgspec import Struct

from p2p_sequence.rules.board import CORNERS, DIRECTIONS, SIZE, SPACES_OF, Space, ray
from p2p_sequence.rules.cards import JACKS, Card

EMPTY = "."
FREE = "*"
SEQUENCE = 5
DOUBLE_SEQUENCE = 9


def worth(length: int) -> int:
    """How many sequences a run of this length counts for."""
    return (length >= SEQUENCE) + (length >= DOUBLE_SEQUENCE)


class Chips(Struct, frozen=True):
    cells: str = "".join(FREE if space in CORNERS else EMPTY for space in range(SIZE * SIZE))
    """One character a space: `.` empty, `*` corner, or a team's digit."""
    locked: frozenset[Space] = frozenset()

    def owner(self, space: Space) -> int | None:
        cell = self.cells[space]
        return None if cell in (EMPTY, FREE) else int(cell)

    def is_empty(self, space: Space) -> bool:
        return self.cells[space] == EMPTY

    def is_dead(self, card: Card) -> bool:
        return card not in JACKS and not any(map(self.is_empty, SPACES_OF[card]))

    @property
    def full(self) -> bool:
        return EMPTY not in self.cells

    @property
    def rows(self) -> list[str]:
        return [self.cells[start : start + SIZE] for start in range(0, SIZE * SIZE, SIZE)]

    def place(self, space: Space, team: int) -> tuple["Chips", int]:
        """The board with one more chip, and the number of sequences that it gains."""
        locked = set(self.locked)
        gained = 0
        for down, right in DIRECTIONS:
            before = self._run(space, team, -down, -right)[::-1]
            after = self._run(space, team, down, right)
            run = [*before, space, *after]
            gain = worth(len(run)) - worth(len(before)) - worth(len(after))
            if gain:
                gained += gain
                locked.update(run if len(run) >= DOUBLE_SEQUENCE else run[:SEQUENCE])
        return Chips(self._with(space, str(team)), frozenset(locked - CORNERS)), gained

    def remove(self, space: Space) -> "Chips":
        return Chips(self._with(space, EMPTY), self.locked)

    def sequences(self, team: int) -> list[tuple[Space, ...]]:
        """Each of the team's runs that scores, from its top end."""
        runs = []
        for space, cell in enumerate(self.cells):
            if cell not in (str(team), FREE):
                continue
            for down, right in DIRECTIONS:
                if not self._run(space, team, -down, -right):
                    runs.append((space, *self._run(space, team, down, right)))
        return [run for run in runs if worth(len(run))]

    def _run(self, space: Space, team: int, down: int, right: int) -> list[Space]:
        mine = (str(team), FREE)
        return list(takewhile(lambda other: self.cells[other] in mine, ray(space, down, right)))

    def _with(self, space: Space, cell: str) -> str:
        return self.cells[:space] + cell + self.cells[space + 1 :]
