"""The lobby: who sits where, how to join them, and the host's say over the seats."""

from functools import partial

from p2p_sequence.console.columns import columns
from p2p_sequence.console.screen.controls import Controls
from p2p_sequence.console.screen.invitation import paint_invitation
from p2p_sequence.console.screen.menu import open_menu, open_seat
from p2p_sequence.console.screen.pages.stage import StagePage
from p2p_sequence.console.screen.panel import (
    STATE_STYLES,
    paint_feed,
    paint_shape,
    paint_standings,
    watching,
)
from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas, wrapped
from p2p_sequence.console.screen.toolkit.qr import paint_qr, qr_size
from p2p_sequence.console.screen.toolkit.widgets import KeyHelp, for_the_key_bar, paint_title
from p2p_sequence.language import Phrase, tr, tr_as
from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.model import Line, Model, ShownSeat, Table

_SEATS_WIDTH = 44
ON_ENTER = {
    "begin": Phrase("Press Enter to begin."),
    "ready": Phrase("Press Enter to say that you are ready."),
    "bots": Phrase("Press Enter to add bots."),
    "sit": Phrase("Press Enter to sit down."),
}
"""The first of these that is allowed."""
_KEYED = ("team", "keep_team", "phones", "say")
"""The other actions that have a key here."""
_FEED_ROWS = 3
"""Kept for chat and news, whatever else has to give way."""


