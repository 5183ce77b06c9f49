"""Where the parts of a table go in a terminal of a given size."""

from msgspec import Struct

from p2p_sequence.console.screen.toolkit.canvas import Area
from p2p_sequence.rules.board import SIZE, Space

_CELLS = ((10, 4), (8, 3), (7, 2), (6, 2), (6, 1), (5, 1))
"""The columns and rows of one space, largest first."""
_NARROWEST_PANEL = 27
"""Just enough for a mark, a shape, a name of 20 cells and a space."""
_WIDEST_PANEL = 54
_HAND_ROWS = 4
_FOOTER_ROWS = 4


def _margin(cell_height: int) -> int:
    """The columns left of the board: row numbers, and for large cards a gap and a border."""
    return 2 if cell_height == 1 else 4


class Layout(Struct, frozen=True):
    cell_width: int
    cell_height: int
    board: Area
    """With its column letters and row numbers."""
    hand: Area
    spare: Area
    """Under the hand. It may have no rows at all."""
    panel: Area
    footer: Area
    """The last move, the guidance and the line for typing, over the key bar."""

    @staticmethod
    def fitting(width: int, height: int) -> "Layout":
        cell_width, cell_height = next(
            (across, down)
            for across, down in _CELLS
            if _margin(down) + SIZE * across + 1 + _NARROWEST_PANEL + 8 * (across > 5) <= width
            and 2 + SIZE * down + _HAND_ROWS + _FOOTER_ROWS <= height
        )
        board_width = _margin(cell_height) + SIZE * cell_width
        gutter = 1 if width - board_width < _NARROWEST_PANEL + 8 else 3
        panel_width = min(width - board_width - gutter, _WIDEST_PANEL)
        whole = board_width + gutter + panel_width
        board = Area((width - whole) // 2, 1, board_width, 1 + SIZE * cell_height)
        bottom = height - _FOOTER_ROWS
        room = bottom - board.bottom - _HAND_ROWS
        hand = Area(
            board.x + _margin(cell_height),
            board.bottom + (room > 0),
            SIZE * cell_width,
            _HAND_ROWS + 2 * (room > 2 and cell_height > 2),
        )
        return Layout(
            cell_width,
            cell_height,
            board,
            hand,
            spare=Area(board.x + 1, hand.bottom, board_width - 1, bottom - hand.bottom),
            panel=Area(board.right + gutter, 1, panel_width, bottom - 1),
            footer=Area(board.x + 1, bottom, whole - 1, _FOOTER_ROWS - 1),
        )

    def cell(self, space: Space) -> Area:
        row, column = divmod(space, SIZE)
        return Area(
            self.board.x + _margin(self.cell_height) + column * self.cell_width,
            self.board.y + 1 + row * self.cell_height,
            self.cell_width,
            self.cell_height,
        )
