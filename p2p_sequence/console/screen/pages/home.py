"""The first page: the tables on the network as they come and go, and whatever else is offered."""

from functools import partial

from msgspec.structs import replace

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.help import read_help
from p2p_sequence.console.screen.menu import choice_for, language_choice
from p2p_sequence.console.screen.toolkit.canvas import Canvas, Handler, wrapped
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import Choice, Chooser, paint_keys, paint_title
from p2p_sequence.language import tr, tr_as
from p2p_sequence.presenter.model import Line

_KEYS = {
    "solo": "s",
    "host": "h",
    "phones": "+",
    "address": "a",
    "resume": "r",
    "replay": "w",
    "standings": "t",
    "name": "n",
    "leave": "q",
}
_TABLE_ROWS = 3
"""Kept free, so that a table that turns up does not move other lines from under the mouse."""
_MOST_MESSAGE_ROWS = 6


class HomePage(Page):
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._chooser = Chooser(self._choices)
        controls.chat = None

    def paint(self, canvas: Canvas) -> None:
        area = paint_title(canvas, self._controls.model.title)
        message = self._message()
        rows = min(len(wrapped(message.text, area.width)), _MOST_MESSAGE_ROWS) + 1
        rest = self._chooser.paint(canvas, area.first(area.height - rows) if message.text else area)
        canvas.write(area.below(min(rest.y, rest.bottom) + 1), message.text, message.tone)
        paint_keys(
            canvas,
            self.press,
            [
                ("↑↓", tr_as("key bar", "choose")),
                ("Enter", tr_as("key bar", "go")),
                ("q", tr_as("key bar", "quit")),
            ],
        )

    def press(self, key: str) -> None:
        self._controls.remark = Line()
        self._browse()
        self._chooser.press(key)

    def paste(self, text: str) -> None:
        """It is most likely an invitation, which is shown so that Enter can accept it."""
        if address := self._controls.model.action("address"):
            self._browse()
            self._controls.start(replace(address, value=""))
            if question := self._controls.shell.dialog:
                question.paste(text)

    def _take(self, handler: Handler | None) -> None:
        self._browse()
        if handler:
            handler()

    def _browse(self) -> None:
        """Somebody who touches the list is choosing, so no table is to be taken unasked."""
        if browse := self._controls.model.action("browse"):
            self._controls.send(browse)

    def _message(self) -> Line:
        """Pages for phones start in the background, so a failure of theirs comes as news."""
        controls = self._controls
        warnings = [news for news in controls.model.feed if news.kind == "warning"]
        if warnings and not controls.message.text:
            return Line(warnings[-1].text, "warning")
        return controls.message

    def _choices(self) -> list[Choice]:
        controls, model = self._controls, self._controls.model
        tables = [
            replace(choice_for(controls, action), identity=action.subject)
            for action in model.actions
            if action.place == "tables"
        ]
        tables = tables or [Choice(f"    {line}") for line in wrapped(model.guidance.text, 70)]
        tables += [Choice("")] * max(1, _TABLE_ROWS + 1 - len(tables))
        others = [
            choice_for(controls, action, _KEYS.get(action.name, ""))
            for action in model.actions
            if action.place in ("main", "menu")
        ]
        if model.invitation and not model.action("phones"):
            others.append(Choice(tr("The QR code for phones"), controls.invite_phones, key="+"))
        if model.sheet("rules"):
            others.append(Choice(tr("How to play"), partial(read_help, controls), key="?"))
        others.append(language_choice(controls))
        others = [replace(each, handler=partial(self._take, each.handler)) for each in others]
        others.sort(key=lambda choice: choice.key == "q")
        return [Choice(tr("Tables on this network")), *tables, *others]
