"""The pages that ask before there is a table: the form for a new one, and a single question."""

from functools import partial

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.help import passages
from p2p_sequence.console.screen.toolkit.canvas import Canvas
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import (
    Choice,
    Chooser,
    for_the_key_bar,
    paint_keys,
    paint_title,
)
from p2p_sequence.language import tr_as
from p2p_sequence.presenter.actions import Action


def question_page(controls: Controls) -> Page:
    model = controls.model
    answer = model.action("answer")
    if answer is None:
        return Page()
    back = partial(controls.start_named, "back")
    return controls.question(answer, model.title, back, model.notice.text)


class SetupPage(Page):
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._chooser = Chooser(self._choices)

    def paint(self, canvas: Canvas) -> None:
        model, field = self._controls.model, self._field()
        area = self._chooser.paint(canvas, paint_title(canvas, model.title))
        area, message = area.below(area.y + 1), self._controls.message
        if message.text:
            canvas.write(area.first(2), message.text, message.tone)
        else:
            canvas.write(area.first(2), field.consequence if field else model.guidance.text)
        area = area.below(area.y + 2)
        for heading, lines in passages(model.sheet("rules")):
            if area.height > 2:
                area = canvas.write(area, heading, "strong")
            for line in lines:
                area = canvas.write(area, line, "faint")
        start = model.action("start")
        enter = [("Enter", for_the_key_bar(start.label))] if start else []
        keys = [
            *enter,
            ("↑↓", tr_as("key bar", "choose")),
            ("←→", tr_as("key bar", "change")),
            ("Esc", tr_as("key bar", "back")),
        ]
        paint_keys(canvas, self.press, keys)

    def press(self, key: str) -> None:
        field = self._field()
        if key.lower() in ("escape", "q"):
            self._controls.start_named("back")
        elif key == "enter":
            self._controls.start_named("start")
        elif key in ("left", "right", " ") and field:
            self._change(field, -1 if key == "left" else 1)
        else:
            self._chooser.press(key)

    def _fields(self) -> list[Action]:
        return [action for action in self._controls.model.actions if action.place == "form"]

    def _field(self) -> Action | None:
        marked = self._chooser.current
        return next((f for f in self._fields() if marked and f.subject == marked.identity), None)

    def _choices(self) -> list[Choice]:
        rows = [
            Choice(f.label, partial(self._change, f, 1), f"◂ {_shown(f)} ▸", identity=f.subject)
            for f in self._fields()
        ]
        if start := self._controls.model.action("start"):
            return [Choice(start.label, partial(self._controls.start, start)), Choice(""), *rows]
        return rows

    def _change(self, field: Action, step: int) -> None:
        values = [option.value for option in field.options]
        if field.takes == "choice" and field.value in values:
            self._controls.send(field, values[(values.index(field.value) + step) % len(values)])
        else:
            self._controls.start(field)


def _shown(field: Action) -> str:
    return next((each.label for each in field.options if each.value == field.value), field.value)
