"""The invitation for friends far away, on a page from which the terminal lets it be copied."""

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.panel import paint_feed
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import paint_keys, paint_title
from p2p_sequence.language import tr, tr_as


class InvitationPage(Page):
    leaves_the_mouse_alone = True

    def __init__(self, controls: Controls) -> None:
        self._controls = controls

    def paint(self, canvas: Canvas) -> None:
        if (sheet := self._controls.model.sheet("invitation")) is None:
            self._controls.shell.dismiss()
            return
        area = paint_title(canvas, sheet.title)
        for section in sheet.sections:
            area = canvas.write(area, section.heading, "faint")
            for line in section.lines:
                area = (paint_invitation if section.verbatim else Canvas.write)(canvas, area, line)
            area = area.below(area.y + 1)
        area = canvas.write(area, tr("Select it with the mouse to copy it."), "faint")
        paint_feed(canvas, area.below(area.y + 1), self._controls.model.feed)
        paint_keys(canvas, self.press, [("Esc", tr_as("key bar", "back"))])

    def press(self, key: str) -> None:
        if key in ("escape", "enter", "f2"):
            self._controls.shell.dismiss()


def paint_invitation(canvas: Canvas, area: Area, invitation: str) -> Area:
    """One that needs two lines is broken between its words and its relay."""
    too_long = len(invitation) > area.width
    return canvas.write(area, invitation.replace("@", " @") if too_long else invitation, "key")


def invite_a_friend(controls: Controls) -> None:
    if controls.model.sheet("invitation") is None:
        controls.start_named("internet")
    if controls.model.sheet("invitation"):
        controls.shell.open(InvitationPage(controls))
