"""Links that delay, reorder, duplicate, go dark and break, and are dialled as the mesh does."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

from p2p_sequence.network.link import SILENCE
from p2p_sequence.wire.signed import Drop, Entry
from tests.simulation.clock import Clock
from tests.simulation.plan import Plan
from tests.table.cheats import body_of
from tests.table.tables import says

ROUND = 0.25
"""Seconds between looks at every link."""
CALM_LAG = 0.01


@dataclass
class Connection:
    heard: dict[int, float]
    """For each end that still thinks it open, when it last heard anything."""
    stalled: list = field(default_factory=list)
    """What TCP will deliver if the path comes back in time."""


class Network:
    def __init__(self, plan: Plan, clock: Clock, nodes: dict) -> None:
        self.troubled_at: dict[tuple[int, int], float] = {}
        """When each pair last had no working link."""
        self._plan, self._clock, self._nodes = plan, clock, nodes
        self._rng = Random(f"network {plan.seed}")
        self._blocked: Counter[tuple[int, int]] = Counter(plan.never_linked)
        self._connections: dict[tuple[int, int], Connection] = {}

    def start(self) -> None:
        self._tend(eagerness=1)

    def send(self, source: int, target: int, messages: list) -> None:
        connection = self._connections.get(pair_of(source, target))
        if connection is None or source not in connection.heard:
            return
        rng, stormy = self._rng, self._clock.now < self._plan.storm
        if self._plan.drill:
            messages = [each for each in messages if not self._is_held_back(each, stormy)]
        batches = [messages]
        if stormy and rng.random() < 0.2:
            batches = [[message] for message in messages]
        if stormy and rng.random() < 0.05:
            batches.append(messages)
        for batch in batches:
            delay = rng.uniform(0, self._plan.lag if stormy else CALM_LAG)
            if stormy and rng.random() < 0.01:
                delay += rng.uniform(0, 2)
            self._clock.after(delay, self._deliver, connection, source, target, batch)

    def partition(self, pairs, length: float, noticed: bool) -> None:
        """A `noticed` one resets its links at once. Otherwise they just go quiet."""
        self._blocked.update(pairs)
        self._clock.after(length, self._blocked.subtract, pairs)
        for pair in pairs:
            self.troubled_at[pair] = self._clock.now
            if noticed and pair in self._connections:
                for end in pair:
                    self._close(self._connections[pair], end, sum(pair) - end)

    def hang_up(self, seat: int) -> None:
        """The process has gone. What it had sent may still arrive before the other end knows."""
        for pair, connection in self._connections.items():
            if connection.heard.pop(seat, None) is not None and not self._blocked[pair]:
                delay = self._rng.uniform(0, 2 * self._plan.lag)
                self._clock.after(delay, self._close, connection, sum(pair) - seat, seat)

    def lose_all_from(self, seat: int) -> None:
        """What it sent is not still on its way by the time that a copy has been put in place."""
        for pair, connection in self._connections.items():
            if seat in pair:
                self._close(connection, sum(pair) - seat, seat)

    def _is_held_back(self, message, stormy: bool) -> bool:
        """Commits and votes straggle, so that they race each other. Nothing costly is reached."""
        if not says(message, Entry):
            return stormy and says(message, Drop) and self._rng.random() < self._plan.vote_loss
        match body_of(message.read()).tag:
            case "commit":
                return stormy and self._rng.random() < 0.8
            case "reveal":
                return stormy
            case tag:
                return tag == "shuffle"

    def _deliver(self, connection: Connection, source: int, target: int, batch: list) -> None:
        if target not in connection.heard:
            return
        if self._blocked[pair_of(source, target)] or not self._nodes[target].awake:
            connection.stalled.append((source, target, batch))
        else:
            connection.heard[target] = self._clock.now
            self._nodes[target].receive(source, batch)

    def _close(self, connection: Connection, end: int, other: int) -> None:
        if connection.heard.pop(end, None) is not None:
            self._nodes[end].link_down(other)

    def _tend(self, eagerness: float = 0.4) -> None:
        now = self._clock.now
        for pair in combinations(self._nodes, 2):
            one, other = (self._nodes[end] for end in pair)
            passable = not self._blocked[pair] and one.awake and other.awake
            connection = self._connections.setdefault(pair, Connection({}))
            if passable:
                stalled, connection.stalled = connection.stalled, []
                for each in stalled:
                    self._deliver(connection, *each)
            for end, heard in list(connection.heard.items()):
                if now - heard > SILENCE and self._nodes[end].awake:
                    self._close(connection, end, sum(pair) - end)
            if not passable or len(connection.heard) < 2:
                self.troubled_at[pair] = now
            dialling = (one.computer not in connection.heard and one.seeks(other.computer)) or (
                other.computer not in connection.heard and other.seeks(one.computer)
            )
            if passable and dialling and self._rng.random() < eagerness:
                connection.heard.clear()
                self._connections[pair] = Connection(dict.fromkeys(pair, now))
                one.link_up(other.computer)
                other.link_up(one.computer)
        self._clock.after(ROUND, self._tend)


def pair_of(one: int, other: int) -> tuple[int, int]:
    return (one, other) if one < other else (other, one)
