"""Stepping through a recorded game with the hands open."""

from functools import partial

from p2p_sequence.bots.odds import turning_points
from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen import panel, sheets
from p2p_sequence.console.screen.board import Marks, paint_board, winning_spaces
from p2p_sequence.console.screen.cards import label, paint_hand, paint_row
from p2p_sequence.console.screen.layout import Layout
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas
from p2p_sequence.console.screen.toolkit.dialogs import Sheet
from p2p_sequence.console.screen.toolkit.shell import Question, Shell
from p2p_sequence.console.screen.toolkit.widgets import paint_keys, paint_title
from p2p_sequence.presenter.wording.phrases import describe_result, team_name, what_was_verified
from p2p_sequence.table.events import Audit, Frame

_STEPS = {
    **dict.fromkeys(("right", " ", "enter", "wheel-down"), 1),
    **dict.fromkeys(("left", "backspace", "wheel-up"), -1),
    **dict.fromkeys(("down", "pagedown"), 10),
    **dict.fromkeys(("up", "pageup"), -10),
}
_KEYS = (
    "←→ go back and forth by one move, and ↑↓ by ten. Home and End go to the ends.",
    "n and p go to the next and the previous turning point, marked ! on the line.",
    "A card shown as ?? was never played or shown, so the record cannot know it.",
)


async def replay(audit: Audit, ascii_only: bool) -> None:
    await Shell(ascii_only).run(partial(watch, audit=audit))


async def watch(shell: Shell, audit: Audit) -> None:
    await shell.ask(ReplayPage(shell, audit))


class ReplayPage(Question[None]):
    """Position `n` is the table after `n` moves."""

    def __init__(self, shell: Shell, audit: Audit) -> None:
        super().__init__()
        self._shell = shell
        self._audit = audit
        self._last = len(audit.frames) - 1
        swings = turning_points([frame.game for frame in audit.frames]) if audit.moves else {}
        self._swings = {index + 1: swing for index, swing in swings.items()}
        self._at = 0

    def paint(self, canvas: Canvas) -> None:
        audit, layout = self._audit, Layout.fitting(canvas.width, canvas.height)
        column = paint_title(canvas, f"Replay: move {self._at} of {len(audit.moves)}")
        if not audit.frames:
            canvas.write(column, "This game stopped before the cards were dealt.")
            paint_keys(canvas, self.press, [("q", "quit")])
            return
        frame = audit.frames[self._at]
        space = audit.moves[self._at - 1].move.space if self._at else None
        winning = winning_spaces(frame.game)
        marks = Marks(cursor=None if winning else space, winning=winning)
        paint_board(canvas, layout, frame.game.chips, marks)
        area = panel.paint_score(canvas, layout.panel, frame.game)
        if layout.panel.width >= 44 or len(audit.players) <= 6:
            if frame.move:
                self._paint_next_hand(canvas, layout, frame, frame.move.seat)
            area = self._paint_hands(canvas, area.below(area.y + 1), frame, 0, len(audit.players))
        else:
            # Twelve names and hands do not fit beside the board, so half of them go under it.
            under = Area(layout.board.x, layout.hand.y, layout.board.width, 6)
            self._paint_hands(canvas, under, frame, 0, 6)
            area = self._paint_hands(canvas, area.below(area.y + 1), frame, 6, len(audit.players))
        panel.paint_piles(canvas, area.below(area.y + 1), frame.game)
        self._paint_footer(canvas, layout.footer)
        keys = [("←", "back"), ("→", "forth"), *[("n", "next turning point")] * bool(self._swings)]
        paint_keys(canvas, self.press, [*keys, ("?", "help"), ("q", "quit")])

    def press(self, key: str) -> None:
        key = {"←": "left", "→": "right"}.get(key, key)
        if key in _STEPS:
            self._go(self._at + _STEPS[key])
        elif key in ("home", "end"):
            self._go(0 if key == "home" else self._last)
        elif key == "n":
            self._go(min((n for n in self._swings if n > self._at), default=self._last))
        elif key == "p":
            self._go(max((n for n in self._swings if n < self._at), default=0))
        elif key == "?":
            self._shell.open(Sheet(self._shell, "Replay", self._help))
        elif key in ("q", "escape"):
            self.answer(None)

    def _go(self, position: int) -> None:
        self._at = max(0, min(position, self._last))

    def _help(self) -> sheets.Sections:
        verified = what_was_verified(self._audit.verdict, self._audit.players)
        return [("Keys", _KEYS), ("This record", verified), *sheets.rules(self._audit.settings)]

    def _paint_next_hand(self, canvas: Canvas, layout: Layout, frame: Frame, seat: int) -> None:
        paint_hand(canvas, layout.hand, frame.hands[seat], frame.game.chips)
        if layout.spare.height:
            name = self._audit.players[seat].name
            canvas.put(
                layout.hand.x, layout.spare.y, f"{name} moves next, with this hand.", "faint"
            )

    def _paint_hands(self, canvas: Canvas, area: Area, frame: Frame, start: int, end: int) -> Area:
        longest = max(columns(player.name) for player in self._audit.players)
        one_line = 4 + longest + 4 * (self._audit.settings.hand_size + 1) <= area.width
        for seat in range(start, end):
            moving = frame.move is not None and frame.move.seat == seat
            canvas.put(area.x, area.y, "▸" * moving, "key")
            panel.paint_shape(canvas, area.x + 1, area.y, self._audit.settings.team(seat))
            name = self._audit.players[seat].name
            canvas.put(area.x + 3, area.y, name, "strong" * moving, area.width - 3)
            indent = max(0, min(3, area.width - len(" ".join(map(label, frame.hands[seat])))))
            x, y = (area.x + 4 + longest, area.y) if one_line else (area.x + indent, area.y + 1)
            if seat in frame.game.absent:
                canvas.put(x, y, "left the table", "faint")
            paint_row(canvas, Area(x, y, area.right - x, 1), frame.hands[seat])
            area = area.below(y + 1)
        return area

    def _paint_footer(self, canvas: Canvas, area: Area) -> None:
        audit, at = self._audit, self._at
        text = (
            f"{panel.told(audit.moves[at - 1], audit.players)}." if at else "The cards are dealt."
        )
        canvas.put(area.x, area.y, text, "strong", area.width)
        if at == self._last:
            text = describe_result(audit.verdict, audit.players, audit.settings)
            canvas.put(area.x, area.y + 1, text, "good", area.width)
        elif swing := self._swings.get(at):
            way = "rose" if swing > 0 else "fell"
            team = team_name(audit.settings.team(audit.moves[at - 1].seat))
            size = f"{abs(swing) * 100:.0f} in 100"
            text = f"A turning point: {team}'s chances {way} by about {size}."
            canvas.put(area.x, area.y + 1, text, "warning", area.width)
        width, y, last = area.width - 1, area.y + 2, max(self._last, 1)
        canvas.put(area.x, y, "─" * width, "faint")
        for x in range(width):
            position = round(x * last / (width - 1))
            canvas.on_click(Area(area.x + x, y, 1, 1), partial(self._go, position))
        for position in [*self._swings, at]:
            x = area.x + round(position * (width - 1) / last)
            canvas.put(x, y, *(("█", "key") if position == at else ("!", "warning")))
            canvas.on_click(Area(x, y, 1, 1), partial(self._go, position))
