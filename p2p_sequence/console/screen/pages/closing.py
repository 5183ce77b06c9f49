"""The page at the end: the winning line, what was verified, and what to do next."""

from p2p_sequence.console.screen import panel
from p2p_sequence.console.screen.board import Marks, paint_board, spaces
from p2p_sequence.console.screen.help import read_result
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.pages.stage import StagePage, bar_style, headline
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.widgets import KeyHelp
from p2p_sequence.presenter.model import Line, Model, Summary, Table

_COMMANDS = {"r": "rematch", "w": "replay", "enter": "sit", "tab": "lobby", "q": "leave"}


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
        return self.start_first(_COMMANDS.get(key.lower(), ""))

    def _paint_what_next(self, canvas: Canvas, area: Area, model: Model) -> Area:
        if model.moves:
            area = canvas.write(area, model.moves[-1].text)
        line = self.controls.message
        if not (line.text or _is_asked(model)):
            line = model.guidance
        return canvas.write(area, line.text, f"strong {line.tone}")

    def _keys(self, model: Model) -> list[KeyHelp]:
        keys = {
            "rematch": ("r", "rematch: accept" if _is_asked(model) else "rematch"),
            "sit": ("Enter", "sit down"),
            "replay": ("w", "replay"),
            "lobby": ("Tab", "lobby"),
            "say": ("/", "chat"),
            "leave": ("q", "quit"),
        }
        allowed = [key for name, key in keys.items() if model.action(name)]
        return [*allowed, ("?", "details"), ("Esc", "menu")]


def _is_asked(model: Model) -> bool:
    """Whether somebody wants a rematch that I have not yet agreed to."""
    return model.action("rematch") is not None and model.guidance.tone == "good"


def _banner(model: Model) -> str:
    text = headline(model.status)
    if _is_asked(model):
        return f"{text}  {model.guidance.text} Press r."
    if model.status.tone == "win":
        return f"★ ★ ★  {text}  ★ ★ ★"
    return f"{text} Press r for a rematch." if model.action("rematch") else text


def _paint_account(canvas: Canvas, area: Area, table: Table, ending: Summary) -> Area:
    area = canvas.write(area, ending.result, "strong")
    area = area.below(min(canvas.write(area.first(2), table.score).y, area.y + 2))
    area = canvas.write(area.below(area.y + 1), ending.checked_title, "key")
    for line in ending.checked:
        area = canvas.write(area, line)
    return canvas.write(area, ending.saving, "faint")
