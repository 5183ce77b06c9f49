"""How phones get in: the QR code, the short address and code, and who has arrived."""

import asyncio
import os
import sys
import webbrowser
from functools import partial

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.help import read_trust
from p2p_sequence.console.screen.menu import open_menu
from p2p_sequence.console.screen.pages.stage import bar_style, headline
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.qr import paint_qr, qr_size
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import Choice, Chooser, for_the_key_bar, paint_keys
from p2p_sequence.language import Phrase, tr, tr_as
from p2p_sequence.presenter.model import Line, Model, PhoneInvitation

_NO_TABLE = Phrase("They can sit down once you go back and host or join a table.")
_BEGIN = "begin"
_TEXT_WIDTH = 56
_NARROWEST_TEXT = 34


class PhonesPage(Page):
    """It lies over the page of whatever stage it is, and shows that stage's status."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._chooser = Chooser(self._choices)
        self._link = ""
        """One that no browser would open. The owner's is a secret, so it shows only then."""
        self._opening: asyncio.Task[None] | None = None

    def paint(self, canvas: Canvas) -> None:
        model = self._controls.model
        if (invitation := model.invitation) is None:
            self._controls.shell.dismiss()
            return
        canvas.clear()
        style = bar_style(model.status)
        canvas.fill(Area(0, 0, canvas.width, 1), style)
        x = canvas.put(1, 0, tr("Phones"), f"{style} strong")
        canvas.put(x + 2, 0, headline(model.status) if model.table else _NO_TABLE(), style)
        area = self._paint_code(canvas, invitation)
        area = self._chooser.paint(canvas, self._paint_ways_in(canvas, area, invitation))
        if self._link:
            area = canvas.write(area.below(area.y + 1), tr("No browser would open. The link is:"))
            area = canvas.write(area, self._link, "key")
        elif model.prompts:
            area = canvas.write(area.below(area.y + 1), model.prompts[0].text, "warning")
        else:
            area = canvas.write(area.below(area.y + 1), _arrivals(model), "good")
        canvas.write(area.below(area.y + 1), self._controls.remark.text, "warning")
        marked, leave = (
            self._chooser.current,
            tr_as("key bar", "answer") if model.prompts else tr_as("key bar", "back"),
        )
        enter = (
            for_the_key_bar(marked.label)
            if marked and marked.identity == _BEGIN
            else tr_as("key bar", "do it")
        )
        keys = [
            ("↑↓", tr_as("key bar", "choose")),
            ("Enter", enter),
            ("?", tr_as("key bar", "privacy")),
            ("Esc", leave),
        ]
        paint_keys(canvas, self.press, keys)

    def press(self, key: str) -> None:
        controls = self._controls
        controls.remark = Line()
        if key == "?":
            read_trust(controls)
        elif key not in ("escape", "+"):
            self._chooser.press(key)
        elif self._controls.model.prompts:
            open_menu(self._controls)
        else:
            self._controls.shell.dismiss()

    def _paint_code(self, canvas: Canvas, invitation: PhoneInvitation) -> Area:
        """Returns the room beside the QR code."""
        width, height = qr_size(invitation.qr, canvas.ascii_only)
        room = canvas.height - 2
        if height > room or width + 3 + _NARROWEST_TEXT > canvas.width:
            area = Area((canvas.width - 76) // 2, 2, 76, room - 1)
            needed = f"{width + 3 + _NARROWEST_TEXT}x{height + 2}"
            area = canvas.write(
                area, tr("The QR code needs a window of {needed}.", needed=needed), "warning"
            )
            return canvas.write(area, invitation.join, "key")
        text_width = min(_TEXT_WIDTH, canvas.width - width - 4)
        x, y = (canvas.width - width - 2 - text_width) // 2, 1 + (room - height + 1) // 3
        paint_qr(canvas, x, y, invitation.qr)
        area = Area(x + width + 2, y, text_width, canvas.height - 1 - y)
        return canvas.write(area, tr("Scan it, type a name and sit down."), "strong")

    def _paint_ways_in(self, canvas: Canvas, area: Area, invitation: PhoneInvitation) -> Area:
        area = canvas.write(area.below(area.y + 1), tr("A television, or no camera? Open"), "faint")
        area = canvas.write(area, invitation.address, "key")
        x = canvas.put(area.x, area.y, tr("and type the code"), "faint", area.width - 8)
        canvas.put(x + 1, area.y, invitation.code, "key")
        return area.below(area.y + 2)

    def _choices(self) -> list[Choice]:
        controls, model = self._controls, self._controls.model
        choices = [Choice(tr("Back"), controls.shell.dismiss)]
        # The host need not leave the QR code to begin.
        if next_step := model.action("begin") or model.action("bots"):
            choices.insert(0, Choice(next_step.label, self._take_the_next_step, identity=_BEGIN))
        if invitation := model.invitation:
            links = (
                (tr("Open the shared screen here"), invitation.board),
                (tr("Play my seat in a browser"), invitation.mine),
            )
            choices += [Choice(label, partial(self._browse, link)) for label, link in links if link]
        return choices

    def _take_the_next_step(self) -> None:
        controls = self._controls
        if not controls.shell.is_double_press:
            controls.start_named("begin" if controls.model.action("begin") else "bots")

    def _browse(self, link: str) -> None:
        async def open_link() -> None:
            opened = _has_desktop() and await asyncio.to_thread(webbrowser.open, link)
            self._link = "" if opened else link
            self._controls.shell.redraw()

        self._opening = asyncio.create_task(open_link())


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser on this very terminal."""
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return has_display or sys.platform in ("win32", "darwin")


def _arrivals(model: Model) -> str:
    names = [seat.name for seat in model.table.seats if seat.name] if model.table else []
    return tr("At the table: {names}", names=", ".join(names)) if names else ""
