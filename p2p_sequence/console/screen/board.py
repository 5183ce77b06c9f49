"""The board, at any size of cell."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from msgspec import Struct

from p2p_sequence.console.screen.cards import ink, label
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.theme import SHAPES
from p2p_sequence.rules.board import COLUMNS, CORNERS, LAYOUT, SIZE, SPACE_NAMED, Space
from p2p_sequence.rules.chips import Chips


class Marks(Struct, frozen=True):
    playable: Collection[Space] = ()
    lit: Collection[Space] = ()
    cursor: Space | None = None
    recent: Collection[Space] = ()
    winning: Collection[Space] = ()
    beneath: bool = False
    """Whether a chip shows its card, where there is no room for both."""


def spaces(names: Iterable[str]) -> set[Space]:
    return {SPACE_NAMED[name] for name in names}


def paint_board(
    canvas: Canvas,
    layout: Layout,
    chips: Chips,
    marks: Marks,
    on_click: Callable[[Space], None] | None = None,
) -> None:
    aimed = (None, None) if marks.cursor is None else divmod(marks.cursor, SIZE)
    for index, letter in enumerate(COLUMNS):
        cell = layout.cell(index * SIZE + index)
        style = "key" if index == aimed[1] else "faint"
        canvas.put(cell.x + (cell.width - 1) // 2, layout.board.y, letter, style)
        style = "key" if index == aimed[0] else "faint"
        canvas.put(layout.board.x, cell.y + (cell.height - 1) // 2, f"{index + 1:2}", style)
    if layout.cell_height > 1:
        for y in range(layout.board.y + 1, layout.board.bottom):
            canvas.put(layout.cell(0).x - 1, y, "│", "gap")
    for space in range(len(LAYOUT)):
        cell = layout.cell(space)
        if cell.height == 1:
            _paint_small(canvas, cell, space, chips, marks)
        else:
            _paint_large(canvas, cell, space, chips, marks)
        if on_click:
            canvas.on_click(cell, partial(on_click, space))


def _look(space: Space, chips: Chips, marks: Marks) -> tuple[str, str]:
    """A space's style, and the pair of marks that says the same without colour."""
    owner = chips.owner(space)
    if space == marks.cursor:
        return "cursor", "><"
    if space in marks.lit:
        return "lit", "[]"
    if space in marks.winning:
        return "winning", "**"
    if space in CORNERS:
        return "corner", "  "
    around = "()" if space in marks.recent else "  "
    if space in chips.locked:
        return f"locked{owner}", around if space in marks.recent else "══"
    if owner is not None:
        return f"chip{owner}", around
    if space in marks.playable:
        return "playable", around if space in marks.recent else "· "
    return "card", around


def _token(space: Space, chips: Chips) -> str:
    owner = chips.owner(space)
    return "★" if space in CORNERS else "" if owner is None else SHAPES[owner]


def _paint_small(canvas: Canvas, cell: Area, space: Space, chips: Chips, marks: Marks) -> None:
    style, around = _look(space, chips, marks)
    left, right = around[0], around[1]
    if style == "card" and sum(divmod(space, SIZE)) % 2:
        style = "card-shaded"
    token = _token(space, chips)
    if token and marks.beneath and space not in CORNERS:
        text = f"{token}{label(LAYOUT[space])} ".rjust(5)
    elif token:
        text = f"{left}{token}{right}".center(5)
    else:
        text = f"{left}{label(LAYOUT[space])}{right}".rjust(5)
        style += f" {ink(LAYOUT[space])}"
    canvas.put(cell.x, cell.y, text.ljust(cell.width), style)


def _paint_large(canvas: Canvas, cell: Area, space: Space, chips: Chips, marks: Marks) -> None:
    """A card of its own, with a gap to its right and an edge below."""
    style, around = _look(space, chips, marks)
    left, right = around[0], around[1]
    face = Area(cell.x, cell.y, cell.width - 1, cell.height)
    card, token = LAYOUT[space], _token(space, chips)
    chip = style.startswith(("chip", "locked"))
    # An underline across a whole card would only look like ruled paper.
    paper = f"{style} unlined"
    canvas.fill(face, paper)
    for y in range(cell.y, cell.bottom):
        canvas.put(face.right, y, "│", "gap")
    canvas.put(
        face.x, face.bottom - 1, "▂" * face.width, f"{style}-edge" if chip else f"{paper} edge"
    )
    inked = style if token else f"{style} {ink(card)}"
    if cell.height == 2:
        centre = f"{left}{token or label(card)}{right}"
        if token and marks.beneath and space not in CORNERS:
            centre = f"{token}{label(card)}"
        canvas.put(face.x, face.y, f"{centre:^{face.width}}", f"{inked} unlined")
        return
    if space not in CORNERS:
        canvas.put(face.x + 1, face.y, label(card), inked if token else f"{inked} strong")
    if token:
        middle = token * 3 if face.width > 7 and space not in CORNERS else token
    else:
        middle = label(card)[-1]
    if left == "·":
        right = left
    elif left in ">[":
        # With no colour, one small mark would be lost on a large board.
        left, right = (mark * ((face.width - len(middle) - 2) // 2) for mark in (left, right))
    canvas.put(
        face.x, face.y + 1, f"{f'{left} {middle} {right}':^{face.width}}", f"{inked} unlined"
    )
    if cell.height > 3 and not token:
        canvas.put(face.right - 1 - len(card), face.y + 2, label(card), f"{paper} pale")
