"""One computer: a real `Peer` and the product's own save-then-send step, on a disk that forgets."""

from contextlib import suppress
from functools import partial
from random import Random
from types import SimpleNamespace

from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.table.events import OldCopy, Turn
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import decode, encode
from p2p_sequence.wire.rows import ROWS, AnySeating, Voted
from tests.simulation.step import save_then_send
from tests.table.seating import greedy


class Crash(Exception):
    """The process dies here."""


class Disk:
    """Keeps only what was synced. `hazard` is each moment at which the process may die."""

    def __init__(self, hazard, on_sync) -> None:
        self._hazard, self._on_sync = hazard, on_sync
        self._synced: list[bytes] = []
        self._unsynced: list = []
        self._copies: list[int] = []
        """How many rows there were after each sync."""

    def add(self, rows) -> None:
        if rows:
            self._hazard()
            self._unsynced += rows
            self._hazard()

    def sync(self) -> None:
        if rows := self._unsynced:
            self._synced += map(encode, rows)
            self._copies.append(len(self._synced))
            self._unsynced = []
            self._on_sync(rows)
            self._hazard()

    def forget(self) -> None:
        self._unsynced = []

    def go_back(self, syncs: int) -> None:
        """Put an old copy in its place."""
        del self._copies[max(1, len(self._copies) - syncs) :]
        del self._synced[max(self._copies, default=0) :]

    def rows(self) -> list:
        return [decode(row, *ROWS) for row in self._synced]


