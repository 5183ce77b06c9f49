"""The invitation for friends far away, on a page from which the terminal lets it be copied."""

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.toolkit.canvas import Canvas
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import paint_keys, paint_title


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
                area = canvas.write(area, line, "key" if section.verbatim else "")
            area = area.below(area.y + 1)
        area = canvas.write(area, "Select it with the mouse to copy it.", "faint")
        canvas.write(area.below(area.y + 1), self._controls.model.status.text, "strong")
        paint_keys(canvas, self.press, [("Esc", "back")])

    def press(self, key: str) -> None:
        if key in ("escape", "enter", "f2"):
            self._controls.shell.dismiss()


def invite_a_friend(controls: Controls) -> None:
    if controls.model.sheet("invitation") is None:
        controls.start_named("internet")
    if controls.model.sheet("invitation"):
        controls.shell.open(InvitationPage(controls))
