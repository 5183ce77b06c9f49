"""Cards as the screen shows them: in a sentence, and in my hand."""

from collections.abc import Callable, Sequence
from functools import partial

from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.presenter.wording.phrases import with_glyphs
from p2p_sequence.rules.cards import ONE_EYED, TWO_EYED, Card, suit
from p2p_sequence.rules.chips import Chips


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
    hand: Sequence[Card | None],
    chips: Chips,
    chosen: int | None = None,
    new: int | None = None,
    on_click: Callable[[int], None] | None = None,
) -> None:
    """`chosen` and `new` are places in the hand. The last row of `area` is for captions."""
    pitch = min(area.width // 8, 10 if area.height > 4 else 8)
    width = pitch - 1 - pitch % 2
    for index, card in enumerate(hand):
        box = Area(area.x + index * pitch, area.y, width, area.height - 1)
        dead = card is not None and chips.is_dead(card)
        paper = "lit" if index == chosen else "dead" if dead or card is None else "card"
        canvas.frame(box, paper if index == chosen else f"{paper} pale", heavy=index == chosen)
        middle = box.y + box.height // 2
        canvas.put(box.x + (width - 2) // 2, middle, label(card), f"{paper} {ink(card)} strong")
        if index == new:
            canvas.put(box.x + (width - 3) // 2, box.y, "new", f"{paper} strong")
        caption = "dead" if dead else "wild" * (card in TWO_EYED) or "clear" * (card in ONE_EYED)
        canvas.put(box.x, box.bottom, caption.center(width), "warning" if dead else "key")
        if on_click:
            canvas.on_click(box, partial(on_click, index))
