"""What the pages at a table have in common: chat, the Esc menu, the top bar and the key bar."""

from collections.abc import Sequence
from functools import partial

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.help import read_help
from p2p_sequence.console.screen.invitation import invite_a_friend
from p2p_sequence.console.screen.menu import open_menu
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import Field, KeyHelp, paint_keys
from p2p_sequence.language import tr, tr_as
from p2p_sequence.presenter.model import Line

_CHAT_LIMIT = 400
"""More than can be sent, so that the presenter says what is too long and nothing is cut unseen."""


def bar_style(status: Line) -> str:
    return status.tone if status.tone in ("my_turn", "win", "alert") else "bar"


def headline(status: Line) -> str:
    """In capitals where it should catch the eye, but for any name that follows a comma."""
    if status.tone not in ("my_turn", "win"):
        return status.text
    call, comma, rest = status.text.removesuffix(".").partition(",")
    return call.upper() + comma + rest


class StagePage(Page):
    def __init__(self, controls: Controls) -> None:
        self.controls = controls

    def press(self, key: str) -> None:
        controls = self.controls
        if controls.chat:
            self._press_in_chat(controls.chat, key)
        elif key == "/":
            self.open_chat()
        elif not (self.command(key) or self._common_command(key)) and len(key.strip()) == 1:
            # No letter is a command here, since any may be the start of a word.
            self.open_chat(key)

    def paste(self, text: str) -> None:
        if self.controls.chat:
            self.controls.chat.paste(text)

    def command(self, key: str) -> bool:
        """Whether the key meant something on this page."""
        return False

    def start_first(self, *names: str) -> bool:
        """Start the first of these actions that is allowed. False if none is."""
        action = next(filter(None, map(self.controls.model.action, names)), None)
        if action:
            self.controls.start(action)
        return action is not None

    def enter(self, *names: str) -> bool:
        """The same, unless this Enter doubles one that ended a line of chat, a form or a game."""
        return self.controls.shell.is_double_press or self.start_first(*names)

    def open_chat(self, typed: str = "") -> None:
        self.controls.remark = Line()
        self.controls.chat = Field(limit=_CHAT_LIMIT)
        self.controls.chat.paste(typed)
        if not self.controls.model.action("say"):
            self.controls.start_named("say")

    def phones_key(self) -> list[KeyHelp]:
        model = self.controls.model
        return (
            [("+", tr_as("key bar", "phones"))]
            if model.invitation or model.action("phones")
            else []
        )

    def paint_foot(self, canvas: Canvas, area: Area, keys: Sequence[KeyHelp]) -> None:
        """The key bar, and in the last two rows of `area` the message that is being typed."""
        controls, model = self.controls, self.controls.model
        if controls.chat:
            say, lines = model.action("say"), area.below(area.bottom - 2)
            about = (
                say.consequence
                if say
                else tr("Nobody can hear you at the moment. Esc closes this line.")
            )
            line = controls.remark if controls.remark.text else Line(about, "faint")
            canvas.fill(lines)
            canvas.put(lines.x, lines.y, line.text, line.tone, lines.width)
            controls.chat.paint(
                canvas, lines.below(lines.y + 1), tr_as("before a line of chat", "Say") + " ▸"
            )
            send = [("Enter", tr_as("key bar", "send"))] if say else []
            paint_keys(canvas, self.press, [*send, ("Esc", tr_as("key bar", "cancel"))])
        elif model.prompts:
            # A dialog would take the keys from under the fingers of somebody who is typing.
            bar = Area(0, canvas.height - 1, canvas.width, 1)
            canvas.fill(bar, "alert")
            canvas.put(
                1,
                bar.y,
                tr("Esc to answer: {question}", question=model.prompts[0].text),
                "alert",
                bar.width - 2,
            )
            canvas.on_click(bar, partial(open_menu, controls))
        else:
            paint_keys(canvas, self.press, keys)

    def _common_command(self, key: str) -> bool:
        controls = self.controls
        if key == "escape":
            open_menu(controls)
        elif key in ("?", "f1"):
            read_help(controls)
        elif key == "+":
            controls.invite_phones()
        elif key == "f2":
            invite_a_friend(controls)
        elif key == "*" and controls.model.board:
            controls.toggle_beneath()
        else:
            return False
        return True

    def _press_in_chat(self, field: Field, key: str) -> None:
        controls = self.controls
        controls.remark = Line()
        if key == "enter" and field.text.strip():
            say = controls.model.action("say")
            if say and controls.send(say, field.text.strip()):
                controls.chat = None
        elif key in ("enter", "escape"):
            controls.chat = None
        elif not field.move(key):
            field.press(key)
