"""The move that a player is putting together, by pointing or with the arrows."""

from p2p_sequence.rules.board import LAYOUT, SIZE, Space
from p2p_sequence.rules.cards import JACKS, Card
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

ARROWS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}
_MIDDLE = 44


class Picker:
    """It only ever aims. Sending the move takes one more act, which is the page's business."""

    def __init__(self) -> None:
        self.index: int | None = None
        """The place in the hand of a card that the player chose. Only so is a jack ever chosen."""
        self.cursor: Space | None = None

    @property
    def idle(self) -> bool:
        return self.index is None and self.cursor is None

    def clear(self) -> None:
        self.index = self.cursor = None

    def card(self, view: View) -> Card | None:
        chosen = self.index is not None and self.index < len(view.hand)
        return view.hand[self.index or 0] if chosen else None

    def shown(self, view: View) -> int | None:
        """The place of the chosen card, or else of the one that the aimed space picks."""
        if self.card(view):
            return self.index
        move = self.move(view)
        return view.hand.index(move.card) if move else None

    def spaces(self, view: View) -> list[Space]:
        card = self.card(view)
        return [move.space for move in view.legal if move.card == card and move.space is not None]

    def move(self, view: View) -> Move | None:
        """The legal move that is aimed at, if there is one."""
        card = self.card(view)
        if self.cursor is None:
            return next((m for m in view.legal if m.card == card and m.space is None), None)
        move = Move("play", card or LAYOUT[self.cursor], self.cursor)
        return move if move in view.legal else None

    def jack_move(self, view: View) -> Move | None:
        """A jack's move to the aimed space, when nothing else would do."""
        if self.cursor is None or self.move(view):
            return None
        return next((m for m in view.legal if m.space == self.cursor and m.card in JACKS), None)

    def aim(self, move: Move, view: View) -> None:
        self.index, self.cursor = view.hand.index(move.card), move.space

    def point_at_card(self, index: int, view: View) -> None:
        self.index = index
        if self.cursor not in self.spaces(view):
            self.cursor = None

    def point_at_space(self, space: Space, view: View) -> None:
        self.cursor = space
        if space not in self.spaces(view):
            self.index = None

    def next_move(self, step: int, view: View) -> None:
        """Go round the moves that spend no jack, or round the others if there are none."""
        moves = [move for move in view.legal if move.card not in JACKS] or list(view.legal)
        if moves:
            move = self.move(view)
            at = moves.index(move) + step if move in moves else min(step, 0)
            self.aim(moves[at % len(moves)], view)

    def enter_board(self, view: View) -> None:
        spaces = self.spaces(view)
        if not spaces:
            self.index = None
        self.cursor = min(spaces, key=_from_middle, default=_MIDDLE)

    def arrow(self, key: str, view: View) -> None:
        down, right = ARROWS[key]
        spaces = self.spaces(view)
        if self.cursor is None and down:
            self.enter_board(view)
        elif self.cursor is None:
            at = min(right, 0) if self.index is None else self.index + right
            self.index = at % len(view.hand) if view.hand else None
        elif self.cursor in spaces and self.card(view) not in JACKS:
            self.cursor = spaces[spaces.index(self.cursor) - 1]
        else:
            row, column = divmod(self.cursor, SIZE)
            self.cursor = (row + down) % SIZE * SIZE + (column + right) % SIZE
            if self.card(view) not in JACKS:
                self.index = None


def _from_middle(space: Space) -> float:
    row, column = divmod(space, SIZE)
    return abs(row - 4.5) + abs(column - 4.5)
