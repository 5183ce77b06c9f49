"""The files that a session holds: its evening, its journals and the locks on its names."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress

import msgspec

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session.events import KeyChanged
from p2p_sequence.session.machine import Output
from p2p_sequence.session.state import InLobby, State
from p2p_sequence.storage.evenings import EveningFile
from p2p_sequence.storage.journal import Contents, Journal
from p2p_sequence.storage.keys import adopt_name
from p2p_sequence.storage.records import save_record
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import lineup_of

WRITE_RATE = (5, 40)
"""Writes of the evening within one stage: a second, and in a burst."""


class Disk:
    def __init__(self, store: Store, evening: EveningFile, name: str, held: ExitStack) -> None:
        """All that is `held` is released on closing."""
        self.store = store
        self.journals: dict[str, Journal] = {}
        self._evening = evening
        self._name = name
        self._held = held
        self._writes = RateLimit(*WRITE_RATE)
        self._milestone: object = None
        self._met: set[tuple[str, bytes]] = set()
        self._moves: tuple[int, ...] = ()

    def save(self, state: State, output: Output, *, sync: bool) -> None:
        """The evening is written last, so that it never speaks of what a journal lacks."""
        for game in self.journals.keys() - output.journals.keys():
            self.journals.pop(game).close()
        for name, record in output.records.items():
            save_record(self.store, name, record)
        written = msgspec.json.encode(state)
        changed = state.stage is not None and written != self._evening.written
        # A flood of chat or of plans must not become one of writes. The next pass saves the rest.
        milestone = type(state.stage), state.game, state.closed
        changed = changed and (milestone != self._milestone or self._writes.spend(time.monotonic()))
        for game, contents in output.journals.items():
            journal = self.journals.get(game) or self._create(game, contents)
            journal.notes.evening = self._evening.id
            journal.add(contents.rows or ())
            if sync or changed or output.records:
                journal.sync()
        if changed:
            self._evening.write(written)
            self._milestone = milestone
            for journal in self.journals.values():
                journal.notes.carried = None
        self._mark_played(state)
        if state.name != self._name:
            self._take_name(state)

    def meet(self, state: State) -> Iterator[KeyChanged]:
        """Warn of each known name that has come to the lobby with a new key."""
        if isinstance(state.stage, InLobby) and (plan := state.stage.plan):
            before, self._met = self._met, {(member.name, member.key) for member in plan.members}
            for name, key in sorted(self._met - before):
                if key != SigningKey(state.key).public and self.store.has_another_key(name, key):
                    yield KeyChanged(name)

    def close(self, state: State, *, failed: bool) -> None:
        """Without a game or phones that wait for it, there is nothing to come back to."""
        with self._held, suppress(Failure):
            while self.journals:
                self.journals.popitem()[1].close()
            if state.game is None and (failed or not state.has_phones()):
                self._evening.discard()

    def _create(self, game: str, contents: Contents) -> Journal:
        contents.notes.started, contents.notes.evening = time.time(), self._evening.id
        journal = Journal.create(self.store.journal_path(game), contents.seating, contents.notes)
        self.journals[game], journal.notes = journal, contents.notes
        lineup = lineup_of(contents.seating.charter)
        self.store.remember_keys((name, lineup.keys[n]) for n, name in lineup.computers.items())
        return journal

    def _mark_played(self, state: State) -> None:
        """Heartbeats and chat are not play, or a forgotten terminal would always come first."""
        moves = tuple(journal.notes.moves for journal in self.journals.values())
        if moves != self._moves and (journal := self.journals.get(state.game or "")):
            journal.mark_played()
            self._evening.mark_played()
        self._moves = moves

    def _take_name(self, state: State) -> None:
        self._name = state.name
        self.store.remember_name(state.name)
        with suppress(Failure):
            if lock := adopt_name(self.store.data_dir, state.name, SigningKey(state.key)):
                self._held.callback(lock.release)
