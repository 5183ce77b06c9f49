"""The lobby: who sits where, how to join them, and the host's say over the seats."""

from functools import partial

from p2p_sequence.console.screen import sheets
from p2p_sequence.console.screen.panel import paint_feed, paint_shape
from p2p_sequence.console.screen.toolkit.canvas import Action, Area, Canvas
from p2p_sequence.console.screen.toolkit.dialogs import Sheet, confirm
from p2p_sequence.console.screen.toolkit.shell import Page, Shell
from p2p_sequence.console.screen.toolkit.widgets import paint_keys, paint_title
from p2p_sequence.console.screen.visit import Visit
from p2p_sequence.presenter.wording.phrases import (
    ABOUT_THE_WORDS,
    cost_of_removal,
    counted,
    describe_table,
    team_name,
    words_to_compare,
)
from p2p_sequence.session.events import LobbyView
from p2p_sequence.table.events import Player

_SEATS_WIDTH = 44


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
        self._remark = ""
        """Why the last key or click did nothing."""

    @property
    def _lobby(self) -> LobbyView:
        return self._session.lobby or self._first

    def paint(self, canvas: Canvas) -> None:
        lobby = self._lobby
        host = lobby.seats[0].name if lobby.seats[0] else ""
        column = paint_title(canvas, "Your table" if lobby.seat == 0 else f"{host}'s table")
        area = canvas.write(column, f"{describe_table(lobby.settings)}.", "faint")
        top = area.y + 1
        for seat in range(len(lobby.seats)):
            self._paint_seat(canvas, Area(area.x, top + seat, _SEATS_WIDTH, 1), lobby, seat)
        side = Area(area.x + _SEATS_WIDTH, top, area.width - _SEATS_WIDTH, 13)
        side = self._paint_invitation(canvas, side, lobby)
        area = area.below(max(top + len(lobby.seats), side.y) + 1)
        area = canvas.write(
            area, self._remark or self._status(lobby), "warning" if self._remark else "strong"
        )
        if self._visit.tally.games:
            area = canvas.write(area, str(self._visit.tally))
        area = canvas.write(area.below(area.y + (area.height > 6)), words_to_compare(lobby.words))
        area = canvas.write(area, ABOUT_THE_WORDS, "faint")
        paint_feed(canvas, area.below(area.y + (area.height > 3)), self._visit.feed)
        self._visit.paint_chat(canvas, column)
        paint_keys(canvas, self.press, self._visit.chat_keys() or self._keys(lobby))

    def press(self, key: str) -> None:
        lobby, self._remark = self._lobby, ""
        if self._visit.chat_press(key) or (key == "escape" and self._held is not None):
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
        else:
            self._visit.stray_press(key)

    def paste(self, text: str) -> None:
        self._visit.chat_paste(text)

    def _press_as_host(self, key: str, lobby: LobbyView) -> None:
        if key in ("up", "down"):
            step = 1 if key == "down" else -1
            self._marked = (self._marked - 1 + step) % (len(lobby.seats) - 1) + 1
        elif key in ("s", " ", "enter") and self._held is not None:
            self._mark(self._marked)
        elif key in ("s", " ") and len(lobby.seats) > 2:
            self._held = self._marked
        elif key in ("x", "delete"):
            self._ask_to_remove(lobby.seats[self._marked])
        elif key == "b" and None in lobby.seats:
            self._ask_for_bots(lobby)
        elif key == "enter" and None not in lobby.seats:
            self._session.begin()
        else:
            self._visit.stray_press(key)

    def _mark(self, seat: int) -> None:
        held, self._held, self._marked, self._remark = self._held, None, seat, ""
        if held is None or held == seat:
            return
        if self._lobby.seats[held] or self._lobby.seats[seat]:
            self._session.swap_seats(held, seat)
        else:
            self._remark = "Both seats are empty, so there is nothing to swap."

    def _ask_for_bots(self, lobby: LobbyView) -> None:
        then = "You can still change the seats before you begin."
        if not lobby.waits_for_host:
            then = "The game starts at once, and nobody else can join it."
        text = f"This fills {counted(lobby.seats.count(None), 'empty seat')}. {then}"
        confirm(
            self._shell, "Add bots?", text, "Keep waiting", "Add bots", self._session.fill_with_bots
        )

    def _ask_to_remove(self, player: Player | None) -> None:
        if player is None:
            self._remark = "That seat is empty, so there is nobody to remove."
            return
        name, remove = player.name, partial(self._remove, player)
        confirm(
            self._shell,
            f"Remove {name}?",
            cost_of_removal(player),
            f"Keep {name}",
            f"Remove {name}",
            remove,
        )

    def _remove(self, player: Player) -> None:
        # They may have left or changed seats while the question was open.
        if player in self._lobby.seats:
            self._session.remove(self._lobby.seats.index(player))

    def _ask_to_leave(self, lobby: LobbyView) -> None:
        if sum(player is not None and player.runner is None for player in lobby.seats) == 1:
            self._leave()
            return
        text = "Leaving closes the table for everyone." if lobby.seat == 0 else ""
        confirm(self._shell, "Leave the table?", text, "Stay", "Leave", self._leave)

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
            ("The code that lets them in", [lobby.code] if lobby.code else []),
            ("To choose your name, start with", ["--name NAME"] * lobby.unnamed),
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
            player, team = lobby.seats[self._held], team_name(lobby.settings.team(self._held))
            first = player.name if player else f"the empty {team} seat"
            return f"Swap {first} with which seat? Click it, or use ↑↓ and Enter."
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
