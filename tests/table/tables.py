"""A table of real peers on perfect links, which a test can stop at any instant and meddle with."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import combinations, count
from random import Random

from msgspec.structs import replace

from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.events import Audit
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.log.state import State
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Message, decode, encode
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import write_record
from p2p_sequence.wire.rows import ROWS
from p2p_sequence.wire.signed import Drop, Entry, Presence, Signed, Stance, Statement
from tests.table.seating import charter2_for, charter_for, greedy, key_of, seatings_for

TICK = 0.25


def signed(statement: Statement, by: int | None = None) -> Signed:
    return Signed.by(key_of(statement.writer if by is None else by), statement)


def entry_at(state: State, seat: int, body: Message) -> Entry:
    return Entry(state.table, seat, state.step, state.head, encode(body))


def drops_at(state: State, leavers: Iterable[int], ballot: int = 1, **changes) -> list[Drop]:
    """One from each stayer."""
    stayers = tuple(seat for seat in state.writers if seat not in leavers)
    drop = Drop(state.table, 0, state.step, state.head, ballot, tuple(leavers), stayers)
    drop = replace(drop, **changes)
    return [replace(drop, seat=seat) for seat in drop.stayers]


def audited(peer: Peer) -> Audit:
    return audit(write_record(peer.record()))


def says(message: Signed | Want, kind: type) -> bool:
    return isinstance(message, Signed) and isinstance(message.read(), kind)


class Table:
    """Indexed by computer. Unless `holders` or `bots` says otherwise, each holds one seat."""

    version = 2

    def __init__(
        self, players=3, *, rules="house", target=1, wait=None, links=None, version=None, **seating
    ):
        """`seating` is `bots` for version 1, or `holders` and the customs for version 2."""
        settings = Settings.choose(players, None, rules, target)
        self.version = version or (1 if "bots" in seating else 2 if seating else self.version)
        self.charter = (charter_for if self.version == 1 else charter2_for)(settings, **seating)
        self.seatings = seatings_for(self.charter)
        self.now = 0.0
        self.peers = {seat: Peer(each, wait, self.now) for seat, each in self.seatings.items()}
        self.events: dict[int, list] = defaultdict(list)
        self.rows: dict[int, list] = defaultdict(list)
        self.sent: list[tuple[int, int, Signed | Want]] = []
        self.moving = True
        self.mover = greedy
        self.tamper: Callable = lambda source, target, message: message
        """Returns what arrives in a message's place, or None if nothing does."""
        self._wait = wait
        self._starts = count()
        self._flight: deque[tuple[int, int, Signed | Want]] = deque()
        for pair in combinations(self.peers, 2) if links is None else links:
            self.link(*pair)

    def __getitem__(self, seat: int) -> Peer:
        return self.peers[seat]

    @property
    def state(self) -> State:
        """As the lowest seat that is still running has it."""
        return self[min(self.peers)].chain.state

    def told(self, seat: int, kind: type) -> list:
        return [event for event in self.events[seat] if isinstance(event, kind)]

    def link(self, one: int, other: int) -> None:
        self[one].link_up(other, self.now)
        self[other].link_up(one, self.now)

    def cut(self, one: int, other: int) -> None:
        self[one].link_down(other)
        self[other].link_down(one)

    def kill(self, *seats: int) -> None:
        for seat in seats:
            del self.peers[seat]
            for peer in self.peers.values():
                peer.link_down(seat)

    def resume(self, seat: int, links: Iterable[int] | None = None) -> None:
        others = list(self.peers if links is None else links)
        self.peers[seat] = Peer(self.seatings[seat], self._wait, self.now)
        self[seat].restore([decode(encode(row), *ROWS) for row in self.rows[seat]])
        self[seat].inquire(next(self._starts).to_bytes(32))
        for other in others:
            self.link(seat, other)

    def resign(self, seat: int) -> None:
        self[seat].resign()
        self._flush(seat)
        self.kill(seat)

    def inject(self, source: int, target: int, *messages: Signed | Want) -> list:
        """Deliver these and let only the target act. Returns what it sends, as (to, message)."""
        start = len(self.sent)
        for message in messages:
            self[target].receive(source, message, self.now)
        while self[target].work(self.now):
            pass
        self._flush(target)
        return [(to, message) for _, to, message in self.sent[start:]]

    def run(self, until: Callable[[], object], within: float = 120) -> "Table":
        end = self.now + within
        while not until():
            assert self.now < end, "the table is stuck"
            self._turn(until)
        return self

    def wait(self, seconds: float) -> "Table":
        end = self.now + seconds
        return self.run(lambda: self.now >= end, seconds + 1)

    def reach(self, phase: str, moves: int = 0) -> "Table":
        """Stop as soon as the lowest seat is in this phase, with that many moves made."""
        first = self[min(self.peers)]
        return self.run(lambda: self.state.phase == phase and len(first.moves) >= moves)

    def pause(self, mover: int | None = None, moves: int = 0) -> "Table":
        """Stop with everyone waiting for a move, which nobody makes until `finish`."""
        self.reach("move", moves)
        self.run(lambda: self.state.phase == "move" and mover in (None, *self.state.due))
        self.moving = False
        return self.wait(2)

    def finish(self, *seats: int) -> "Table":
        self.moving = True
        peers = [self[seat] for seat in seats or self.peers]
        return self.run(lambda: all(peer.ending for peer in peers))

    def _turn(self, until: Callable[[], object]) -> None:
        """One piece of work for each peer, and the clock moves only when nobody has any."""
        busy = False
        while self._flight:
            source, target, message = self._flight.popleft()
            linked = target in self.peers and source in self[target].presences.links
            last_words = target in self.peers and source not in self.peers
            if (linked or last_words) and (message := self.tamper(source, target, message)):
                self[target].receive(source, message, self.now)
                if last_words:
                    self[target].link_down(source)
        for seat, peer in self.peers.items():
            worked = peer.work(self.now)
            if not worked and self.moving and not until() and (view := peer.view):
                peer.play(view.seat, self.mover(view, Random(peer.chain.state.head)))
                worked = True
            busy |= worked
            self._flush(seat)
            if until():
                return
        if not busy and not self._flight:
            self.now += TICK

    def _flush(self, seat: int) -> None:
        rows, messages, events = self[seat].output()
        self.rows[seat] += rows
        self.events[seat] += events
        sent = [(seat, target, message) for target, message in messages]
        self.sent += sent
        self._flight += sent


def presence_at(state: State, seat: int, beat: int = 10_000, **changes) -> Presence:
    """By default, one that outranks any that the seat has sent."""
    idle = Stance(0, (), ())
    fields = (state.table, seat, 0, beat, state.step, state.head, (), (), idle, False, (), (), 0)
    return replace(Presence(*fields), **changes)
