"""The two ways of calling a computer: at its addresses, and through a relay."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import deque

from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, is_dialable
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, Link
from p2p_sequence.network.routes import Call
from p2p_sequence.network.transit import RelayDown

ANNOUNCED_ADDRESSES = 8
"""The most that one call tries on the word of mDNS. The next call tries others."""
ABSENCE = 15.0
"""Seconds for which calls through a relay must fail before that means anything. The other may be
waiting under its other token, or not yet be back after the relay's restart."""


class Dialler(ABC):
    """One way of calling one computer. The mesh says when."""

    back_off: tuple[float, float]
    """Seconds between two calls: at first, and at most."""
    head_start: float
    """Seconds that one end leaves the other to dial, so that their calls seldom cross."""

    def __init__(self, endpoint: Endpoint, key: bytes, call: Call) -> None:
        self.call = call
        self.delay = self.back_off[0]
        self.hurry = asyncio.Event()
        self.task: asyncio.Task[object] | None = None
        self._endpoint = endpoint
        self._key = key

    @abstractmethod
    async def reach(self) -> Link: ...

    @abstractmethod
    def has_news(self) -> bool:
        """Whether something has changed that makes another call worth trying at once."""

    def is_sure_of_failure(self) -> bool:
        return True

    def start_afresh(self) -> None:
        """There has been a link since the last call, so its failure says nothing any more."""
        self.hurry.set()


class DirectDialler(Dialler):
    back_off = 0.1, 3.0
    head_start = 0.5

    def __init__(self, endpoint: Endpoint, key: bytes, call: Call) -> None:
        super().__init__(endpoint, key, call)
        self._announced: deque[Address] = deque()

    async def reach(self) -> Link:
        credentials, bind = self._endpoint.credentials, self._endpoint.bind
        known = [each for each in self.call.addresses if is_dialable(*each, bind)]
        announced = list(self._announced)[:ANNOUNCED_ADDRESSES]
        self._announced.rotate(-ANNOUNCED_ADDRESSES)
        try:
            return await handshake.dial([*known, *announced], credentials, self._key)
        except BROKEN as error:
            if isinstance(error, handshake.ABSENT) or not (known and announced):
                raise
        # Anyone can announce an address that stays silent, and that must not hide an absence.
        return await handshake.dial(known, credentials, self._key)

    def has_news(self) -> bool:
        """New announcements go first, and the rest keep their turn."""
        self._endpoint.look_around()
        places = self.call.places
        seen = dict.fromkeys(
            address
            for addresses, place in self._endpoint.sightings
            if places is None or place in places
            for address in addresses
            if address not in self.call.addresses
        )
        new = [each for each in seen if each not in self._announced]
        self._announced = deque([*new, *(each for each in self._announced if each in seen)])
        return bool(new)


class RelayDialler(Dialler):
    """It can afford to be slow, since a computer that comes back makes a call of its own."""

    back_off = 0.5, 30.0
    head_start = 3.0

    def __init__(self, endpoint: Endpoint, key: bytes, call: Call) -> None:
        super().__init__(endpoint, key, call)
        self._misses = 0
        self._failing_since: float | None = None
        self._was_down = self._was_absent = False

    async def reach(self) -> Link:
        began, at_door = time.monotonic(), self.call.at_door != (self._misses % 2 == 1)
        try:
            return await self._endpoint.relay.call(self._key, at_door=at_door)
        except BROKEN as error:
            is_absent = isinstance(error, handshake.ABSENT)
            if self._failing_since is None or is_absent != self._was_absent:
                self._failing_since, self._was_absent = began, is_absent
            self._misses += is_absent
            self._was_down |= isinstance(error, RelayDown)
            raise

    def has_news(self) -> bool:
        if is_back := self._was_down and self._endpoint.relay.trouble is None:
            self._was_down, self.delay = False, self.back_off[0]
            self.start_afresh()
        return is_back

    def start_afresh(self) -> None:
        self._misses, self._failing_since = 0, None
        super().start_afresh()

    def is_sure_of_failure(self) -> bool:
        return time.monotonic() - (self._failing_since or time.monotonic()) >= ABSENCE
