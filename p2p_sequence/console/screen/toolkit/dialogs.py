"""Small pages that ask one thing, or are only for reading."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, Handler, wrapped
from p2p_sequence.console.screen.toolkit.shell import Page, Shell
from p2p_sequence.console.screen.toolkit.widgets import (
    SPACE_BAR,
    Choice,
    Chooser,
    Field,
    paint_keys,
    paint_title,
)
from p2p_sequence.language import tr, tr_as

Passage: TypeAlias = tuple[str, Sequence[str]]
"""A heading and its paragraphs."""

_BOX_WIDTH = 66
_DETAIL_ROWS = 2
_LONGEST_ANSWER = 1000
"""Room for a whole message that has an invitation in it."""
_SCROLLS = {
    "up": -1,
    "down": 1,
    "wheel-up": -3,
    "wheel-down": 3,
    "pageup": -18,
    "pagedown": 18,
    " ": 18,
}


class ChoiceBox(Page):
    """A few choices in a frame over the page. The first should be the harmless one.

    The choices may change while it is open. The marked one's detail is shown in full below them.
    """

    def __init__(
        self, shell: Shell, title: str, text: str, choices: Callable[[], Sequence[Choice]]
    ) -> None:
        self._shell = shell
        self._title = title
        self._lines = [*wrapped(text, _BOX_WIDTH - 4), ""] if text else []
        self._choices = choices
        self._chooser = Chooser(self._rows)

    def paint(self, canvas: Canvas) -> None:
        choices = self._choices()
        foot = 1 + _DETAIL_ROWS if any(choice.detail for choice in choices) else 1
        height = min(len(self._lines) + len(choices) + foot + 3, canvas.height - 2)
        x, y = (canvas.width - _BOX_WIDTH) // 2, (canvas.height - height) // 2
        box = Area(x, y, _BOX_WIDTH, height)
        canvas.on_click(Area(0, 0, canvas.width, canvas.height), self._shell.dismiss)
        canvas.on_click(box, self._shell.redraw)
        canvas.frame(box, heavy=True)
        canvas.put(x + 2, y, f" {self._title} ", "strong", _BOX_WIDTH - 4)
        for row, line in enumerate(self._lines, y + 2):
            canvas.put(x + 2, row, line)
        inside = Area(x + 2, y + 2, _BOX_WIDTH - 4, height - 3).below(y + 2 + len(self._lines))
        self._chooser.paint(canvas, inside.first(inside.height - foot))
        if (current := self._chooser.current) and foot > 1:
            marked = next(choice for choice in choices if choice.name == current.name)
            canvas.write(inside.below(inside.bottom - _DETAIL_ROWS), marked.detail, "faint")
        paint_keys(
            canvas,
            self.press,
            [
                ("↑↓", tr_as("key bar", "choose")),
                ("Enter", tr_as("key bar", "do it")),
                ("Esc", tr_as("key bar", "back")),
            ],
        )

    def press(self, key: str) -> None:
        if key == "escape":
            self._shell.dismiss()
        else:
            self._chooser.press(key)

    def _rows(self) -> list[Choice]:
        return [
            replace(choice, handler=partial(self._take, choice.handler), detail="")
            for choice in self._choices()
        ]

    def _take(self, handler: Handler | None) -> None:
        self._shell.dismiss()
        if handler:
            handler()


class ListDialog(Page):
    """One of a list."""

    def __init__(self, title: str, text: str, choices: Sequence[Choice], back: Handler) -> None:
        self._title = title
        self._text = text
        self._back = back
        self._chooser = Chooser(lambda: choices)

    def paint(self, canvas: Canvas) -> None:
        area = paint_title(canvas, self._title)
        if self._text:
            area = canvas.write(area, self._text, "strong")
            area = area.below(area.y + 1)
        self._chooser.paint(canvas, area)
        keys = (
            [("↑↓", tr_as("key bar", "choose")), ("Enter", tr_as("key bar", "open"))]
            if self._chooser.current
            else []
        )
        paint_keys(canvas, self.press, [*keys, ("Esc", tr_as("key bar", "back"))])

    def press(self, key: str) -> None:
        if key.lower() in ("escape", "q"):
            self._back()
        else:
            self._chooser.press(key)


class TextDialog(Page):
    """A line of text. `submit` returns what is wrong with it, if anything is."""

    def __init__(
        self,
        title: str,
        text: str,
        submit: Callable[[str], str],
        back: Handler,
        earlier: Sequence[str] = (),
        typed: str = "",
        problem: str = "",
    ) -> None:
        self._title = title
        self._text = text
        self._submit = submit
        self._back = back
        self._earlier = earlier
        self._problem = problem
        # A suggestion is there to be typed over, and an answer that was refused to be put right.
        self._field = Field(typed, _LONGEST_ANSWER, selected=not problem)

    def paint(self, canvas: Canvas) -> None:
        area = canvas.write(paint_title(canvas, self._title), self._text)
        self._field.paint(canvas, area.below(area.y + 1), "▸")
        area = canvas.write(area.below(area.y + 3), self._problem, "warning")
        if self._earlier:
            area = canvas.write(area.below(area.y + 1), tr("Used before"), "strong")
        for y, text in zip(range(area.y, area.bottom), self._earlier, strict=False):
            style = "selected" if text == self._field.text else ""
            canvas.put(area.x + 2, y, text, style, area.width)
            canvas.on_click(Area(area.x, y, area.width, 1), partial(self._answer, text))
        recall = [("↑↓", tr_as("key bar", "one used before"))] if self._earlier else []
        edit = (
            [("←→", tr_as("key bar", "move")), ("Ctrl-U", tr_as("key bar", "clear"))]
            if self._field.text
            else []
        )
        paint_keys(
            canvas,
            self.press,
            [
                ("Enter", tr_as("key bar", "go on")),
                *edit,
                *recall,
                ("Esc", tr_as("key bar", "back")),
            ],
        )

    def press(self, key: str) -> None:
        if key == "escape":
            self._back()
        elif key == "enter" and self._field.text.strip():
            self._answer(self._field.text.strip())
        elif key in ("up", "down", "tab") and self._earlier:
            ring = ["", *self._earlier]
            at = ring.index(self._field.text) if self._field.text in ring else 0
            self._field = Field(ring[(at + (-1 if key == "up" else 1)) % len(ring)])
        elif not self._field.move(key):
            self._field.press(key)

    def paste(self, text: str) -> None:
        self._field.paste(text)

    def _answer(self, text: str) -> None:
        self._problem = self._submit(text)


class Reader(Page):
    """Text that scrolls, over the whole page."""

    def __init__(self, shell: Shell, title: str, passages: Callable[[], Sequence[Passage]]) -> None:
        self._shell = shell
        self._title = title
        self._passages = passages
        self._top = 0

    def paint(self, canvas: Canvas) -> None:
        column = paint_title(canvas, self._title)
        lines = self._lines(column.width)
        hidden = max(0, len(lines) - 1 - column.height)
        self._top = min(max(self._top, 0), hidden)
        for y, (text, style) in enumerate(lines[self._top :][: column.height], column.y):
            canvas.put(column.x, y, text, style)
        keys = [("Esc", tr_as("key bar", "back"))]
        if hidden:
            keys.append(("↑↓", tr_as("key bar", "scroll")))
        if self._top < hidden:
            keys.append((SPACE_BAR(), tr_as("key bar", "more below")))
        paint_keys(canvas, self.press, keys)

    def press(self, key: str) -> None:
        if key in _SCROLLS:
            self._top += _SCROLLS[key]
        elif key.lower() in ("escape", "enter", "q", "?"):
            self._shell.dismiss()

    def _lines(self, width: int) -> list[tuple[str, str]]:
        lines: list[tuple[str, str]] = []
        for heading, paragraphs in self._passages():
            if not paragraphs:
                continue
            if heading:
                lines.append((heading, "key"))
            for text in paragraphs:
                # Wrapping would squeeze the spaces out of a line that is laid out as a table.
                fitted = [text] if columns(text) <= width else wrapped(text, width)
                lines += [(line, "") for line in fitted]
            lines.append(("", ""))
        return lines