class LobbyPage(StagePage):
    def __init__(self, controls: Controls) -> None:
        super().__init__(controls)
        self._marked = 1

    def paint(self, canvas: Canvas) -> None:
        model = self.controls.model
        if (table := model.table) is None:
            return
        column = self._paint_qr(canvas, paint_title(canvas, model.title), model)
        area = canvas.write(column, table.description, "faint")
        area = area.below(area.y + (len(table.seats) < 10 or area.height > 24))
        for seat in table.seats:
            self._paint_seat(canvas, Area(area.x, area.y + seat.number, _SEATS_WIDTH - 1, 1), seat)
        side = self._paint_joining(canvas, area.indented(_SEATS_WIDTH).first(13), model)
        area = area.below(max(area.y + len(table.seats), side.y) + 1)
        area = self._paint_notes(canvas, area, model, table)
        paint_feed(canvas, area.first(area.height - 2) if self.controls.chat else area, model.feed)
        self.paint_foot(canvas, column, self._keys(model))

    def command(self, key: str) -> bool:
        model = self.controls.model
        self.controls.remark = Line()
        marked = self._mark_at(model)
        if key in ("up", "down") and marked is not None:
            seats = self._markable(model)
            self._marked = seats[(seats.index(marked) + (1 if key == "down" else -1)) % len(seats)]
        elif key == "right" and marked is not None:
            open_seat(self.controls, marked)
        elif key == "delete" and marked is not None:
            self._remove(model, marked)
        elif key == "tab" and (team := self._team_action(model)):
            self.controls.start(team)
        else:
            return key == "enter" and self.enter(*ON_ENTER)
        return True

    def _team_action(self, model: Model) -> Action | None:
        """That of the marked seat if it is one of mine, and otherwise of my first."""
        actions = [each for each in model.actions if each.name in ("team", "keep_team")]
        marked = (each for each in actions if each.seat == self._mark_at(model))
        return next(marked, actions[0] if actions else None)

    def _markable(self, model: Model) -> list[int]:
        seats = {action.seat for action in model.actions if action.place == "seat"}
        return sorted(seat for seat in seats if seat is not None)

    def _mark_at(self, model: Model) -> int | None:
        seats = self._markable(model)
        return self._marked if self._marked in seats else min(seats, default=None)

    def _click(self, seat: int) -> None:
        if seat == self._mark_at(self.controls.model):
            open_seat(self.controls, seat)
        self._marked = seat

    def _remove(self, model: Model, seat: int) -> None:
        if removal := model.action("remove", seat):
            self.controls.start(removal)
        else:
            self.controls.remark = Line(tr("There is nobody to remove."), "warning")

    def _paint_qr(self, canvas: Canvas, column: Area, model: Model) -> Area:
        """A wide window has room for it beside the rest, whose column is returned."""
        if model.invitation is None:
            return column
        width, height = qr_size(model.invitation.qr, canvas.ascii_only)
        x = (canvas.width - column.width - 3 - width) // 2
        if x < 1 or height > column.height:
            return column
        paint_qr(canvas, x + column.width + 3, column.y, model.invitation.qr)
        return Area(x, column.y, column.width, column.height)

    def _paint_seat(self, canvas: Canvas, line: Area, seat: ShownSeat) -> None:
        model = self.controls.model
        if seat.number in self._markable(model):
            canvas.put(line.x, line.y, "▸" if seat.number == self._mark_at(model) else "", "key")
            canvas.on_click(line, partial(self._click, seat.number))
        x = paint_shape(canvas, line.x + 2, line.y, seat.team) + 1
        canvas.put(x, line.y, model.table.teams[seat.team].name if model.table else "", limit=5)
        style = "strong" if seat.name else "faint"
        x = canvas.put(line.x + 10, line.y, seat.name or tr("empty seat"), style, 20) + 1
        if seat.state:
            x = canvas.put(x, line.y, seat.state_word, STATE_STYLES[seat.state]) + 1
        canvas.put(x, line.y, seat.tag and f"({seat.tag})", "faint", line.right - x)

    def _paint_joining(self, canvas: Canvas, area: Area, model: Model) -> Area:
        sections = [(section.heading, section.lines[:2]) for section in model.joining]
        if invitation := model.invitation:
            lines = (invitation.address, tr("phones' code {code}", code=invitation.code))
            sections.append((tr("Phones scan (press +) or open"), lines))
        rows = sum(len(wrapped(heading, area.width)) + len(lines) for heading, lines in sections)
        gap = rows + len(sections) <= area.height + 1 and (rows < 8 or canvas.height > 28)
        for index, (heading, text) in enumerate(sections):
            area = canvas.write(area.below(area.y + (gap and index > 0)), heading, "faint")
            for line in text:
                area = canvas.write(area, line, "key")
        return area

    def _paint_notes(self, canvas: Canvas, area: Area, model: Model, table: Table) -> Area:
        """The most needed come first, and the rest show while the feed keeps its room."""
        message = self.controls.message
        status = (message.text, message.tone) if message.text else (what_next(model), "strong")
        area = canvas.write(area, *status)
        if far_away := model.far_away:
            area = canvas.write(area, far_away.heading, "faint")
            area = paint_invitation(canvas, area, far_away.lines[0])
        warnings = [(note.text, note.tone) for note in table.notes if note.tone != "faint"]
        small = [(note.text, note.tone) for note in table.notes if note.tone == "faint"]
        kept = _FEED_ROWS * bool(model.feed) + 2 * bool(self.controls.chat)
        area = canvas.write(area, table.queue, "warning")
        area = canvas.write(area, table.match.text, "strong") if table.match else area
        area = area.below(paint_standings(canvas, area.first(area.height - kept), table).y)
        for text, style in [
            (table.words, ""),
            *warnings,
            (watching(table), "faint"),
            *small,
        ]:
            if len(wrapped(text, area.width)) <= area.height - kept:
                area = canvas.write(area, text, style)
        if area.height > kept + 2:
            room = area.below(area.y + 1).first(min(2, area.height - kept - 2))
            area = area.below(self._paint_other_actions(canvas, room, model))
        return area.below(area.y + (area.height > kept + 1))

    def _paint_other_actions(self, canvas: Canvas, area: Area, model: Model) -> int:
        """A reminder of what the menu holds. Returns the row after it."""
        lines = [""]
        for action in model.actions:
            has_a_key = action.name in _KEYED or action == on_enter(model)
            if action.place in ("main", "menu") and not has_a_key:
                if columns(lines[-1] + action.label) > area.width - 4:
                    lines.append("")
                lines[-1] += f"{action.label} · "
        canvas.on_click(area, partial(open_menu, self.controls))
        canvas.put(area.x, area.y, "Esc" if lines[0] else "", "key")
        for y, line in enumerate(lines[: area.height], area.y):
            canvas.put(area.x + 4, y, line.removesuffix(" · "))
        return area.y + min(len(lines), area.height)

    def _keys(self, model: Model) -> list[KeyHelp]:
        marked, team, enter = self._mark_at(model), self._team_action(model), on_enter(model)
        keys = [
            (("/", tr_as("key bar", "chat")), model.action("say")),
            (("↑↓", tr_as("key bar", "seat")), len(self._markable(model)) > 1),
            (
                (
                    "→",
                    tr_as("key bar", "swap, remove")
                    if model.action(tr_as("key bar", "swap"))
                    else tr_as("key bar", "choices"),
                ),
                marked is not None,
            ),
            (
                (
                    "Tab",
                    tr_as("key bar", "keep team")
                    if team and team.name == "keep_team"
                    else tr_as("key bar", "team"),
                ),
                team,
            ),
            (("F2", tr_as("key bar", "invitation")), model.far_away),
            (("F2", tr_as("key bar", "internet")), model.action("internet")),
            (("Enter", for_the_key_bar(enter.label) if enter else ""), enter),
        ]
        offered = [key for key, allowed in keys if allowed]
        return [*offered, *self.phones_key(), ("Esc", tr_as("key bar", "menu"))]


def on_enter(model: Model) -> Action | None:
    return next(filter(None, map(model.action, ON_ENTER)), None)


def what_next(model: Model) -> str:
    """The status, with what Enter would do."""
    action = on_enter(model)
    guidance = [model.guidance.text] if action is None or action.name == "bots" else []
    key = [ON_ENTER[action.name]()] if action else []
    if action and action.name == "bots" and action.subject == "1":
        key = [tr("Press Enter to add a bot.")]
    return " ".join(filter(None, [model.status.text, *guidance, *key]))
