"""The parts that pages share: the bars, a line of typing, and a list to choose from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from msgspec import Struct

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, Handler, padded
from p2p_sequence.language import phrase_as, tr
from p2p_sequence.presenter.wording.phrases import plain_text

KeyHelp: TypeAlias = tuple[str, str]
"""A key's name, and what it does."""

_CLICK_PRESSES = {
    "Enter": "enter",
    "Esc": "escape",
    "Tab": "tab",
    "F2": "f2",
    "←": "left",
    "→": "right",
}
SPACE_BAR = phrase_as("a key", "Space")
_COLUMN_WIDTH = 76


def paint_title(canvas: Canvas, title: str) -> Area:
    """Clear the screen, draw the top bar, and return a centred column above the key bar."""
    canvas.clear()
    canvas.fill(Area(0, 0, canvas.width, 1), "bar")
    canvas.put(canvas.put(1, 0, "Sequence", "bar strong") + 2, 0, title, "bar")
    top = 2 + max(0, canvas.height - 30) // 4
    return Area((canvas.width - _COLUMN_WIDTH) // 2, top, _COLUMN_WIDTH, canvas.height - 1 - top)


def for_the_key_bar(label: str) -> str:
    return label[:1].lower() + label[1:]


def paint_keys(canvas: Canvas, press: Callable[[str], None], keys: Sequence[KeyHelp]) -> None:
    """The bottom bar. A click on a key's name presses it. If they do not all fit, the first go."""
    x, y, pressed = 1, canvas.height - 1, {**_CLICK_PRESSES, SPACE_BAR(): " "}
    canvas.fill(Area(0, y, canvas.width, 1))
    while sum(columns(key + meaning) + 3 for key, meaning in keys) > canvas.width + 1:
        keys = keys[1:]
    for key, meaning in keys:
        end = canvas.put(canvas.put(x, y, key, "key") + 1, y, meaning)
        if len(key) == 1 or key in pressed:
            canvas.on_click(Area(x, y, end - x, 1), partial(press, pressed.get(key, key)))
        x = end + 2


def paint_progress(canvas: Canvas, area: Area, fraction: float) -> None:
    width = area.width - 5
    done = round(width * fraction)
    x = canvas.put(area.x, area.y, "█" * done, "good")
    x = canvas.put(x, area.y, "░" * (width - done), "faint")
    canvas.put(x + 1, area.y, f"{fraction:.0%}")


class Field:
    """One line of typing. The caret stays at its end unless the page spares keys for `move`."""

    def __init__(self, text: str = "", limit: int = 200, selected: bool = False) -> None:
        """Typing replaces text that is `selected`, unless it has been edited or moved in first."""
        self.text = text
        self._selected = selected
        self._limit = limit
        self._back = 0
        """How many characters come after the caret."""

    def press(self, key: str) -> bool:
        """Whether the key was one that edits."""
        before, after = self._halves()
        if key == "backspace":
            self.text = before[:-1] + after
        elif key == "delete" and after:
            self.text, self._back = before + after[1:], self._back - 1
        elif key == "c-u":
            self.text, self._back = "", 0
        elif key == "c-w":
            self.text = before[: before.rstrip().rfind(" ") + 1] + after
        elif len(key) == 1:
            self.paste(key)
        else:
            return False
        self._selected = False
        return True

    def move(self, key: str) -> bool:
        """Whether the key was one that moves the caret."""
        places = {"left": self._back + 1, "right": self._back - 1, "home": len(self.text), "end": 0}
        self._back = max(0, min(places.get(key, self._back), len(self.text)))
        self._selected &= key not in places
        return key in places

    def paste(self, text: str) -> None:
        if self._selected:
            self.text, self._selected = "", False
        before, after = self._halves()
        before += "".join(map(_typed, text[: 2 * self._limit]))
        self.text = before[: self._limit - len(after)] + after

    def paint(self, canvas: Canvas, area: Area, prompt: str) -> int:
        """Show the text around the caret, and return the column after it."""
        x = canvas.put(area.x, area.y, prompt, "key") + 1
        before, after = self._halves()
        before = before[-area.width :]
        while columns(before) >= area.right - x:
            before = before[1:]
        x = canvas.put(x, area.y, before, "selected" if self._selected else "strong")
        canvas.caret = (x, area.y)
        return canvas.put(x, area.y, after, "strong", area.right - x)

    def _halves(self) -> tuple[str, str]:
        caret = len(self.text) - self._back
        return self.text[:caret], self.text[caret:]


def _typed(character: str) -> str:
    """Keyboards and clipboards add direction marks and the like, which nobody means to send."""
    if plain_text(character) == character:
        return character
    return " " if character.isspace() else ""


class Choice(Struct, frozen=True):
    label: str
    handler: Handler | None = None
    """A line with no handler is a heading or a remark, and cannot be chosen."""
    detail: str = ""
    key: str = ""
    identity: object = None
    """What tells this line from another with the same label."""

    @property
    def name(self) -> object:
        return self.label if self.identity is None else self.identity


class Chooser:
    """A list whose lines may come and go while it is shown. The mark stays on its line."""

    def __init__(self, choices: Callable[[], Sequence[Choice]]) -> None:
        self._choices = choices
        self._marked: object = None
        self._top = 0

    @property
    def current(self) -> Choice | None:
        live = [choice for choice in self._choices() if choice.handler]
        return next((c for c in live if c.name == self._marked), live[0] if live else None)

    def press(self, key: str) -> None:
        live = [choice for choice in self._choices() if choice.handler]
        if (current := self.current) is None:
            return
        index = [choice.name for choice in live].index(current.name)
        if key in ("down", "tab", "up", "s-tab"):
            self._marked = live[(index + (1 if key in ("down", "tab") else -1)) % len(live)].name
        elif key in ("wheel-down", "wheel-up"):
            index += 1 if key == "wheel-down" else -1
            self._marked = live[min(max(index, 0), len(live) - 1)].name
        elif key == "enter":
            self._take(current)
        elif chosen := next((choice for choice in live if choice.key == key.lower()), None):
            self._take(chosen)

    def paint(self, canvas: Canvas, area: Area) -> Area:
        """Draw as much of the list as fits around the mark, and return what is left of `area`."""
        choices, current = self._choices(), self.current
        marked = [bool(c.handler and current and c.name == current.name) for c in choices]
        at = marked.index(True) if current else 0
        self._top = max(0, min(self._top, at - 1, len(choices) - area.height), at + 2 - area.height)
        column = max((columns(choice.label) for choice in choices if choice.detail), default=0)
        for y, index in enumerate(range(self._top, len(choices))[: area.height], area.y):
            line = Area(area.x, y, area.width, 1)
            self._paint_line(canvas, line, choices[index], column, marked[index])
        if self._top + area.height < len(choices):
            more = " ↓ " + tr("more")
            canvas.put(area.right - columns(more), area.bottom - 1, more, "key")
        return area.below(area.y + len(choices))

    def _paint_line(
        self, canvas: Canvas, line: Area, choice: Choice, column: int, marked: bool
    ) -> None:
        if choice.handler is None:
            remark = choice.label.startswith(" ")
            canvas.put(line.x, line.y, choice.label, "faint" if remark else "strong", line.width)
            return
        style = "selected" if marked else ""
        canvas.fill(line, style)
        canvas.put(line.x, line.y, "▸" if marked else "", style)
        canvas.put(line.x + 2, line.y, choice.key, style or "key")
        label = padded(choice.label, column) if choice.detail else choice.label
        x = canvas.put(line.x + 4, line.y, label, style, line.width - 4) + 2
        canvas.put(x, line.y, choice.detail, style or "faint", line.right - x)
        canvas.on_click(line, partial(self._take, choice))

    def _take(self, choice: Choice) -> None:
        self._marked = choice.name
        if choice.handler:
            choice.handler()
