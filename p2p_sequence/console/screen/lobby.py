"""The pages before the first deal: looking for the table, the lobby, and the shuffle."""

from functools import partial

from p2p_sequence.console.phrases import counted, describe_table, team_name, waiting_for
from p2p_sequence.console.screen import sheets
from p2p_sequence.console.screen.canvas import Action, Area, Canvas
from p2p_sequence.console.screen.dialogs import Box, Sheet
from p2p_sequence.console.screen.panel import paint_feed, paint_shape
from p2p_sequence.console.screen.shell import Page, Shell
from p2p_sequence.console.screen.visit import Visit
from p2p_sequence.console.screen.widgets import Choice, paint_keys, paint_progress, paint_title
from p2p_sequence.runtime.events import LobbyView
from p2p_sequence.table.events import Snapshot

_SEATS_WIDTH = 44


class SearchPage(Page):
    def __init__(self, visit: Visit, leave: Action) -> None:
        self._visit = visit
        self._leave = leave

    def paint(self, canvas: Canvas) -> None:
        area = paint_title(canvas, "")
        if self._visit.tally.games:
            title = "Setting up the rematch..."
            text = f"It starts when the others want one too. Games won: {self._visit.tally}."
        else:
            title = "Looking for the table..."
            text = (
                "If this takes long, check that you are on the same network as the host, or join "
                "by the address that their screen shows. p2p-sequence doctor can say what is wrong."
            )
        area = canvas.write(area, title, "strong")
        area = canvas.write(area.below(area.y + 1), text, "faint")
        paint_feed(canvas, area.below(area.y + 1), self._visit.feed)
        paint_keys(canvas, self.press, [("Esc", "give up")])

    def press(self, key: str) -> None:
        if key in ("escape", "q"):
            self._leave()


class ShufflePage(Page):
    def __init__(self, visit: Visit, first: Snapshot, leave: Action) -> None:
        self._visit = visit
        self._first = first
        self._leave = leave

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
        paint_feed(canvas, area.below(area.y + 1), self._visit.feed)
        paint_keys(canvas, self.press, [("q", "leave for now")])

    def press(self, key: str) -> None:
        if key == "q":
            self._leave()


