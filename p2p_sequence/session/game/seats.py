"""Who decides the moves of the seats that this computer holds: a local player, or else a bot."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.rules.view import View
from p2p_sequence.session.causes import AlreadySeated, NeedsVersion2, NotMySeat, NotSeated
from p2p_sequence.session.lobby.seating_plan import BOT_NAMES, tidy_name, unused_name
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.table.events import Replaced, TableEvent, TakenBack, TimeUp, Turn
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.text import check_name

BOT_PACE = 1.0
"""The least time that a bot's move takes when a person may be following it."""
CLOCK_LEVEL = "normal"
"""The bot that moves when the clock runs out. It answers at once."""


class MySeats:
    def __init__(
        self,
        computer: ThisComputer,
        peer: Peer,
        level: str,
        on_move: Callable[[], object],
        on_change: Callable[[], None],
    ) -> None:
        self.seated = computer.carried.seated
        self._computer = computer
        self._peer = peer
        self._level = level
        self._on_move = on_move
        self._on_change = on_change
        self._thinking: asyncio.Task[None] | None = None
        for seat in peer.seats:
            self._announce(seat)

    def dispatch(self, event: TableEvent) -> None:
        """Pass an event on to the listener, unless it is only for a bot."""
        match event:
            case Turn(view=view):
                self._prompt(view)
                return
            case TimeUp(view=view):
                self._think(view, CLOCK_LEVEL, by_clock=True)
                return
            case TakenBack():
                self.stop()
            case Replaced(seats=seats):
                for seat in set(seats) & set(self._peer.seats):
                    self._announce(seat)
        self._computer.emit(event)

    def stop(self) -> None:
        if self._thinking:
            self._thinking.cancel()

    def seat_of(self, player: str | None) -> int:
        for seat, each in self.seated.items():
            if each.id == player:
                return seat
        raise NotSeated

    def rename(self, player: str, name: str) -> None:
        seat = self.seat_of(player)
        self._require_version_2()
        self.seated[seat] = replace(self.seated[seat], name=self._name_for(seat, name))
        self._announce(seat)

    def stand(self, player: str) -> None:
        seat = self.seat_of(player)
        self._require_version_2()
        del self.seated[seat]
        self._change_hands(seat)

    def rest(self, player: str, resting: bool) -> None:
        seat = self.seat_of(player)
        self.seated[seat] = replace(self.seated[seat], resting=resting)
        self._change_hands(seat)

    def hand_over(self, seat: int, player: LocalPlayer) -> None:
        if seat not in self._peer.seats:
            raise NotMySeat(seat)
        if any(each.id == player.id and held != seat for held, each in self.seated.items()):
            raise AlreadySeated
        if seat not in self.seated:
            self._require_version_2()
        self.seated[seat] = replace(player, name=self._name_for(seat, player.name))
        self._change_hands(seat)

    def _require_version_2(self) -> None:
        """Version 1 cannot tell the others who plays a seat."""
        lineup = self._peer.lineup
        if lineup.version == 1 and len(lineup.computers) > 1:
            raise NeedsVersion2("seats", ())

    def _name_for(self, seat: int, asked: str) -> str:
        others = (player.name for n, player in enumerate(self._peer.players) if n != seat)
        return unused_name(check_name(asked or self._computer.name), others)

    def _change_hands(self, seat: int) -> None:
        self._announce(seat)
        if (view := self._peer.view) and view.seat == seat:
            self._prompt(view)

    def _announce(self, seat: int) -> None:
        """Tell the table who plays this seat, if that is not what it believes."""
        believed, first = self._peer.players[seat], self._peer.lineup.players[seat]
        if player := self.seated.get(seat):
            name, kind = player.name, "bot" if player.resting else player.kind
        else:
            usual = BOT_NAMES[seat]
            asked = tidy_name(first.name, usual) if first.kind == "bot" else usual
            name, kind = self._name_for(seat, asked), "bot"
        if (name, kind) != (believed.name, believed.kind):
            self._peer.set_player(seat, name, kind)
        self._on_change()

    def _prompt(self, view: View) -> None:
        self.stop()
        player, auto = self.seated.get(view.seat), self._computer.options.auto
        if player is None or player.resting:
            self._think(view, self._level)
            return
        if auto and player.kind != "phone":
            self._think(view, auto)
        self._computer.emit(Turn(view))

    def _think(self, view: View, level: str, *, by_clock: bool = False) -> None:
        async def move() -> None:
            paced = self._computer.options.attended and not by_clock
            ready = time.monotonic() + (BOT_PACE if paced else 0)
            choice = await self._computer.thinker.choose(view, level)
            await asyncio.sleep(max(0, ready - time.monotonic()))
            # If a vote has taken the turn away, the peer asks again when it is over.
            with suppress(IllegalMove):
                if self._peer.view in (view, None):
                    self._peer.play(view.seat, choice, by_clock=by_clock)
            self._on_move()

        self.stop()
        self._thinking = self._computer.tasks.spawn(move())
