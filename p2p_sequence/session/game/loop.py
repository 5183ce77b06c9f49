"""Drives one peer: gives it the time, saves what it decides, and only then sends."""

import asyncio
import math
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import Address
from p2p_sequence.network.link import Link
from p2p_sequence.session.causes import GaveUp, NeverBegan, VotedOut
from p2p_sequence.session.events import Ended
from p2p_sequence.session.game.audience import Audience
from p2p_sequence.session.game.links import GameLinks
from p2p_sequence.session.game.seats import MySeats
from p2p_sequence.session.game.stage import GameStage
from p2p_sequence.session.step import save_then_send
from p2p_sequence.session.tasks import SleepWatch
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.storage.causes import Damaged
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.records import save_record
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.events import ClockMoved, Ending, HintTaken, Nudged, Snapshot, TableEvent
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.lobby import Leave

SLICE = 0.004
"""Seconds of work before the console and the links get their turn. Short steps share a sync."""
GLIMPSE = 0.1
"""Seconds between reports on a step that is only partly written. Most are complete sooner."""
PASSING = (ClockMoved, HintTaken, Nudged)
"""Notes that a new link is sent again, and that are no news once the game is long over."""


class GameLoop(GameStage):
    def __init__(self, computer: ThisComputer, journal: Journal) -> None:
        options = computer.options
        wait = None if options.attended else options.wait
        self.peer = Peer(journal.seating, wait, time.monotonic(), give_up_after=options.wait)
        try:
            self.peer.restore(journal.rows)
        except BadLog as error:
            raise Damaged(journal.path) from error
        super().__init__(computer, self.peer.lineup)
        self.journal = journal
        self.links: GameLinks | None = None
        self.audience: Audience | None = None
        self._others = self.lineup.computers.keys() - {self.peer.computer}
        # A program that resumes a decided game does so to hand over its ending or to fetch one.
        settling = journal.notes.verdict and not options.attended
        self._settle_by = time.monotonic() + options.wait if settling else -math.inf
        self._sleep = SleepWatch()
        self.returning = options.attended and bool(journal.notes.verdict) and not journal.notes.left
        self._ending: Ending | None = None
        self._report_at = math.inf
        self.stopped = self._must_sync = False
        self.seats = MySeats(computer, self.peer, journal.notes.level, self.stir, self.save_carried)
        self._pumping = computer.tasks.spawn(self._pump())

    def connect(self, links: Iterable[Link], on_leave: Callable[[bytes], None]) -> None:
        """`links` are those that the lobby hands on."""
        computer, notes = self._computer, self.journal.notes
        if endpoint := computer.endpoint:
            self.links = GameLinks(endpoint, self.peer, computer.tasks.spawn, self.stir)
            self.links.on_leave, self.protocols = on_leave, self.links.protocols
            self.links.on_recall = self.obey_recall
            self.links.start(links, notes.addresses)
            self.audience = Audience(computer, endpoint, self.peer, self.stir)
            notes.port = endpoint.port

    def admit_watchers(self, links: Mapping[bytes, Link], names: Mapping[bytes, str]) -> None:
        """Those who waited in the lobby."""
        for key in names:
            if self.audience and key in links:
                self.audience.admit(links[key], names[key])

    @property
    def keeps_watchers(self) -> bool:
        """The host does, and after it the lowest computer that stays."""
        lowest = all(self.peer.computer < other for other in self.peer.others)
        return self.audience is not None and self.lineup.version > 1 and lowest

    def snapshot(self) -> Snapshot:
        return self.peer.snapshot()

    def addresses(self) -> Mapping[int, list[Address]]:
        return self.journal.notes.addresses

    def linked(self) -> Collection[bytes]:
        return self.links.mesh.links.keys() if self.links else ()

    def stir(self) -> float:
        """Wake the loop. Returns the time, after telling the peer if I have slept."""
        self._alarm.ring()
        return self._now()

    def save_carried(self) -> None:
        """Have the loop save what the evening carries, and have the listener look again."""
        self.journal.notes.evening = self._computer.carried.to_json()
        self._revision, self._must_sync = None, True
        self.stir()

    def abandon(self, names: tuple[str, ...]) -> None:
        """Give up a game that nobody is past the start of. One more entry could change that."""
        self._pumping.cancel()
        self.journal.notes.left = True
        self.journal.sync()
        if self.links and self.peer.computer == 0:
            self.links.recall_guests()
        self._fail(NeverBegan(names))

    def obey_recall(self) -> bool:
        """The host calls me back to its lobby. False if it is too late for that."""
        if in_time := self.peer.can_be_given_up:
            self.abandon(())
        return in_time

    def stop(self, *, leaving: bool) -> None:
        if self.stopped:
            return
        self.stopped = True
        self._outcome.cancel()
        self._pumping.cancel()
        self.seats.stop()
        # A move made just before quitting is neither lost nor left unsent.
        saved = False
        with suppress(Failure):
            self._flush()
            self.journal.sync()
            saved = True
        if self.links and self.audience:
            for link in self.links.links.values() if leaving and self.ended else ():
                link.send([Leave()] if link.protocol > 1 else [])
            self.links.stop()
            self.audience.stop(saved=saved)
        lineup = self.lineup
        self._computer.store.remember_keys(
            (name, lineup.keys[n]) for n, name in lineup.computers.items()
        )
        self.journal.close()

    def _now(self) -> float:
        now = time.monotonic()
        if self._sleep.has_slept():
            self.peer.woke(now)
        return now

    async def _pump(self) -> None:
        peer = self.peer
        while True:
            now = self._now()
            until = now + SLICE
            while (busy := peer.work(now)) and (now := time.monotonic()) < until:
                pass
            events = self._flush()
            # Before the listener hears anything: it may move, and nothing unsaved may be sent.
            if self.audience and not busy:
                self.audience.serve(now)
            for event in events:
                if not (self.returning and isinstance(event, PASSING)):
                    self.seats.dispatch(event)
            self.journal.mark_played()
            report_at = self._report(now)
            self._conclude(busy)
            if self._must_sync:
                self._must_sync = False
                self.journal.sync()
            if busy:
                await asyncio.sleep(0)
                continue
            watchers = self.audience.deadline if self.audience else math.inf
            await self._alarm.rest(min(peer.deadline, watchers, report_at))

    def _report(self, now: float) -> float:
        """Tell the listener of any change. Returns when to do so, if that has been put off."""
        if self.peer.mid_step:
            self._report_at = min(self._report_at, now + GLIMPSE)
            if now < self._report_at:
                return self._report_at
        self._report_at = math.inf
        self._note_revision(self.peer.revision)
        return math.inf

    def _flush(self) -> list[TableEvent]:
        notes, output = self.journal.notes, self.peer.output()
        # Most of what arrives is one entry among many, and leaves nothing to save or send.
        if self.linked() and not (any(output) or self.stopped or notes.verdict):
            return []
        notes.moves = len(self.peer.moves)
        if self.links:
            notes.addresses = self.links.addresses()
            if notes.verdict and not notes.left:
                notes.heard_by_all = notes.heard_by_all or self.peer.heard_by_all
        links = self.links.links if self.links else {}
        events = save_then_send(output, self.journal, links)
        # With links to leavers alone, my entries are sent to no computer, but watchers get them.
        if links and links.keys().isdisjoint(self.peer.others):
            self.journal.sync()
        return events

    def _conclude(self, busy: bool) -> None:
        ending, before = self.peer.ending, self._ending
        if self.returning and not (ending or before or busy):
            # It has lingered for the others once already, and goes on serving them from the lobby.
            ending = Ending("finished", self.peer.verdict())
        if time.monotonic() < self._settle_by and any(map(self.peer.seeks, self._others)):
            return
        if ending is None or ending == before:
            return
        self._ending = ending
        notes, verdict = self.journal.notes, ending.verdict
        if ending.kind == "never began":
            computers = {self.lineup.players[seat].computer for seat in ending.seats}
            self.abandon(tuple(self.lineup.computers[n] for n in sorted(computers)))
            return
        ended = Ended(
            verdict, save_record(self._computer.store, self.journal.path.stem, self.peer.record())
        )
        notes.left = ending.kind != "finished"
        notes.verdict = verdict if verdict.result or verdict.ousted_by else None
        if self.links and not notes.left:
            notes.heard_by_all = notes.heard_by_all or self.peer.heard_by_all
        if not notes.left:
            self._count(ended)
            if self._computer.options.attended:
                self._computer.carried.last_game = self.journal.path.stem
                notes.between_games = time.time()
            self.save_carried()
        self.journal.sync()
        if ending.kind == "finished":
            self._end(ended)
        else:
            self._fail(GaveUp(self.links is None) if ending.kind == "resigned" else VotedOut())
