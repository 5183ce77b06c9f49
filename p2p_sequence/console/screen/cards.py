"""Cards as the screen shows them: in a sentence, and in my hand."""

from collections.abc import Callable, Sequence
from functools import partial

from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.language import tr_as
from p2p_sequence.presenter.model import Held
from p2p_sequence.presenter.wording.phrases import with_glyphs
from p2p_sequence.rules.cards import FACES, Card, suit


def label(card: Card | None) -> str:
    return "??" if card is None else with_glyphs(card)


def ink(card: Card | None) -> str:
    return "red-suit" if card and suit(card) in "HD" else ""


def paint_row(canvas: Canvas, area: Area, cards: Sequence[Card | None]) -> int:
    """As many small cards as fit on one line. Returns the column after them."""
    x = area.x
    for card in cards:
        if x + len(label(card)) > area.right:
            break
        x = canvas.put(x, area.y, label(card), f"card {ink(card)}" if card else "dead") + 1
    return x


def paint_hand(
    canvas: Canvas,
    area: Area,
    hand: Sequence[Held],
    chosen: int | None = None,
    on_click: Callable[[int], None] | None = None,
) -> None:
    """`chosen` is a place in the hand. The last row of `area` is for captions."""
    for index, held in enumerate(hand):
        box, card = _place(area, index), held.card if held.card in FACES else None
        paper = "lit" if index == chosen else "dead" if card is None or held.dead else "card"
        canvas.frame(box, paper if index == chosen else f"{paper} pale", heavy=index == chosen)
        middle = box.y + box.height // 2
        canvas.put(box.x + (box.width - 2) // 2, middle, label(card), f"{paper} {ink(card)} strong")
        if held.new:
            new = tr_as("on a card", "new")
            canvas.put(box.x + max(0, box.width - len(new)) // 2, box.y, new, f"{paper} strong")
        canvas.put(box.x, box.bottom, held.tag.center(box.width), "warning" if held.dead else "key")
        if on_click:
            canvas.on_click(box, partial(on_click, index))


def paint_backs(canvas: Canvas, area: Area, count: int) -> None:
    """A hand that lies face down."""
    for index in range(count):
        box = _place(area, index)
        canvas.frame(box, "card-back")
        for y in range(box.y + 1, box.bottom - 1):
            canvas.put(box.x + 1, y, "▒" * (box.width - 2), "card-back")


def _place(area: Area, index: int) -> Area:
    pitch = min(area.width // 8, 10 if area.height > 4 else 8)
    return Area(area.x + index * pitch, area.y, pitch - 1 - pitch % 2, area.height - 1)
