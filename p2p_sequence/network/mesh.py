"""Keeps a link to each of some computers, dialling from either end, for as long as it takes.

A lobby and a game each have a mesh, so their links heal by the same code. The mesh knows keys and
addresses. Its user says how a call opens, and is given whatever arrives.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, is_dialable, is_loopback
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, SILENCE, Link
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.txt import Place

KNOWN_ADDRESSES = 16
"""For each computer."""
BACK_OFF = (0.1, 3.0)
HEAD_START = 0.5
"""Seconds that the lower computer leaves the higher to dial, so that they seldom cross."""
CROSSING = 3.0

Spawn: TypeAlias = Callable[[Coroutine[None, None, None]], "asyncio.Task[None]"]


class MeshUser(Protocol):
    def kinds(self, protocol: int) -> Sequence[type[Message]]:
        """The messages that belong on a link of this version."""

    def needs(self, key: bytes) -> bool:
        """Whether this computer is worth dialling just now."""

    def is_at(self, key: bytes, place: Place | None) -> bool:
        """Whether an mDNS announcement of this place could be that computer's."""

    async def greet(self, link: Link) -> bool:
        """Open a call that I have made. False to hang up and try again later."""

    def link_up(self, link: Link) -> None: ...

    def link_down(self, key: bytes) -> None: ...

    def receive(self, key: bytes, message: Message) -> None:
        """Raises `Malformed` if the link should be closed."""


@dataclass(eq=False)
class _Neighbour:
    higher: bool
    addresses: list[Address] = field(default_factory=list)
    hearsay: set[Address] = field(default_factory=set)
    """Those of `addresses` that only mDNS has given."""
    redial: asyncio.Event = field(default_factory=asyncio.Event)
    absent_since: float | None = None
    dialling: "asyncio.Task[None] | None" = None
    reading: "asyncio.Task[None] | None" = None

    @property
    def trusted(self) -> list[Address]:
        return [each for each in self.addresses if each not in self.hearsay]


