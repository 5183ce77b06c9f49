"""The page at the end: the winning line, the running score, and what to do next."""

from p2p_sequence.console.screen import panel
from p2p_sequence.console.screen.board import Marks, paint_board, spaces
from p2p_sequence.console.screen.help import read_result
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.pages.stage import StagePage, bar_style, headline
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.widgets import KeyHelp, for_the_key_bar
from p2p_sequence.language import tr, tr_as
from p2p_sequence.presenter.model import Line, Model, Summary, Table

_COMMANDS = {"left": "replay", "tab": "lobby"}
_ON_ENTER = ("sit", "rematch")


class ClosingPage(StagePage):
    def paint(self, canvas: Canvas) -> None:
        model, layout = self.controls.model, Layout.fitting(canvas.width, canvas.height)
        table, board, ending = model.table, model.board, model.ending
        if not (table and board and ending and model.game):
            return
        style = bar_style(model.status)
        canvas.fill(Area(0, 0, canvas.width, 1), style)
        canvas.centre(0, _banner(model), f"{style} strong")
        marks = Marks(winning=spaces(board.winning), beneath=self.controls.shows_beneath)
        paint_board(canvas, layout, model.game.chips, marks)
        footer, top = layout.footer, layout.board.bottom + 1
        side = panel.paint_score(canvas, layout.panel.first(layout.board.height), table)
        side = side.below(side.y + 1).indented(1)
        below = Area(footer.x, top, footer.width, footer.bottom - top)
        cramped = below.height < 10
        below = self._paint_what_next(canvas, below, model)
        below = below.below(below.y + (below.height > 8))
        account, talk = (side, below.first(below.height - 2)) if cramped else (below, side)
        _paint_account(canvas, account, table, ending)
        panel.paint_feed(canvas, talk, model.feed)
        self.paint_foot(canvas, footer, self._keys(model))

    def command(self, key: str) -> bool:
        self.controls.remark = Line()
        if key == "?":
            read_result(self.controls)
            return True
        if key == "enter":
            return self.enter(*_ON_ENTER)
        return self.start_first(_COMMANDS.get(key, ""))

    def _paint_what_next(self, canvas: Canvas, area: Area, model: Model) -> Area:
        if model.moves:
            area = canvas.write(area, model.moves[-1].text)
        line = self.controls.message
        line = line if line.text else model.guidance
        return canvas.write(area, line.text, f"strong {line.tone}")

    def _keys(self, model: Model) -> list[KeyHelp]:
        keys = {
            "say": ("/", tr_as("key bar", "chat")),
            "replay": ("←", tr_as("key bar", "replay")),
            "lobby": ("Tab", tr_as("key bar", "lobby")),
        }
        allowed = [key for name, key in keys.items() if model.action(name)]
        enter = [("Enter", for_the_key_bar(it.label)) for it in map(model.action, _ON_ENTER) if it][
            :1
        ]
        return [
            *allowed,
            ("?", tr_as("key bar", "details")),
            *enter,
            ("Esc", tr_as("key bar", "menu, quit")),
        ]


def _is_asked(model: Model) -> bool:
    """Whether somebody wants a rematch that I have not yet agreed to."""
    return _enter_is_rematch(model) and model.guidance.tone == "good"


def _enter_is_rematch(model: Model) -> bool:
    return model.action("rematch") is not None and model.action("sit") is None


def _banner(model: Model) -> str:
    text = headline(model.status)
    if (match := model.table and model.table.match) and not match.over:
        return (
            " ".join((text, tr("Press Enter for the next game.")))
            if _enter_is_rematch(model)
            else text
        )
    if match:
        return f"★  {text}  ★" if model.status.tone == "win" else text
    if _is_asked(model):
        return " ".join((text, tr("Press Enter to accept the rematch.")))
    if model.status.tone == "win":
        return f"★ ★ ★  {text}  ★ ★ ★"
    return " ".join((text, tr("Press Enter for a rematch."))) if _enter_is_rematch(model) else text


def _paint_account(canvas: Canvas, area: Area, table: Table, ending: Summary) -> Area:
    area = canvas.write(area, ending.result, "strong")
    area = panel.paint_standings(canvas, area.below(area.y + 1), table)
    return canvas.write(area, ending.saving, "faint")
