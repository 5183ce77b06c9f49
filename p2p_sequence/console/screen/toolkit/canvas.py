"""A grid of styled cells that remembers what a click on each of them does."""

import unicodedata
from collections.abc import Callable
from itertools import groupby
from typing import TypeAlias

from msgspec import Struct
from prompt_toolkit.formatted_text import StyleAndTextTuples

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.toolkit.theme import in_ascii
from p2p_sequence.presenter.wording.phrases import plain_text

Handler: TypeAlias = Callable[[], object]

_SECOND_HALF = ""
"""What the cell after a wide character holds."""


class Area(Struct, frozen=True):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def below(self, y: int) -> "Area":
        """What is left from row `y` down."""
        return Area(self.x, y, self.width, max(0, self.bottom - y))

    def first(self, rows: int) -> "Area":
        return Area(self.x, self.y, self.width, max(0, min(rows, self.height)))

    def indented(self, margin: int) -> "Area":
        return Area(self.x + margin, self.y, self.width - margin, self.height)

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom


def _head(text: str, width: int) -> str:
    used = 0
    for index, character in enumerate(text):
        used += columns(character)
        if used > width:
            return text[:index]
    return text


def clipped(text: str, width: int) -> str:
    if columns(text) <= width:
        return text
    return f"{_head(text, width - 1)}…" if width > 0 else ""


def padded(text: str, width: int) -> str:
    text = clipped(text, width)
    return text + " " * (width - columns(text))


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most `width` columns. `textwrap` would count a wide character as one."""
    lines = [""]
    for word in text.split():
        if columns(f"{lines[-1]} {word}".lstrip()) <= width:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
            continue
        if not lines[-1]:
            lines.pop()
        while word:
            lines.append(_head(word, width) or word[0])
            word = word[len(lines[-1]) :]
    return lines


class Canvas:
    """A style is a space-separated list of the theme's class names, of which the later win."""

    def __init__(self, width: int, height: int, ascii_only: bool) -> None:
        self.width = width
        self.height = height
        self.caret: tuple[int, int] | None = None
        self.ascii_only = ascii_only
        self._handlers: list[tuple[Area, Handler]] = []
        self.clear()

    def clear(self) -> None:
        self._rows = [[("", " ")] * self.width for _ in range(self.height)]

    def put(self, x: int, y: int, text: str, style: str = "", limit: int | None = None) -> int:
        """Write at most `limit` columns of text, and return the column after it."""
        if not 0 <= y < self.height or x < 0:
            return x
        room = self.width - x if limit is None else min(limit, self.width - x)
        row = self._rows[y]
        for character in self._fitted(text, room):
            width = columns(character)
            if width:
                self._blank(row, x, width)
                row[x : x + width] = [(style, character), (style, _SECOND_HALF)][:width]
                x += width
            elif x and unicodedata.category(character) != "Cf" and character != "\ufe0f":
                # Joiners and emoji selectors are dropped: terminals disagree on their effect.
                base = x - 1 - (row[x - 1][1] == _SECOND_HALF)
                row[base] = (row[base][0], row[base][1] + character)
        return x

    def centre(self, y: int, text: str, style: str = "") -> None:
        self.put(max(0, (self.width - columns(text)) // 2), y, text, style)

    def write(self, area: Area, text: str, style: str = "") -> Area:
        """Wrap text into the top of `area`, and return what is left of it."""
        lines = wrapped(text, area.width) if text else []
        if len(lines) > area.height > 0:
            lines[area.height - 1] = " ".join(lines[area.height - 1 :])
        for y, line in zip(range(area.y, area.bottom), lines, strict=False):
            self.put(area.x, y, line, style, area.width)
        return area.below(area.y + len(lines))

    def fill(self, area: Area, style: str = "") -> None:
        for y in range(area.y, area.bottom):
            self.put(area.x, y, " " * area.width, style)

    def frame(self, area: Area, style: str = "", heavy: bool = False) -> None:
        top_left, top_right, bottom_left, bottom_right, across, down = (
            "╔╗╚╝═║" if heavy else "╭╮╰╯─│"
        )
        inside = area.width - 2
        self.put(area.x, area.y, top_left + across * inside + top_right, style)
        for y in range(area.y + 1, area.bottom - 1):
            self.put(area.x, y, down + " " * inside + down, style)
        self.put(area.x, area.bottom - 1, bottom_left + across * inside + bottom_right, style)

    def on_click(self, area: Area, handler: Handler) -> None:
        self._handlers.append((area, handler))

    def cover(self) -> None:
        """What is painted so far lies under a dialog, and answers to nothing."""
        self._handlers.clear()
        self.caret = None

    def handler_at(self, x: int, y: int) -> Handler | None:
        return next((act for area, act in reversed(self._handlers) if area.holds(x, y)), None)

    def fragments(self, y: int) -> StyleAndTextTuples:
        return [
            (f"class:{','.join(style.split())}" if style else "", "".join(c for _, c in run))
            for style, run in groupby(self._rows[y], key=lambda cell: cell[0])
        ]

    def index_of(self, x: int, y: int) -> int:
        """prompt_toolkit counts along a line in characters, not in columns."""
        return sum(len(text) for _, text in self._rows[y][:x]) if y < self.height else 0

    def column_of(self, index: int, y: int) -> int:
        """The inverse of `index_of`."""
        return next((x for x in range(self.width) if self.index_of(x + 1, y) > index), self.width)

    def _fitted(self, text: str, room: int) -> str:
        text = plain_text(text)
        if self.ascii_only:
            # Once to know the width, and again for the ellipsis.
            return in_ascii(clipped(in_ascii(text), room))
        return clipped(text, room)

    def _blank(self, row: list[tuple[str, str]], x: int, width: int) -> None:
        """Writing over half of a wide character must not leave the other half behind."""
        if row[x][1] == _SECOND_HALF:
            row[x - 1] = (row[x - 1][0], " ")
        if x + width < self.width and row[x + width][1] == _SECOND_HALF:
            row[x + width] = (row[x + width][0], " ")
