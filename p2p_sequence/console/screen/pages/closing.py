"""The page at the end: the winning line, what was verified, and what to do next."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from p2p_sequence.console.screen import panel, sheets
from p2p_sequence.console.screen.board import Marks, paint_board, winning_spaces
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, clipped
from p2p_sequence.console.screen.toolkit.dialogs import Sheet
from p2p_sequence.console.screen.toolkit.shell import Page, Shell
from p2p_sequence.console.screen.toolkit.widgets import paint_keys
from p2p_sequence.console.screen.visit import Visit
from p2p_sequence.presenter.wording.phrases import describe_result, names_of, what_was_verified
from p2p_sequence.table.events import Snapshot, Verdict

Wish: TypeAlias = Literal["rematch", "replay", "leave"]

_WISHES: dict[str, Wish] = {"r": "rematch", "w": "replay", "q": "leave"}


class ClosingPage(Page):
    def __init__(
        self,
        shell: Shell,
        visit: Visit,
        table: Snapshot,
        verdict: Verdict,
        wish: Callable[[Wish], None],
    ) -> None:
        self._shell = shell
        self._visit = visit
        self._table = table
        self._first = verdict
        self._wish = wish

    @property
    def _verdict(self) -> Verdict:
        return self._visit.ended.verdict if self._visit.ended else self._first

    def paint(self, canvas: Canvas) -> None:
        table, layout = self._table, Layout.fitting(canvas.width, canvas.height)
        headline, style = self._headline()
        if request := self._request():
            headline = f"{headline}  {request}"
        canvas.fill(Area(0, 0, canvas.width, 1), style)
        canvas.centre(0, headline, f"{style} strong")
        paint_board(canvas, layout, table.game.chips, Marks(winning=winning_spaces(table.game)))
        footer = layout.footer
        side = Area(layout.panel.x, layout.panel.y, layout.panel.width, layout.board.height)
        side = panel.paint_score(canvas, side, table.game)
        side = Area(side.x + 1, side.y + 1, side.width - 1, side.height - 1)
        top = layout.board.bottom + 1
        below = Area(footer.x, top, footer.width, footer.bottom - top)
        if below.height < 10:
            side = self._paint_account(canvas, side)
            panel.paint_feed(canvas, side.below(side.y + 1), self._talk())
            canvas.write(below, self._last_move())
        else:
            self._paint_account(canvas, canvas.write(below, self._last_move()))
            panel.paint_feed(canvas, side, self._talk())
        self._visit.paint_chat(canvas, footer)
        rematch = "rematch: accept" if self._visit.rematchers else "rematch"
        keys = [("r", rematch), ("w", "watch it again"), ("/", "chat"), ("?", "details")]
        paint_keys(canvas, self.press, self._visit.chat_keys() or [*keys, ("q", "quit")])

    def press(self, key: str) -> None:
        if self._visit.chat_press(key):
            return
        if wish := _WISHES.get(key.lower()):
            self._wish(wish)
        elif key == "?":
            self._shell.open(Sheet(self._shell, "The game in full", self._details))
        else:
            self._visit.stray_press(key)

    def paste(self, text: str) -> None:
        self._visit.chat_paste(text)

    def _headline(self) -> tuple[str, str]:
        result, settings = self._verdict.result, self._table.game.settings
        if result is None or result.reason == "cheat":
            return "The game was stopped.", "alert"
        if result.winner is None:
            return "A draw.", "bar"
        if result.winner != settings.team(self._table.seat):
            return "Not this time." + " Press r for a rematch." * (not self._request()), "bar"
        winner = "YOUR TEAM WINS" if settings.players > settings.teams else "YOU WIN"
        return f"★ ★ ★  {winner}  ★ ★ ★", "my-turn"

    def _request(self) -> str:
        asking = self._visit.rematchers
        if len(asking) > 1:
            return f"{len(asking)} players want a rematch: press r."
        name = clipped(names_of(asking, self._table.players), 20)
        return f"{name} wants a rematch: press r." * bool(asking)

    def _result(self) -> str:
        return describe_result(self._verdict, self._table.players, self._table.game.settings)

    def _last_move(self) -> str:
        table = self._table
        return f"{panel.told(table.moves[-1], table.players, table.seat)}." if table.moves else ""

    def _talk(self) -> list[tuple[str, str]]:
        return [entry for entry in self._visit.feed if entry[1] != "faint"]

    def _paint_account(self, canvas: Canvas, area: Area) -> Area:
        area = canvas.write(area, self._result(), "strong")
        if self._visit.tally.games > 1:
            rest = canvas.write(Area(area.x, area.y, area.width, 2), self._running_score())
            area = area.below(min(rest.y, area.y + 2))
        area = canvas.write(area.below(area.y + 1), "What your computer checked", "key")
        for line in what_was_verified(self._verdict, self._table.players):
            area = canvas.write(area, line)
        if self._visit.ended is None:
            area = canvas.write(area, "Saving the record...", "faint")
        return area

    def _running_score(self) -> str:
        return str(self._visit.tally)

    def _details(self) -> sheets.Sections:
        ended = self._visit.ended
        record = (
            [str(ended.record), "Anyone can check it with: p2p-sequence verify FILE"]
            if ended
            else []
        )
        return [
            ("The result", [self._result(), *[self._running_score()] * bool(ended)]),
            ("What your computer checked", what_was_verified(self._verdict, self._table.players)),
            ("The record", record or ["It is still being saved."]),
            *sheets.history(self._visit, self._table),
        ]
