"""Every limit that the server puts on a browser. docs/phones.md states them."""

import time
from collections import Counter
from typing import Generic, NamedTuple, TypeVar

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.web.noise import TAG_BYTES

T = TypeVar("T")


class Rate(NamedTuple):
    per_second: float
    burst: float


class Room(NamedTuple):
    for_one: int
    for_all: int


BODY_BYTES = 4096 + TAG_BYTES
HEADER_BYTES = 8190
HEADERS = 64
REQUESTS = Rate(50, 500)
"""From one address. Opening a connection counts as one."""
HANDSHAKES = Rate(5, 50)
"""From one address. A limit for all together would let a stranger use up the players' share."""
GUESSES = Rate(1 / 30, 5)
GUESSES_FROM_ALL = Rate(1 / 6, 20)
# Together these stay well below the 256 files that macOS lets a process open.
CONNECTIONS = Room(32, 96)
"""A channel counts among these until it has shown a pass."""
ONLOOKERS = Room(16, 48)
PLAYERS = Room(4, 32)
"""The pages of the owner and of those with a seat. They are counted by person, not by address.

A browser has six connections, and needs two to open a page. Its tabs keep to four by themselves,
unless they are frozen.
"""
OPENING_SECONDS = 10
"""For a connection's first byte, and again for its TLS handshake."""
PASS_SECONDS = 10
"""How long a channel lasts without a pass."""
CHANNEL_SECONDS = 6 * 3600
WRITE_SECONDS = 20
ADDRESSES_TRACKED = 1024


class RateByAddress:
    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._buckets: dict[str, RateLimit] = {}

    def spend(self, address: str) -> bool:
        bucket = self._buckets.pop(address, None) or RateLimit(*self._rate)
        self._buckets[address] = bucket
        if len(self._buckets) > ADDRESSES_TRACKED:
            del self._buckets[next(iter(self._buckets))]
        return bucket.spend(time.monotonic())

    def refund(self, address: str) -> None:
        self._buckets[address].refund()


class Pool(Generic[T]):
    """Limited room that a newcomer always gets into, at the cost of whoever takes the most.

    Refusing newcomers instead would let one machine lock every phone out by staying connected.
    """

    def __init__(self, room: Room) -> None:
        self._room = room
        self.members: dict[T, str] = {}
        """Each with the address or person that it counts against, oldest first."""

    def admit(self, member: T, whose: str) -> T | None:
        """Returns the member that had to make room, if any."""
        self.members[member] = whose
        busiest, count = Counter(self.members.values()).most_common(1)[0]
        if count <= self._room.for_one and len(self.members) <= self._room.for_all:
            return None
        oldest = next(each for each, origin in self.members.items() if origin == busiest)
        del self.members[oldest]
        return oldest

    def discard(self, member: T) -> None:
        self.members.pop(member, None)