class Node:
    def __init__(self, world, seating: AnySeating) -> None:
        self.computer = seating.computer
        self.seating = seating
        self.fate: str | None = None
        """Why the process has gone for good."""
        self.running = False
        self.disguise = lambda target, message: message
        self._world, self._clock, self._plan = world, world.clock, world.plan
        self._rng = Random(f"node {world.plan.seed} {self.computer}")
        self._wait = world.plan.waits[self.computer]
        self._disk = Disk(self._hazard, lambda rows: world.watch.saved(self, rows))
        self._lost = 0.0
        """Seconds for which this computer's clock has stood still."""
        self._will_notice_sleep = False
        self._asleep_until = 0.0
        self._due: float | None = None
        self._fuse: int | None = None
        self._downtime = 0.0
        self._changes_its_mind = False
        self._pondered: tuple[frozenset[int], float] = frozenset(), 0.0

    @property
    def awake(self) -> bool:
        return self.running and self._clock.now >= self._asleep_until

    @property
    def _now(self) -> float:
        return self._clock.now - self._lost

    @property
    def settled(self) -> bool:
        if self.fate or not self.running:
            return self.fate is not None
        calm = self._clock.now > self._plan.storm and not self.peer.voter.vote.current.leavers
        dealing = self._plan.drill and calm and self.peer.chain.state.phase == "shuffle"
        return dealing or self.peer.finished

    def boot(self) -> None:
        if self.fate:
            return
        wait = None if self.computer in self._plan.people else self._wait
        self.peer = Peer(self.seating, wait, self._now, give_up_after=self._wait)
        if rows := self._disk.rows():
            self.peer.restore(rows)
            self.peer.inquire(self._rng.randbytes(32))
        self.running, self._due = True, None
        self._wake()

    def reopen_journal(self) -> None:
        """Raises `BadLog` if what is on disk could not be resumed."""
        Peer(self.seating, None, self._now).restore(self._disk.rows())

    def seeks(self, other: int) -> bool:
        return self.running and self.peer.seeks(other)

    def link_up(self, other: int) -> None:
        self.peer.link_up(other, self._now)
        self._wake()

    def link_down(self, other: int) -> None:
        self.peer.link_down(other)
        self._wake()

    def receive(self, source: int, messages: list) -> None:
        if self._plan.cheat and self.computer in self._world.honest:
            self._world.reached_the_honest.update(messages)
        for message in messages:
            self.peer.receive(source, message, self._now)
        self._wake(0.004)

    def crash(self, fuse: int, downtime: float) -> None:
        """Die at the `fuse`th write, sync or send from now."""
        self._fuse, self._downtime = fuse, downtime

    def old_copy(self, syncs: int, downtime: float) -> None:
        """Stop, and resume from a copy of the journal that is so many syncs old."""
        if self.running and not self.peer.chain.decided:
            self._stop()
            self._disk.go_back(syncs)
            self._changes_its_mind = True
            self._world.network.lose_all_from(self.computer)
            self._world.watch.went_back(self)
            self._world.tally["old copies"] += 1
            self._clock.after(downtime, self.boot)

    def sleep(self, seconds: float, clock: str) -> None:
        """The clock `jumps`, or `stops`, or stops and the shell `notices` by the time of day."""
        before = max(self._asleep_until, self._clock.now)
        self._asleep_until = max(before, self._clock.now + seconds)
        if clock != "jumps":
            self._lost += self._asleep_until - before
        self._will_notice_sleep |= clock == "notices"

    def quit(self) -> None:
        self._exit("quit")

    def resign(self) -> None:
        if self.awake and not self.peer.chain.decided:
            self.peer.resign()
            self._fuse = None
            self._flush()
        self._exit("resigned")

    def _wake(self, delay: float = 0) -> None:
        due = max(self._clock.now + max(delay, 0), self._asleep_until)
        if self._due is None or due < self._due:
            self._due = due
            self._clock.after(due - self._clock.now, self._pump, due)

    def _pump(self, due: float) -> None:
        if due != self._due or not self.running:
            return
        self._due = None
        if not self.awake:
            self._wake(0.001)
            return
        peer, now = self.peer, self._now
        if self._will_notice_sleep:
            self._will_notice_sleep = False
            peer.woke(now)
        self._ponder()
        for _ in range(self._rng.randint(1, 12)):
            busy = peer.work(now)
            self._world.watch.worked(self)
            if not busy:
                break
        try:
            self._flush()
        except Crash:
            self._stop()
            self._clock.after(self._downtime, self.boot)
            return
        self._conclude()
        self._wake(0.001 if busy else max(0.001, peer.deadline - now))

    def _flush(self) -> None:
        output = self.peer.output()
        if any(isinstance(row, Voted) for row in output.rows):
            self._world.vote_stirred(self.computer)
        links = {
            to: SimpleNamespace(send=partial(self._send, to)) for to in self.peer.presences.links
        }
        for event in save_then_send(output, self._disk, links):
            self._world.tally["old copies noticed"] += isinstance(event, OldCopy)
            if isinstance(event, Turn):
                self._clock.after(self._rng.uniform(0, 0.4), self._move, self.peer, event.view)

    def _send(self, target: int, messages: list) -> None:
        batch = [self.disguise(target, message) for message in messages]
        self._world.watch.sent(self, batch)
        self._world.network.send(self.computer, target, batch)
        self._hazard()

    def _hazard(self) -> None:
        if self._fuse is None or self._clock.now > self._plan.storm:
            return
        self._fuse -= 1
        if self._fuse < 0:
            self._fuse = None
            self._world.tally["crashes"] += 1
            raise Crash

    def _move(self, peer: Peer, view) -> None:
        if peer is not self.peer or not self.running:
            return
        if not self.awake:
            self._clock.after(0.5, self._move, peer, view)
            return
        # Chosen afresh each time, so that a move made again after a crash would be a fork.
        careless = self._rng.random() < (0.9 if view.settings.target > 1 else 0.1)
        careless, self._changes_its_mind = careless or self._changes_its_mind, False
        with suppress(IllegalMove):
            peer.play(
                view.seat, self._rng.choice(view.legal) if careless else greedy(view, self._rng)
            )
        self._world.watch.worked(self)
        self._wake()

    def _ponder(self) -> None:
        """A person agrees once the same seats have been on offer for their wait."""
        if self.computer not in self._plan.people:
            return
        now, offered = self._clock.now, self.peer.holdup.droppable
        if offered != self._pondered[0]:
            self._pondered = offered, now
        elif now < self._plan.storm and self._rng.random() < 0.1:
            self.peer.consent(False)
        elif offered and now - self._pondered[1] >= self._wait:
            self.peer.consent(True)

    def _conclude(self) -> None:
        peer, ending = self.peer, self.peer.ending
        patient = self._plan.temper == "patient" and self.computer in self._world.honest
        if ending and not (ending.kind == "finished" and patient):
            self._exit(ending.kind)
        elif self._plan.drill and not peer.others and not peer.chain.decided:
            self._exit("alone with its seats")

    def _exit(self, fate: str) -> None:
        self.fate = self.fate or fate
        self._stop()

    def _stop(self) -> None:
        self.running = False
        self._disk.forget()
        self._world.network.hang_up(self.computer)
        self._world.watch.stopped(self)
