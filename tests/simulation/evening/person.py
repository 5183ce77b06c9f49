"""Someone at a real `Session`, who sits down, chats, plays, asks for a rematch and never votes."""

import asyncio
from collections import Counter
from contextlib import suppress
from random import Random

from p2p_sequence.errors import Failure
from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.session.causes import ChatTooFast
from p2p_sequence.session.events import Remarked
from p2p_sequence.session.launcher import LiveLauncher
from p2p_sequence.session.options import Options
from tests.memory.machines import Machine
from tests.session.company import say_no_goodbye
from tests.table.seating import greedy


class Person:
    def __init__(self, party, machine: Machine, options: Options, opening) -> None:
        self.name, self.machine, self.options = options.name, machine, options
        self.session = None
        self.is_stopped = False
        self.heard: Counter[str] = Counter()
        self.said: list[str] = []
        """On a closing screen, and so owed to everyone before the next game."""
        self.stage: tuple[str, int] = ("away", 0)
        """With the number of games that have been finished."""
        self._party, self._opening = party, opening
        self._rng = Random(f"{party.seed} {self.name}")
        self._launcher = LiveLauncher(options.data_dir)
        self._stop_for: float | None = None
        self._crashes = False

    def stop_and_resume(self, seconds: float, *, crashes: bool) -> None:
        """During a game or between two. Nothing is saved before the first."""
        self._stop_for, self._crashes = seconds, crashes

    async def attend(self) -> None:
        opening = self._opening
        while True:
            session = self.session = opening(self._launcher, self.options)
            running = asyncio.create_task(session.run(self._hear))
            try:
                while not running.done() and not self._is_stopping():
                    self._act()
                    await asyncio.sleep(self._rng.uniform(0.05, 0.6))
                if running.done():
                    self._forgive(running)
                else:
                    self._stop()
                    opening = lambda launcher, options: launcher.resume(options, None)  # noqa: E731
            finally:
                running.cancel()
                await asyncio.gather(running, return_exceptions=True)
                await session.close()
            pause, self._stop_for = self._stop_for or 1, None
            self.is_stopped = True
            await asyncio.sleep(pause)
            self.is_stopped = False

    def _stop(self) -> None:
        session, party = self.session, self._party
        how = "crashes" if self._crashes else "stops"
        party.tally[f"{how} {'between games' if session.lobby else 'in a game'}"] += 1
        party.lobby_was_left |= session.lobby is not None
        if self._crashes:
            say_no_goodbye(session)
        elif not session.lobby:
            session.stop_for_now()

    def _forgive(self, running: asyncio.Task) -> None:
        """Someone who has not yet been given a seat tries again. Any other failure is a fault."""
        try:
            running.result()
        except Failure:
            if self.stage[0] != "away":
                raise

    def _is_stopping(self) -> bool:
        table, lobby = self.session.table, self.session.lobby
        playing = table and table.dealt and not table.verdict and not lobby
        between_games = lobby and self.session.computer.carried.last_game
        return bool(self._stop_for and (playing or between_games) and self.options.players)

    def _hear(self, event) -> None:
        if isinstance(event, Remarked):
            self.heard[event.text] += 1

    def _act(self) -> None:
        session, rng = self.session, self._rng
        table, lobby = session.table, session.lobby
        self._note_stage(table, lobby)
        if lobby and not lobby.ready and len(session.score.games) < self._party.games:
            if rng.random() < 0.2:
                session.ready(True)
            elif self.options.players and rng.random() < 0.4:
                with suppress(ChatTooFast):
                    session.say(None, line := f"{self.name} {len(self.said)}")
                    self.said.append(line)
        elif table and not lobby and table.view and table.view.seat in session.seated:
            with suppress(IllegalMove):
                session.play(table.view.seat, greedy(table.view, rng))

    def _note_stage(self, table, lobby) -> None:
        if lobby:
            name = "closing" if table else "full lobby" if lobby.full else "lobby"
        elif table:
            name = "result" if table.verdict else "game" if table.dealt else "start"
        else:
            return
        if self.stage != (stage := (name, len(self.session.score.games))):
            self.stage = stage
            self._party.reached(self, name)
