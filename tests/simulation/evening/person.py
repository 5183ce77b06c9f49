"""A computer with a real `Session`, whose people sit down, chat, play and ask for a rematch.

Its phones come to the first lobby one by one. Nobody votes.
"""

import asyncio
from collections import Counter
from contextlib import suppress
from random import Random

from p2p_sequence.errors import Failure
from p2p_sequence.session import commands, opening
from p2p_sequence.session.causes import HostUnheard
from p2p_sequence.session.events import Chatted
from p2p_sequence.session.options import Options
from p2p_sequence.session.saved import to_resume
from p2p_sequence.storage.store import Store
from p2p_sequence.table.causes import NotAllowed
from tests.memory.crash import kill
from tests.memory.machines import Machine
from tests.simulation.watch import require
from tests.table.seating import greedy


class Person:
    def __init__(self, party, machine: Machine, options: Options, phones, open_session) -> None:
        self.name, self.machine, self.options = options.name, machine, options
        self.plays = bool(options.players or phones)
        self.session = None
        self.is_stopped = False
        self.heard: Counter[str] = Counter()
        """Since the session was last opened, which tells the saved lines again."""
        self.said: list[str] = []
        """In a lobby, and so owed to everyone before the next game."""
        self.stage: tuple[str, int] = ("away", 0)
        """With the number of games that have been finished."""
        self._party, self._open_session, self._phones = party, open_session, phones
        self._rng = Random(f"{party.seed} {self.name}")
        self._stop_for: float | None = None
        self._crashes = False
        self._to_restore = None

    def stop_and_resume(self, seconds: float, *, crashes: bool) -> None:
        """One who leaves a first lobby on purpose has left for good, so there it is a crash."""
        self._stop_for, self._crashes = seconds, crashes

    async def attend(self) -> None:
        while True:
            session = self.session = self._resume() if self._to_restore else self._open_session()
            self.heard.clear()
            running = asyncio.create_task(session.run(self._hear))
            try:
                while not running.done() and not self._is_stopping():
                    self._act()
                    await asyncio.sleep(self._rng.uniform(0.05, 0.6))
                if running.done():
                    self._forgive(running)
                else:
                    self._stop()
            finally:
                running.cancel()
                await asyncio.gather(running, return_exceptions=True)
                await session.close()
            pause, self._stop_for = self._stop_for or 1, None
            self.is_stopped = True
            await asyncio.sleep(pause)
            self.is_stopped = False

    def _stop(self) -> None:
        session, party, view = self.session, self._party, self.session.view
        state = session.machine.state
        crashes = self._crashes or state.game is None
        where = (
            "in a game" if not view.lobby else "between games" if state.last else "in a first lobby"
        )
        party.tally[f"{'crashes' if crashes else 'stops'} {where}"] += 1
        party.lobby_was_left |= view.lobby is not None
        self._to_restore = self._all_that_is_kept(session)
        if crashes:
            kill(session)

    def _resume(self):
        [saved] = to_resume(Store(self.options.data_dir), None, attended=True)
        session = opening.resume(self.options, saved)
        before, now = self._to_restore, self._all_that_is_kept(session)
        lost = [what for what in before if before[what] != now[what]]
        if self.stage == ("result", len(session.view.score.games) - 1) and session.view.lobby:
            # For one who stops on waking, a game that had its result may close as it is saved.
            lost = [what for what in lost if what not in ("stage", "options", "seats", "score")]
        require(not lost, f"{self.name} resumed without its {lost}: {before} became {now}")
        return session

    @staticmethod
    def _all_that_is_kept(session):
        view, state = session.view, session.machine.state
        lobby = view.lobby
        return {
            "stage": view.stage,
            "options": lobby and lobby.setup,
            "seats": lobby and [it and (it.name, it.kind, it.player) for it in lobby.seats],
            "people": (view.players, view.seated),
            "port and code": (state.port, state.code),
            "chat": list(state.chat),
            "score": view.score.tallies,
        }

    def _forgive(self, running: asyncio.Task) -> None:
        """Someone who has not yet been given a seat tries again. Any other failure is a fault."""
        try:
            running.result()
        except Failure:
            if self.stage[0] != "away":
                raise

    def _is_stopping(self) -> bool:
        return bool(self._stop_for) and self.stage[0] != "away"

    def _hear(self, event) -> None:
        if isinstance(event, Chatted):
            self.heard[event.text] += 1

    def _act(self) -> None:
        session, rng, view = self.session, self._rng, self.session.view
        self._note_stage(view.table, view.lobby)
        if view.lobby and len(view.score.games) < self._party.games:
            # One who has just woken acts on a view that is out of date.
            with suppress(HostUnheard):
                self._act_in_the_lobby(view)
        elif view.table and (turn := view.table.view):
            play = commands.Play(turn.seat, greedy(turn, rng))
            if session.allows(play):
                session.do(play)

    def _act_in_the_lobby(self, view) -> None:
        session, rng = self.session, self._rng
        to_seat = (commands.Sit(view.players.get(it.id, it)) for it in self._phones)
        if sit := next(filter(session.allows, to_seat), None):
            session.do(sit)
        elif view.lobby.ready:
            return
        elif rng.random() < 0.2:
            session.do(commands.Ready(True))
        elif self.plays and rng.random() < 0.4:
            with suppress(NotAllowed):
                session.do(commands.Say(None, line := f"{self.name} {len(self.said)}"))
                self.said.append(line)
        elif view.lobby.party and rng.random() < 0.2:
            player = rng.choice(sorted(view.lobby.party))
            rename = commands.Rename(player, f"{player} {rng.randrange(99)}")
            if session.allows(rename):
                session.do(rename)
                self._party.tally["renamings"] += 1

    def _note_stage(self, table, lobby) -> None:
        if lobby:
            name = "closing" if table else "full lobby" if lobby.full else "lobby"
        elif table:
            name = "result" if table.verdict else "game" if table.dealt else "start"
        else:
            return
        if self.stage != (stage := (name, len(self.session.view.score.games))):
            self.stage = stage
            self._party.reached(self, name)
