"""Drives one peer: gives it the time, saves what it decides, and only then sends."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress

from p2p_sequence.errors import Failure
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import Link
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import Changed, Ended, Event
from p2p_sequence.session.options import Options
from p2p_sequence.session.thinker import Thinker
from p2p_sequence.storage.causes import Damaged
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.records import save_record
from p2p_sequence.storage.store import Store
from p2p_sequence.table.events import TableEvent, Turn
from p2p_sequence.table.log.chain import BadLog
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Message

SLICE = 0.004
"""Seconds of work before the console and the links get their turn. Short steps share a sync."""
BOT_PACE = 1.0
"""The least time that a bot's move takes when a person may be following it."""


class Driver:
    def __init__(self, options: Options, journal: Journal, emit: Callable[[Event], None]) -> None:
        self.peer = Peer(
            journal.seating, None if options.attended else options.wait, time.monotonic()
        )
        try:
            self.peer.restore(journal.rows)
        except BadLog as error:
            raise Damaged(journal.path) from error
        self.thinker = Thinker()
        self.mesh: Mesh | None = None
        self._options = options
        self._journal = journal
        self._emit = emit
        self._awake = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._outcome: asyncio.Future[Ended] = asyncio.get_running_loop().create_future()
        self._resigned = False
        self._shown: object = None

    def connect(self, endpoint: Endpoint, links: Mapping[int, Link]) -> None:
        notes = self._journal.notes
        self.mesh = Mesh(endpoint, self.peer, self._spawn, self.wake)
        self.mesh.start(links, notes.addresses)
        notes.port = endpoint.listener.port
        notes.addresses = self.mesh.addresses

    async def run(self) -> Ended:
        """The peer goes on serving its links afterwards, until `close`."""
        self._spawn(self._pump())
        return await self._outcome

    def wake(self) -> None:
        self._awake.set()

    def resign(self) -> None:
        self._resigned = True
        self.peer.resign()
        self.wake()

    async def close(self) -> None:
        self._outcome.cancel()
        if self.mesh:
            self.mesh.stop()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self.thinker.close()
        # A move made just before quitting is neither lost nor left unsent.
        self._emit = lambda _: None
        with suppress(Failure):
            self._flush()
            self._journal.sync()
        if self.mesh:
            await self.mesh.close()

    def _spawn(self, job: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._outcome.done():
            self._outcome.set_exception(error)

    async def _pump(self) -> None:
        peer, loop = self.peer, asyncio.get_running_loop()
        while True:
            self._awake.clear()
            now = time.monotonic()
            until = now + SLICE
            while (busy := peer.work(now)) and (now := time.monotonic()) < until:
                pass
            self._flush()
            self._conclude()
            if busy:
                await asyncio.sleep(0)
                continue
            timer = loop.call_later(peer.deadline - time.monotonic(), self.wake)
            await self._awake.wait()
            timer.cancel()

    def _flush(self) -> None:
        rows, messages, events = self.peer.output()
        links = self.mesh.links if self.mesh else {}
        self._journal.add(rows)
        self._journal.notes.moves = len(self.peer.moves)
        # What others wrote can wait for my next send, at most a heartbeat away.
        if messages or not links:
            self._journal.sync()
        batches: dict[int, list[Message]] = defaultdict(list)
        for other, message in messages:
            batches[other].append(message)
        for other in batches.keys() & links.keys():
            links[other].send(batches[other])
        for event in events:
            self._dispatch(event)
        if (shown := self._on_screen()) != self._shown:
            self._shown = shown
            self._emit(Changed())

    def _on_screen(self) -> object:
        """Changes whenever the snapshot does, so that an idle console is left alone."""
        peer = self.peer
        holdup = list(peer.holdup.unreachable), peer.holdup.droppable
        votes = peer.voter.vote.current, peer.voter.stances()
        return peer.chain.state.head, len(peer.chain.written), peer.done, holdup, votes

    def _dispatch(self, event: TableEvent) -> None:
        if isinstance(event, Turn):
            mine = event.view.seat == self.peer.seat
            if level := self._options.auto if mine else self._journal.notes.level:
                self._spawn(self._think(event.view, level))
            if not mine:
                return
        self._emit(event)

    async def _think(self, view: View, level: str) -> None:
        ready = time.monotonic() + (BOT_PACE if self._options.attended else 0)
        move = await self.thinker.choose(view, level)
        await asyncio.sleep(max(0, ready - time.monotonic()))
        # If a vote has taken the turn away, the peer asks again when it is over.
        with suppress(IllegalMove):
            self.peer.play(view.seat, move)
        self.wake()

    def _conclude(self) -> None:
        peer, notes = self.peer, self._journal.notes
        if self._outcome.done():
            return
        if peer.ousted:
            notes.left = True
            self._save_record()
            how = "You have resigned" if self._resigned else "The others voted to go on without you"
            raise Failure(f"{how}, so this game is over for you.", "Join them for the next one.")
        if peer.chain.state.phase == "agree" and peer.holdup.stalling:
            if time.monotonic() - peer.holdup.since >= self._options.wait:
                notes.left = True
                self._journal.sync()
                names = ", ".join(peer.players[seat].name for seat in sorted(peer.holdup.stalling))
                raise Failure(f"The game never began, as {names} went away.", "Start a new table.")
        elif peer.finished:
            self._outcome.set_result(self._save_record())

    def _save_record(self) -> Ended:
        chain, path = self.peer.chain, self._journal.path
        record = save_record(Store(self._options.data_dir), path.stem, chain.record())
        if chain.decided:
            self._journal.notes.verdict = chain.verdict()
        self._journal.sync()
        return Ended(chain.verdict(), record)
