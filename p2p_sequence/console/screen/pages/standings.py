"""The page of my own standings: a bar while the records are checked, and then the table."""

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.toolkit.canvas import Canvas, wrapped
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import paint_keys, paint_progress, paint_title
from p2p_sequence.language import tr_as

_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class StandingsPage(Page):
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._top = 0

    def paint(self, canvas: Canvas) -> None:
        model = self._controls.model
        area, lines = paint_title(canvas, model.title), []
        if model.progress is not None:
            below = canvas.write(area, model.status.text, "strong")
            paint_progress(canvas, below.below(below.y + 1), model.progress)
        for section in sheet.sections if (sheet := model.sheet("standings")) else ():
            for line in section.lines:
                lines += [line] if section.verbatim or not line else wrapped(line, area.width)
        self._top = max(0, min(self._top, len(lines) - area.height))
        for y, line in enumerate(lines[self._top :][: area.height], area.y):
            canvas.put(area.x, y, line, "", area.width)
        scrolling = [("↑↓", tr_as("key bar", "scroll"))] if len(lines) > area.height else []
        paint_keys(canvas, self.press, [*scrolling, ("Esc", tr_as("key bar", "back"))])

    def press(self, key: str) -> None:
        self._top += _STEPS.get(key, 0)
        if key in ("escape", "enter") and (back := self._controls.model.action("back")):
            self._controls.send(back)
