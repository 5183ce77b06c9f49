"""Small pages that ask one thing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.toolkit.canvas import Action, Area, Canvas, wrapped
from p2p_sequence.console.screen.toolkit.shell import Page, Question, Shell
from p2p_sequence.console.screen.toolkit.widgets import (
    Choice,
    Chooser,
    Field,
    paint_keys,
    paint_title,
)
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.explain import explain

T = TypeVar("T")

_BOX_WIDTH = 62


class Box(Page):
    """A few choices in a frame over the page. The first should be the harmless one."""

    def __init__(self, shell: Shell, title: str, text: str, choices: Sequence[Choice]) -> None:
        self._shell = shell
        self._title = title
        self._lines = [*wrapped(text, _BOX_WIDTH - 4), ""] if text else []
        self._choices = [replace(c, action=partial(self._take, c.action)) for c in choices]
        self._chooser = Chooser(lambda: self._choices)

    def paint(self, canvas: Canvas) -> None:
        height = len(self._lines) + len(self._choices) + 4
        x, y = (canvas.width - _BOX_WIDTH) // 2, (canvas.height - height) // 2
        box = Area(x, y, _BOX_WIDTH, height)
        canvas.on_click(Area(0, 0, canvas.width, canvas.height), self._shell.dismiss)
        canvas.on_click(box, self._shell.redraw)
        canvas.frame(box, heavy=True)
        canvas.put(x + 2, y, f" {self._title} ", "strong", _BOX_WIDTH - 4)
        for row, line in enumerate(self._lines, y + 2):
            canvas.put(x + 2, row, line)
        inside = Area(x + 2, y + 2, _BOX_WIDTH - 4, height - 3)
        self._chooser.paint(canvas, inside.below(inside.y + len(self._lines)))
        paint_keys(canvas, self.press, [("↑↓", "choose"), ("Enter", "do it"), ("Esc", "back")])

    def press(self, key: str) -> None:
        if key == "escape":
            self._shell.dismiss()
        else:
            self._chooser.press(key)

    def _take(self, action: Action | None) -> None:
        self._shell.dismiss()
        if action:
            action()


def confirm(shell: Shell, title: str, text: str, no: str, yes: str, action: Action) -> None:
    """No letter answers this, since the key that opened it may have been the start of a word."""
    shell.open(Box(shell, title, text, [Choice(no), Choice(yes, action)]))


class Pick(Question[T | None]):
    """One of a list, or None for going back."""

    def __init__(
        self, title: str, lines: Sequence[tuple[str, T]], if_empty: str = "", text: str = ""
    ) -> None:
        super().__init__()
        self._title = title
        self._text = text
        choices = [
            Choice(label, partial(self.answer, value), identity=index)
            for index, (label, value) in enumerate(lines)
        ]
        self._chooser = Chooser(lambda: choices or [Choice(f" {if_empty}")])

    def paint(self, canvas: Canvas) -> None:
        area = paint_title(canvas, self._title)
        if self._text:
            area = canvas.write(area, self._text, "strong")
            area = area.below(area.y + 1)
        self._chooser.paint(canvas, area)
        keys = [("↑↓", "choose"), ("Enter", "open")] if self._chooser.current else []
        paint_keys(canvas, self.press, [*keys, ("Esc", "back")])

    def press(self, key: str) -> None:
        if key in ("escape", "q"):
            self.answer(None)
        else:
            self._chooser.press(key)


class Prompt(Question[str | None]):
    """A line of text, or None for going back. `check` refuses one by raising `ValueError`."""

    def __init__(
        self,
        title: str,
        text: str,
        check: Callable[[str], str] = str.strip,
        earlier: Sequence[str] = (),
        problem: str = "",
        typed: str = "",
    ) -> None:
        super().__init__()
        self._title = title
        self._text = text
        self._check = check
        self._earlier = earlier
        self._problem = problem
        self._field = Field(typed)

    def paint(self, canvas: Canvas) -> None:
        area = canvas.write(paint_title(canvas, self._title), self._text)
        self._field.paint(canvas, area.below(area.y + 1), "▸")
        area = canvas.write(area.below(area.y + 3), self._problem, "warning")
        if self._earlier:
            area = canvas.write(area.below(area.y + 1), "Used before", "strong")
        for y, text in zip(range(area.y, area.bottom), self._earlier, strict=False):
            canvas.put(area.x + 2, y, text, "selected" * (text == self._field.text), area.width)
            canvas.on_click(Area(area.x, y, area.width, 1), partial(self.answer, text))
        recall = [("↑↓", "one used before")] if self._earlier else []
        edit = [("←→", "move"), ("Ctrl-U", "clear")] if self._field.text else []
        paint_keys(canvas, self.press, [("Enter", "go on"), *edit, *recall, ("Esc", "back")])

    def press(self, key: str) -> None:
        if key == "escape":
            self.answer(None)
        elif key == "enter" and self._field.text.strip():
            try:
                self.answer(self._check(self._field.text.strip()))
            except Failure as error:
                self._problem = str(explain(error))
        elif key in ("up", "down", "tab") and self._earlier:
            ring = ["", *self._earlier]
            at = ring.index(self._field.text) if self._field.text in ring else 0
            self._field = Field(ring[(at + (-1 if key == "up" else 1)) % len(ring)])
        elif not self._field.move(key):
            self._field.press(key)

    def paste(self, text: str) -> None:
        self._field.paste(text)


class Sheet(Question[None]):
    """Text that scrolls, over the whole page. Each section is a heading and its paragraphs."""

    def __init__(
        self, shell: Shell, title: str, sections: Callable[[], Sequence[tuple[str, Sequence[str]]]]
    ) -> None:
        super().__init__()
        self._shell = shell
        self._title = title
        self._sections = sections
        self._top = 0

    def paint(self, canvas: Canvas) -> None:
        canvas.fill(Area(0, 0, canvas.width, canvas.height))
        column = paint_title(canvas, self._title)
        lines: list[tuple[str, str]] = []
        for heading, paragraphs in self._sections():
            if not paragraphs:
                continue
            lines.append((heading, "key"))
            for text in paragraphs:
                # Wrapping would squeeze the spaces out of a line that is laid out as a table.
                fits = columns(text) <= column.width
                lines += [(line, "") for line in ([text] if fits else wrapped(text, column.width))]
            lines.append(("", ""))
        hidden = max(0, len(lines) - 1 - column.height)
        self._top = min(max(self._top, 0), hidden)
        for y, (text, style) in enumerate(lines[self._top :][: column.height], column.y):
            canvas.put(column.x, y, text, style)
        keys = [("Esc", "back"), *[("↑↓", "scroll")] * bool(hidden)]
        paint_keys(canvas, self.press, keys + [("Space", "more below")] * (self._top < hidden))

    def press(self, key: str) -> None:
        steps = {"up": -1, "down": 1, "wheel-up": -3, "wheel-down": 3, "pageup": -18}
        if step := {**steps, "pagedown": 18, " ": 18}.get(key):
            self._top += step
        elif key in ("escape", "enter", "q", "?"):
            self.answer(None)
            self._shell.dismiss()
