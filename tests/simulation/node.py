"""One computer: a real `Peer`, driven in the order of `runtime.driver`, on a disk that forgets."""

from collections import defaultdict
from contextlib import suppress
from random import Random

from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.table.events import Turn
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import decode, encode
from p2p_sequence.wire.rows import ROWS, Seating, Voted
from tests.table.seating import greedy


class Crash(Exception):
    """The process dies here."""


class Node:
    def __init__(self, world, seating: Seating) -> None:
        self.seat = seating.seat
        self.seating = seating
        self.fate: str | None = None
        """Why the process has gone for good."""
        self.running = False
        self.disguise = lambda target, message: message
        self._world, self._clock, self._plan = world, world.clock, world.plan
        self._rng = Random(f"node {world.plan.seed} {self.seat}")
        self._wait = world.plan.waits[self.seat]
        self._synced: list[bytes] = []
        self._unsynced: list = []
        self._asleep_until = 0.0
        self._due: float | None = None
        self._fuse: int | None = None
        self._downtime = 0.0
        self._pondered: tuple[frozenset[int], float] = frozenset(), 0.0

    @property
    def awake(self) -> bool:
        return self.running and self._clock.now >= self._asleep_until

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
        wait = None if self.seat in self._plan.people else self._wait
        self.peer = Peer(self.seating, wait, self._clock.now)
        self.peer.restore([decode(row, *ROWS) for row in self._synced])
        self.running, self._due = True, None
        self._wake()

    def seeks(self, other: int) -> bool:
        return self.running and other in self.peer.chain.state.seats and not self.peer.finished

    def link_up(self, other: int) -> None:
        self.peer.link_up(other, self._clock.now)
        self._wake()

    def link_down(self, other: int) -> None:
        self.peer.link_down(other)
        self._wake()

    def receive(self, source: int, messages: list) -> None:
        for message in messages:
            self.peer.receive(source, message, self._clock.now)
        self._wake(0.004)

    def crash(self, fuse: int, downtime: float) -> None:
        """Die at the `fuse`th write, sync or send from now."""
        self._fuse, self._downtime = fuse, downtime

    def sleep(self, seconds: float) -> None:
        self._asleep_until = max(self._asleep_until, self._clock.now + seconds)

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
        peer, now = self.peer, self._clock.now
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
        rows, messages, events = self.peer.output()
        if any(isinstance(row, Voted) for row in rows):
            self._world.vote_stirred(self.seat)
        if rows:
            self._hazard()
            self._unsynced += rows
            self._hazard()
        if self._unsynced and (messages or not self.peer.presences.links):
            self._synced += map(encode, self._unsynced)
            self._world.watch.saved(self, self._unsynced)
            self._unsynced = []
            self._hazard()
        batches = defaultdict(list)
        for target, message in messages:
            batches[target].append(self.disguise(target, message))
        for target, batch in batches.items():
            self._world.watch.sent(self, batch)
            self._world.network.send(self.seat, target, batch)
            self._hazard()
        for event in events:
            if isinstance(event, Turn):
                self._clock.after(self._rng.uniform(0, 0.4), self._move, self.peer, event.view)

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
        with suppress(IllegalMove):
            peer.play(
                view.seat, self._rng.choice(view.legal) if careless else greedy(view, self._rng)
            )
        self._world.watch.worked(self)
        self._wake()

    def _ponder(self) -> None:
        """A person agrees once the same seats have been on offer for their wait."""
        if self.seat not in self._plan.people:
            return
        now, offered = self._clock.now, self.peer.holdup.droppable
        if offered != self._pondered[0]:
            self._pondered = offered, now
        elif now < self._plan.storm and self._rng.random() < 0.1:
            self.peer.consent(False)
        elif offered and now - self._pondered[1] >= self._wait:
            self.peer.consent(True)

    def _conclude(self) -> None:
        peer, honest = self.peer, self._world.honest
        if peer.ousted:
            self._exit("ousted")
        elif peer.chain.state.phase == "agree" and peer.holdup.stalling:
            if self._clock.now - peer.holdup.since >= self._wait:
                self._exit("never began")
        elif self._plan.drill and not peer.voter.others and not peer.chain.decided:
            self._exit("alone with its bots")
        elif peer.finished and not (self._plan.temper == "patient" and self.seat in honest):
            self._exit("finished")

    def _exit(self, fate: str) -> None:
        self.fate = self.fate or fate
        self._stop()

    def _stop(self) -> None:
        self.running, self._unsynced = False, []
        self._world.network.hang_up(self.seat)
        self._world.watch.stopped(self)
