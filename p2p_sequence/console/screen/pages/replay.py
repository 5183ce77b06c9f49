"""Stepping through a recorded game with the hands open."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen import panel
from p2p_sequence.console.screen.board import Marks, paint_board, spaces
from p2p_sequence.console.screen.cards import label, paint_hand, paint_row
from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.help import read_replay_help
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, wrapped
from p2p_sequence.console.screen.toolkit.shell import Page
from p2p_sequence.console.screen.toolkit.widgets import paint_keys, paint_title
from p2p_sequence.language import tr, tr_as
from p2p_sequence.presenter.model import Line, Model, Replay, ShownSeat, Table
from p2p_sequence.presenter.wording.review import COSTLIEST
from p2p_sequence.rules.board import SPACE_NAMED
from p2p_sequence.rules.moves import Move

_COMMANDS = {
    **dict.fromkeys(("right", " ", "enter", "wheel-down"), ("step", 1)),
    **dict.fromkeys(("left", "backspace", "wheel-up"), ("step", -1)),
    **dict.fromkeys(("down", "pagedown"), ("step", 10)),
    **dict.fromkeys(("up", "pageup"), ("step", -10)),
    **dict.fromkeys(("n", "tab"), ("turning", 1)),
    **dict.fromkeys(("p", "s-tab"), ("turning", -1)),
    "home": ("go", 0),
}


class ReplayPage(Page):
    def __init__(self, controls: Controls) -> None:
        self._controls = controls

    def paint(self, canvas: Canvas) -> None:
        model, layout = self._controls.model, Layout.fitting(canvas.width, canvas.height)
        table, board, replay = model.table, model.board, model.replay
        column = paint_title(canvas, model.title)
        if not (table and board and replay and model.game):
            canvas.write(column, model.status.text)
            paint_keys(canvas, self.press, [("q", tr_as("key bar", "quit"))])
            return
        advised = Move.read(replay.advice.move) if replay.advice and replay.advice.move else None
        marks = Marks(
            cursor=SPACE_NAMED[board.last] if board.last and not board.winning else None,
            lit=[advised.space] if advised and advised.space is not None else [],
            winning=spaces(board.winning),
            beneath=self._controls.shows_beneath,
        )
        paint_board(canvas, layout, model.game.chips, marks)
        area = panel.paint_score(canvas, layout.panel, table)
        area = area.below(area.y + 1)
        under = Area(layout.footer.x, layout.hand.y, layout.board.width - 1, 0)
        under = replace(under, height=layout.footer.y - under.y)
        if replay.costliest and _rows(replay, under.width) > under.height:
            # They need the room that the hands had.
            wide = replace(under, width=layout.footer.width)
            _paint_costliest(canvas, max(wide, area.indented(1), key=_size), replay)
        elif replay.costliest:
            _paint_seats(canvas, area, table.seats)
            _paint_costliest(canvas, under, replay)
        else:
            area = self._paint_hands(canvas, layout, area, model, table, advised)
            panel.paint_piles(canvas, area.below(area.y + 1), board)
        self._paint_footer(canvas, layout.footer, model, replay)
        keys = [("←", tr_as("key bar", "back")), ("→", tr_as("key bar", "forth"))]
        if replay.turning:
            keys.append(("n", tr_as("key bar", "next turning point")))
        if model.action("advise"):
            keys.append(("!", tr_as("key bar", "what hard plays")))
        paint_keys(
            canvas,
            self.press,
            [*keys, ("?", tr_as("key bar", "help")), ("q", tr_as("key bar", "quit"))],
        )

    def press(self, key: str) -> None:
        controls, key = self._controls, key.lower()
        controls.remark = Line()
        if key in _COMMANDS:
            self._send(*_COMMANDS[key])
        elif key == "end" and controls.model.replay:
            self._send("go", controls.model.replay.last)
        elif key == "!":
            controls.start_named("advise")
        elif key == "*":
            controls.toggle_beneath()
        elif key in ("?", "f1"):
            read_replay_help(controls)
        elif key in ("q", "escape"):
            controls.start_named("back")

    def _send(self, name: str, number: int) -> None:
        if action := self._controls.model.action(name):
            self._controls.send(action, str(number))

    def _paint_hands(
        self,
        canvas: Canvas,
        layout: Layout,
        area: Area,
        model: Model,
        table: Table,
        advised: Move | None,
    ) -> Area:
        if layout.panel.width < 44 and len(table.seats) > 6:
            # Twelve names and hands do not fit beside the board, so half of them go under it.
            under = Area(
                layout.board.x, layout.hand.y, layout.board.width, layout.footer.y - layout.hand.y
            )
            _paint_seats(canvas, under, table.seats[:6])
            return _paint_seats(canvas, area, table.seats[6:])
        if model.hand:
            cards = [held.card for held in model.hand.cards]
            chosen = cards.index(advised.card) if advised and advised.card in cards else None
            paint_hand(canvas, layout.hand, model.hand.cards, chosen)
        return _paint_seats(canvas, area, table.seats)

    def _paint_footer(self, canvas: Canvas, area: Area, model: Model, replay: Replay) -> None:
        line = self._controls.remark if self._controls.remark.text else model.guidance
        if replay.advice:
            line = Line(replay.advice.text, "good" if replay.advice.move else "faint")
        if len(wrapped(line.text, area.width)) > 1:
            canvas.write(area.first(2), line.text, line.tone)
        else:
            canvas.put(area.x, area.y, model.status.text, "strong", area.width)
            canvas.put(area.x, area.y + 1, line.text, line.tone)
        width, y, last = area.width - 1, area.y + 2, max(replay.last, 1)
        canvas.put(area.x, y, "─" * width, "faint")
        for x in range(width):
            position = round(x * last / (width - 1))
            canvas.on_click(Area(area.x + x, y, 1, 1), partial(self._send, "go", position))
        for position in [*replay.turning, replay.at]:
            x = area.x + round(position * (width - 1) / last)
            canvas.put(
                x,
                y,
                *(("█", "key") if position == replay.at else ("!", "warning")),
            )
            canvas.on_click(Area(x, y, 1, 1), partial(self._send, "go", position))


def _rows(replay: Replay, width: int) -> int:
    return 1 + sum(len(wrapped(line, width)) for line in replay.costliest)


def _size(area: Area) -> int:
    return area.width * area.height


def _paint_costliest(canvas: Canvas, area: Area, replay: Replay) -> None:
    all_fit = _rows(replay, area.width) <= area.height
    area = canvas.write(area, COSTLIEST(), "key")
    for line in replay.costliest:
        if not all_fit and len(wrapped(line, area.width)) >= area.height:
            canvas.put(area.x, area.y, tr("Press ? for the rest."), "faint")
            break
        area = canvas.write(area, line)


def _paint_seats(canvas: Canvas, area: Area, seats: Sequence[ShownSeat]) -> Area:
    longest = max(columns(seat.name) for seat in seats)
    most_cards = max(len(seat.shown or ()) for seat in seats)
    one_line = 4 + longest + 4 * most_cards <= area.width
    for seat in seats:
        cards = seat.shown or ()
        if area.height < (1 if one_line else 2):
            break
        canvas.put(area.x, area.y, "▸" if seat.moving else "", "key")
        panel.paint_shape(canvas, area.x + 1, area.y, seat.team)
        canvas.put(area.x + 3, area.y, seat.name, "strong" if seat.moving else "", area.width - 3)
        indent = max(0, min(3, area.width - len(" ".join(map(label, cards)))))
        x, y = (area.x + 4 + longest, area.y) if one_line else (area.x + indent, area.y + 1)
        if seat.state == "left":
            canvas.put(x, y, tr("left the table"), "faint")
        paint_row(canvas, Area(x, y, area.right - x, 1), cards)
        area = area.below(y + 1)
    return area