class Mesh:
    def __init__(self, endpoint: Endpoint, user: MeshUser, spawn: Spawn) -> None:
        self.links: dict[bytes, Link] = {}
        self._endpoint = endpoint
        self._user = user
        self._spawn = spawn
        self._neighbours: dict[bytes, _Neighbour] = {}
        self._own = endpoint.addresses
        endpoint.observers.append(self._review)

    @property
    def expected(self) -> list[bytes]:
        return list(self._neighbours)

    def addresses(self, key: bytes) -> list[Address]:
        """Likeliest first."""
        return self._neighbours[key].addresses

    def trusted_addresses(self, key: bytes) -> list[Address]:
        """Without those that only mDNS has given, and so fit to save or to pass on."""
        return self._neighbours[key].trusted

    def absent_for(self, key: bytes) -> float:
        """Seconds for which each call has found that the program is not running there."""
        since = self._neighbours[key].absent_since
        return 0 if since is None else time.monotonic() - since

    def expect(self, key: bytes, addresses: Iterable[Address], *, higher: bool) -> None:
        """When calls cross, the one made by the `higher` of the two computers is kept."""
        self._neighbours.setdefault(key, _Neighbour(higher))
        self.learn(key, addresses)

    def learn(self, key: bytes, addresses: Iterable[Address], *, trusted: bool = True) -> None:
        """What mDNS says goes last, so that a flood of it cannot crowd out a known address."""
        neighbour = self._neighbours[key]
        known, given = neighbour.addresses, dict.fromkeys(addresses)
        if trusted:
            neighbour.hearsay.difference_update(given)
        unknown = (each for each in given if each not in known)
        if new := [each for each in unknown if is_dialable(*each, self._endpoint.bind)]:
            half = KNOWN_ADDRESSES // 2
            merged = [*new, *known] if trusted else [*known[:half], *new, *known[half:]]
            neighbour.addresses = merged[:KNOWN_ADDRESSES]
            hearsay = neighbour.hearsay.union(() if trusted else new)
            neighbour.hearsay = hearsay.intersection(neighbour.addresses)
            self.hurry(key)

    def hurry(self, key: bytes) -> None:
        """Make the next call now."""
        if key not in self.links:
            self._neighbours[key].redial.set()

    def dial(self, key: bytes, *, at_once: bool = False) -> None:
        """From now on, call this computer whenever there is no link to it."""
        neighbour = self._neighbours[key]
        neighbour.dialling = neighbour.dialling or self._spawn(self._dial(key, neighbour, at_once))

    def adopt(self, link: Link) -> bool:
        """True if the link is now the mesh's to close."""
        if not (neighbour := self._neighbours.get(link.key)):
            return False
        if old := self.links.get(link.key):
            # Unless both have dialled at once, the old link is dead.
            crossed = old.dialled != link.dialled and link.opened - old.opened < CROSSING
            if crossed and old.dialled != neighbour.higher:
                return False
            old.abort()
        self.links[link.key] = link
        neighbour.absent_since = None
        neighbour.reading = self._spawn(self._read(neighbour, link))
        self._user.link_up(link)
        return True

    def stop_reading(self, key: bytes) -> None:
        """Leave unread whatever follows the message in hand, for whoever is given the link."""
        self._neighbours[key].reading = None

    def release(self, key: bytes) -> Link | None:
        """Stop expecting this computer, and give up the link to it without closing that."""
        neighbour = self._neighbours.pop(key)
        for task in filter(None, (neighbour.dialling, neighbour.reading)):
            task.cancel()
        return self.links.pop(key, None)

    def forget(self, key: bytes) -> None:
        if link := self.release(key):
            self._endpoint.hang_up(link)

    def stop(self) -> None:
        with suppress(ValueError):
            self._endpoint.observers.remove(self._review)
        for key in self.expected:
            self.forget(key)

    async def _read(self, neighbour: _Neighbour, link: Link) -> None:
        with suppress(*BROKEN):
            while self.links.get(link.key) is link:
                message = await link.receive(*self._user.kinds(link.protocol))
                if self.links.get(link.key) is link:
                    self._user.receive(link.key, message)
                if neighbour.reading is None:
                    return
        if self.links.get(link.key) is link:
            link.abort()
            del self.links[link.key]
            neighbour.redial.set()
            self._user.link_down(link.key)

    async def _dial(self, key: bytes, neighbour: _Neighbour, at_once: bool) -> None:
        courtesy = HEAD_START if neighbour.higher else 0
        await asyncio.sleep(0 if at_once else courtesy)
        delay, redial = BACK_OFF[0], neighbour.redial
        while True:
            redial.clear()
            if key in self.links:
                since = time.monotonic()
                await redial.wait()
                # A link that breaks as soon as it is made must not reset the back-off.
                delay = BACK_OFF[0] if time.monotonic() - since > CROSSING else delay
                await asyncio.sleep(courtesy + delay)
            elif not (self._user.needs(key) and await self._call(key, neighbour)):
                with suppress(TimeoutError):
                    async with asyncio.timeout(delay):
                        await redial.wait()
                await asyncio.sleep(BACK_OFF[0])
            delay = min(2 * delay, BACK_OFF[1])

    async def _call(self, key: bytes, neighbour: _Neighbour) -> bool:
        kept, absent = await self._call_at(key, neighbour.addresses)
        own = neighbour.trusted
        # Anyone can announce an address that stays silent, and that must not hide an absence.
        if neighbour.hearsay and own and not (kept or absent or key in self.links):
            kept, absent = await self._call_at(key, own)
        neighbour.absent_since = (neighbour.absent_since or time.monotonic()) if absent else None
        return kept

    async def _call_at(self, key: bytes, addresses: Sequence[Address]) -> tuple[bool, bool]:
        """Whether a link was made and kept, and whether the program is at none of these."""
        link, kept, absent = None, False, False
        try:
            link = await handshake.dial(addresses, self._endpoint.credentials, key)
            async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                kept = await self._user.greet(link) and self.adopt(link)
        except BROKEN as error:
            absent = isinstance(error, handshake.ABSENT) and key not in self.links
        finally:
            if link and not kept:
                link.abort()
        return kept, absent

    def _review(self) -> None:
        own, now = self._endpoint.addresses, time.monotonic()
        # TCP would take minutes to notice that a link's own end has gone.
        lost = {host for host in self._own if host not in own and not is_loopback(host)}
        for link in self.links.values():
            if link.local in lost or now - link.heard > SILENCE:
                link.abort()
        for key, neighbour in self._neighbours.items():
            if key not in self.links and neighbour.dialling and self._user.needs(key):
                self._endpoint.look_around()
                for addresses, place in self._endpoint.sightings:
                    if self._user.is_at(key, place):
                        self.learn(key, addresses, trusted=False)
                if own != self._own:
                    self.hurry(key)
        self._own = own
