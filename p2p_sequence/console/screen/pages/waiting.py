"""The pages on which there is only waiting to do: the search for the table, and the shuffle."""

from p2p_sequence.console.screen import sheets
from p2p_sequence.console.screen.panel import paint_feed
from p2p_sequence.console.screen.toolkit.canvas import Action, Area, Canvas
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import paint_keys, paint_progress, paint_title
from p2p_sequence.console.screen.visit import Visit
from p2p_sequence.presenter.wording.phrases import waiting_for
from p2p_sequence.table.events import Snapshot


class _WaitingPage(Page):
    def __init__(self, visit: Visit, leave: Action, ways_out: tuple[str, ...]) -> None:
        self._visit = visit
        self._leave = leave
        self._ways_out = ways_out

    def press(self, key: str) -> None:
        if self._visit.chat_press(key):
            return
        if key in self._ways_out:
            self._leave()
        else:
            self._visit.stray_press(key)

    def paste(self, text: str) -> None:
        self._visit.chat_paste(text)

    def _paint_foot(self, canvas: Canvas, area: Area, way_out: tuple[str, str]) -> None:
        paint_feed(canvas, area.below(area.y + 1), self._visit.feed)
        self._visit.paint_chat(canvas, area)
        paint_keys(canvas, self.press, self._visit.chat_keys() or [way_out])


class SearchPage(_WaitingPage):
    def __init__(self, visit: Visit, leave: Action) -> None:
        super().__init__(visit, leave, ("escape", "q"))

    def paint(self, canvas: Canvas) -> None:
        area = paint_title(canvas, "")
        if self._visit.tally.games:
            title = "Setting up the rematch..."
            text = f"It starts when the others want one too. {self._visit.tally}"
        else:
            title = "Looking for the table..."
            text = (
                "If this takes long, check that you are on the same network as the host, or join "
                "by the address that their screen shows. p2p-sequence doctor can say what is wrong."
            )
        area = canvas.write(area, title, "strong")
        area = canvas.write(area.below(area.y + 1), text, "faint")
        self._paint_foot(canvas, area, ("Esc", "give up"))


class ShufflePage(_WaitingPage):
    def __init__(self, visit: Visit, first: Snapshot, leave: Action) -> None:
        super().__init__(visit, leave, ("q",))
        self._first = first

    def paint(self, canvas: Canvas) -> None:
        table = self._visit.session.table or self._first
        area = canvas.write(paint_title(canvas, "Shuffling"), waiting_for(table), "strong")
        paint_progress(canvas, Area(area.x, area.y + 1, area.width, 1), table.progress)
        why = "Everyone shuffles in turn, so nobody can stack the deck or see your cards."
        area = canvas.write(area.below(area.y + 3), why, "faint")
        for heading, lines in sheets.rules(table.game.settings):
            area = canvas.write(area.below(area.y + 1), heading, "key")
            for line in lines:
                area = canvas.write(area, line)
        self._paint_foot(canvas, area, ("q", "leave for now"))
