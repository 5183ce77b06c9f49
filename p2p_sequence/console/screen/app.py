"""The way in: hold the terminal for an evening, and keep up the page that suits its stage."""

from collections.abc import Callable

from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.pages.closing import ClosingPage
from p2p_sequence.console.screen.pages.home import HomePage
from p2p_sequence.console.screen.pages.lobby import LobbyPage
from p2p_sequence.console.screen.pages.phones import PhonesPage
from p2p_sequence.console.screen.pages.replay import ReplayPage
from p2p_sequence.console.screen.pages.setup import SetupPage, question_page
from p2p_sequence.console.screen.pages.standings import StandingsPage
from p2p_sequence.console.screen.pages.table import TablePage
from p2p_sequence.console.screen.pages.waiting import WaitingPage
from p2p_sequence.console.screen.toolkit.canvas import Canvas
from p2p_sequence.console.screen.toolkit.shell import Page, Shell
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.model import Line, Model, Stage
from p2p_sequence.presenter.viewer import OWNER

_PAGES: dict[Stage, Callable[[Controls], Page]] = {
    "menu": HomePage,
    "finding": HomePage,
    "setup": SetupPage,
    "question": question_page,
    "lobby": LobbyPage,
    "game": TablePage,
    "closing": ClosingPage,
    "replay": ReplayPage,
    "standings": StandingsPage,
    "over": lambda _: Page(),
}


async def show(evening: Evening, ascii_only: bool) -> None:
    """Run the evening on the full screen. Its failure comes out here, and so does Ctrl-C."""
    shell = Shell(ascii_only)
    detach = evening.attach(OWNER, shell.redraw)
    try:
        await shell.run(_CurrentPage(Controls(shell, evening)), evening.run)
    finally:
        detach()


class _CurrentPage(Page):
    """Looks at the stage before every key, so that keys typed ahead reach the page that follows."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._scene: tuple[str, object] = ("", None)
        self._page = Page()
        self._call = 0

    def paint(self, canvas: Canvas) -> None:
        self._follow().paint(canvas)

    def press(self, key: str) -> None:
        self._follow().press(key)

    def paste(self, text: str) -> None:
        self._follow().paste(text)

    def _follow(self) -> Page:
        controls, model = self._controls, self._controls.model
        # One question may follow another, and each needs a page of its own.
        if (scene := (model.stage, model.action("answer"))) != self._scene:
            self._turn_page(model, from_lobby=self._scene[0] == "lobby")
            self._scene = scene
        if model.call > self._call:
            self._call = model.call
            controls.shell.bell()
        if model.invitation and controls.awaits_invitation:
            controls.awaits_invitation = False
            controls.shell.open(PhonesPage(controls))
        return self._page

    def _turn_page(self, model: Model, from_lobby: bool) -> None:
        controls = self._controls
        self._page = _PAGES.get(model.stage, WaitingPage)(controls)
        controls.remark = Line()
        # The QR code stays up until there is a game to see with other people in it. One who comes
        # only to watch has had no lobby in which to see it.
        has_seen_it = from_lobby or model.me is not None
        if model.stage in ("shuffling", "game") and _has_company(model) and has_seen_it:
            controls.awaits_invitation = False
        elif isinstance(controls.shell.dialog, PhonesPage):
            return
        controls.shell.dismiss()


def _has_company(model: Model) -> bool:
    seats = model.table.seats if model.table else ()
    return any(seat.kind != "bot" and not seat.mine for seat in seats)