class LobbyPage(Page):
    def __init__(self, shell: Shell, visit: Visit, first: LobbyView, leave: Action) -> None:
        self._shell = shell
        self._visit = visit
        self._session = visit.session
        self._first = first
        self._leave = leave
        self._marked = 1
        self._held: int | None = None
        """The seat that the host has picked up, to swap with another."""

    @property
    def _lobby(self) -> LobbyView:
        return self._session.lobby or self._first

    def paint(self, canvas: Canvas) -> None:
        lobby = self._lobby
        host = lobby.seats[0].name if lobby.seats[0] else ""
        area = paint_title(canvas, "Your table" if lobby.seat == 0 else f"{host}'s table")
        area = canvas.write(area, f"{describe_table(lobby.settings)}.", "faint")
        top = area.y + 1
        for seat in range(len(lobby.seats)):
            self._paint_seat(canvas, Area(area.x, top + seat, _SEATS_WIDTH, 1), lobby, seat)
        side = Area(area.x + _SEATS_WIDTH, top, area.width - _SEATS_WIDTH, 13)
        side = self._paint_invitation(canvas, side, lobby)
        area = area.below(max(top + len(lobby.seats), side.y) + 1)
        area = canvas.write(area, self._status(lobby), "strong")
        if self._visit.tally.games:
            area = canvas.write(area, f"Games won: {self._visit.tally}.")
        paint_feed(canvas, area.below(area.y + (area.height > 5)), self._visit.feed)
        paint_keys(canvas, self.press, self._keys(lobby))

    def press(self, key: str) -> None:
        lobby = self._lobby
        if key == "escape" and self._held is not None:
            self._held = None
        elif key in ("escape", "q"):
            self._ask_to_leave(lobby)
        elif key == "?":
            rules = partial(sheets.rules, lobby.settings)
            self._shell.open(Sheet(self._shell, "How to play", rules))
        elif lobby.seat == 0:
            self._press_as_host(key, lobby)
        elif key == "t" and _has_teams(lobby):
            self._session.change_team()

    def _press_as_host(self, key: str, lobby: LobbyView) -> None:
        if key in ("up", "down"):
            step = 1 if key == "down" else -1
            self._marked = (self._marked - 1 + step) % (len(lobby.seats) - 1) + 1
        elif key in ("s", " ", "enter") and self._held is not None:
            self._mark(self._marked)
        elif key in ("s", " ") and len(lobby.seats) > 2:
            self._held = self._marked
        elif key in ("x", "delete") and lobby.seats[self._marked]:
            self._session.remove(self._marked)
        elif key == "b" and None in lobby.seats:
            self._session.fill_with_bots()
        elif key == "enter" and None not in lobby.seats:
            self._session.begin()

    def _mark(self, seat: int) -> None:
        held, self._held, self._marked = self._held, None, seat
        if held is not None and held != seat:
            self._session.swap_seats(held, seat)

    def _ask_to_leave(self, lobby: LobbyView) -> None:
        if sum(player is not None and player.runner is None for player in lobby.seats) == 1:
            self._leave()
            return
        text = "Leaving closes the table for everyone." if lobby.seat == 0 else ""
        choices = [Choice("Stay", key="n"), Choice("Leave", self._leave, key="y")]
        self._shell.open(Box(self._shell, "Leave the table?", text, choices))

    def _paint_seat(self, canvas: Canvas, line: Area, lobby: LobbyView, seat: int) -> None:
        player, team = lobby.seats[seat], lobby.settings.team(seat)
        if lobby.seat == 0 and seat:
            canvas.put(line.x, line.y, "▸" * (seat == self._marked), "key")
            canvas.on_click(line, partial(self._mark, seat))
        canvas.put(paint_shape(canvas, line.x + 2, line.y, team) + 1, line.y, team_name(team))
        style = "selected" if seat == self._held else "strong" if player else "faint"
        x = canvas.put(line.x + 10, line.y, player.name if player else "empty seat", style, 20) + 1
        tag = "you" if seat == lobby.seat else "host" * (seat == 0)
        if player and player.runner is not None:
            tag = "your bot" if player.runner == lobby.seat else "host's bot"
        canvas.put(x, line.y, tag and f"({tag})", "faint", line.right - x)

    def _paint_invitation(self, canvas: Canvas, area: Area, lobby: LobbyView) -> Area:
        sections = [
            ("Friends sit down with", ["p2p-sequence join"]),
            ("If it finds nothing, the address", lobby.addresses[:2]),
            ("The code for this table", [lobby.code] if lobby.code else []),
            ("Same table? Then all see the words", [" ".join(lobby.words)]),
        ]
        for heading, lines in sections:
            if lines:
                area = canvas.write(area, heading, "faint")
                for line in lines:
                    area = canvas.write(area, line, "key")
                area = area.below(area.y + 1)
        return area.below(area.y - 1)

    def _status(self, lobby: LobbyView) -> str:
        if self._held is not None:
            return "Choose the seat to swap with: click it, or use ↑↓ and Enter."
        if empty := lobby.seats.count(None):
            bots = " Or press b, and bots take the empty seats." * (lobby.seat == 0)
            again = " to ask for a rematch" * bool(self._visit.tally.games)
            return f"Waiting for {counted(empty, 'more player')}{again}.{bots}"
        if lobby.seat == 0:
            return "Everyone is here. Press Enter to begin."
        return "Everyone is here. Waiting for the host to begin."

    def _keys(self, lobby: LobbyView) -> list[tuple[str, str]]:
        keys = [("t", "change team")] * _has_teams(lobby)
        if lobby.seat == 0:
            keys = [("b", "add bots") if None in lobby.seats else ("Enter", "begin")]
            keys += [("↑↓", "seat"), ("s", "swap")] * (len(lobby.seats) > 2)
            keys += [("x", "remove")] * bool(lobby.seats[self._marked])
        return [*keys, ("?", "rules"), ("Esc", "leave")]


def _has_teams(lobby: LobbyView) -> bool:
    return lobby.settings.players > lobby.settings.teams
