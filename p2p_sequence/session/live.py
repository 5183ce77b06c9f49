"""The real `Session`: it checks each request, and passes it to the lobby or the game."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from p2p_sequence.errors import Failure
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.session.causes import CannotUndo, HostOnly, NotMySeat, WrongStage
from p2p_sequence.session.course import Course
from p2p_sequence.session.events import Ended, Event
from p2p_sequence.session.game.loop import GameLoop
from p2p_sequence.session.lobby.common import Lobby
from p2p_sequence.session.lobby.guest_loop import GuestLoop
from p2p_sequence.session.lobby.hosting import HostLobby
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.reception import Reception
from p2p_sequence.session.setup import check_setup, remember_setup
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.session.views import LobbyView, Score
from p2p_sequence.table.events import PlayerKind, Snapshot

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Reason

REMATCH = "Rematch?"
"""The line of chat by which version 1 asks for one."""

Opening: TypeAlias = Callable[[ThisComputer, Course], Awaitable[Ended]]
"""One way into an evening: hosting, joining, watching, solo or resuming."""


class LiveSession:
    """`Session` says what each method means."""

    def __init__(self, options: Options, opening: Opening) -> None:
        self.computer = ThisComputer(options)
        self.course = Course(self.computer)
        self.computer.answerer = Reception(self.computer, self.course)
        self._opening = opening

    @property
    def lobby(self) -> LobbyView | None:
        return self.course.lobby.view if self.course.lobby else None

    @property
    def table(self) -> Snapshot | None:
        return self.course.game.snapshot() if self.course.game and self.course.began else None

    @property
    def ended(self) -> Ended | None:
        return self.course.game.ended if self.course.game else None

    @property
    def score(self) -> Score:
        return self.computer.carried.score

    @property
    def game_id(self) -> str | None:
        return self._played.journal.path.stem if self._played else None

    @property
    def solo(self) -> bool:
        return self.computer.endpoint is None and bool(self.course.lobby or self.course.game)

    @property
    def can_undo(self) -> bool:
        return self._seat_to_undo() is not None

    @property
    def seated(self) -> Mapping[int, LocalPlayer]:
        return dict(self.computer.carried.seated) if self._played else {}

    @property
    def keeps_watchers(self) -> bool:
        return self._played is not None and self._played.keeps_watchers

    @property
    def kept(self) -> Mapping[str, str]:
        return dict(self.computer.carried.kept)

    def keep(self, key: str, value: str) -> None:
        self.computer.carried.kept[key] = value
        self.course.save()

    async def run(self, listener: Callable[[Event], None]) -> Ended:
        self.computer.listener = listener
        evening = asyncio.ensure_future(self._opening(self.computer, self.course))
        error = asyncio.ensure_future(self.computer.tasks.first_error())
        try:
            await asyncio.wait((evening, error), return_when=asyncio.FIRST_COMPLETED)
            return evening.result() if evening.done() else error.result()
        finally:
            evening.cancel()
            error.cancel()
            await asyncio.gather(evening, error, return_exceptions=True)

    async def close(self) -> None:
        self.computer.listener = None
        self.course.stop()
        await self.computer.close()

    # In the lobby and in a game.

    def say(self, player: str | None, text: str) -> None:
        if self.course.lobby is None:
            game = self._game()
            game.peer.say(game.seats.seat_of(player), text, game.stir())
        elif not self._say_to_version_1(text):
            self._lobby().say(player, text, time.monotonic())

    def rename(self, player: str, name: str) -> None:
        (self._lobby() if self.course.lobby else self._game().seats).rename(player, name)

    def stand(self, player: str) -> None:
        (self._lobby() if self.course.lobby else self._game().seats).stand(player)

    def send_away(self, watcher: str) -> None:
        if self.course.lobby:
            self._hosted().send_away(watcher)
            return
        game = self._game()
        if not (game.audience and game.keeps_watchers):
            raise HostOnly
        game.audience.send_away(watcher)
        game.save_carried()

    # In the lobby.

    def sit(self, player: str, name: str, kind: PlayerKind) -> None:
        self._lobby().sit(LocalPlayer(player, name, kind))

    def change_team(self, player: str) -> None:
        self._lobby().change_team(player)

    def ready(self, ready: bool) -> None:
        lobby = self._lobby()
        newly = ready and not lobby.is_ready
        lobby.ready(ready)
        if newly:
            with suppress(Failure):
                self._say_to_version_1(REMATCH)
            if isinstance(self.course.lobby, GuestLoop):
                self.course.lobby.hurry()

    def swap_seats(self, first: int, second: int) -> None:
        self._hosted().swap(first, second)

    def remove(self, seat: int) -> None:
        self._hosted().remove(seat)

    def fill_with_bots(self) -> None:
        self._hosted().fill_with_bots()

    def change_setup(self, setup: Setup) -> None:
        self._hosted().change_setup(check_setup(setup))
        if self.solo:
            self.fill_with_bots()
        remember_setup(self.computer.store, setup)

    def begin(self) -> None:
        self._hosted().begin()

    # In a game.

    def play(self, seat: int, move: Move) -> None:
        game = self._game_with_turns()
        game.stir()
        game.peer.play(seat, move)

    async def hint(self, seat: int) -> tuple[Move, "Reason"]:
        game = self._game_with_turns()
        if seat not in game.peer.seats:
            raise NotMySeat(seat)
        if (view := game.peer.view) is None or view.seat != seat:
            raise IllegalMove("not your turn")
        game.peer.take_hint(seat, game.stir())
        return await self.computer.thinker.advise(view)

    def hand_over(self, seat: int, player: LocalPlayer) -> None:
        self._game().seats.hand_over(seat, player)

    def rest(self, player: str, resting: bool) -> None:
        self._game().seats.rest(player, resting)

    def nudge(self, player: str) -> None:
        game = self._game()
        game.peer.nudge(game.seats.seat_of(player), game.stir())

    def vote(self, willing: bool) -> None:
        self._game().peer.consent(willing)

    def resign(self) -> None:
        self._game().peer.resign()

    def undo(self) -> None:
        if (seat := self._seat_to_undo()) is None:
            raise CannotUndo
        game = self._game()
        game.peer.undo(seat)
        game.journal.notes.undone = True

    def stop_for_now(self) -> None:
        if self._played:
            self._played.peer.stop_for_now()
            self._played.stir()

    # Each of these wakes the loop, which acts once the request has been made.

    def _lobby(self) -> Lobby:
        if (loop := self.course.lobby) is None:
            raise WrongStage("lobby")
        loop.wake()
        lobby: Lobby = loop.lobby
        return lobby

    def _hosted(self) -> HostLobby:
        if not isinstance(lobby := self._lobby(), HostLobby):
            raise HostOnly
        return lobby

    def _game(self) -> GameLoop:
        if (game := self._played) is None or self.course.lobby:
            raise WrongStage("game")
        game.stir()
        return game

    def _game_with_turns(self) -> GameLoop:
        if self._played is None:
            raise IllegalMove("not your turn" if self.table else "not begun")
        return self._played

    @property
    def _played(self) -> GameLoop | None:
        game = self.course.game
        return game if isinstance(game, GameLoop) and self.course.began else None

    def _seat_to_undo(self) -> int | None:
        """The seat of the person who moved last."""
        table = self.table
        if table is None or table.verdict or not self.solo:
            return None
        people = self.seated.keys() & table.can_undo
        return next((moved.seat for moved in reversed(table.moves) if moved.seat in people), None)

    def _say_to_version_1(self, text: str) -> bool:
        """Between games, a version 1 computer hears only the last game's chat, as do the rest."""
        game = self._played
        if not (game and game.links and any(it.protocol == 1 for it in game.links.links.values())):
            return False
        game.peer.say(min(game.seats.seated), text, game.stir())
        return True
