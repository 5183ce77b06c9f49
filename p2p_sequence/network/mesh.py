"""Keeps the links that its user asks for, dialling for as long as it takes.

There is one mesh for a whole evening, so the links of lobbies, games and watchers all heal by the
same code. It knows keys and addresses, and nothing of what is said.
"""

import asyncio
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, is_dialable, is_loopback
from p2p_sequence.network.code import show_code
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, SILENCE, Link
from p2p_sequence.network.routes import Call, Route
from p2p_sequence.tasks import Tasks
from p2p_sequence.wire.codec import Message, UnknownTag, decode

ANNOUNCED_ADDRESSES = 8
"""The most that one call tries on the word of mDNS. The next call tries others."""
BACK_OFF = (0.1, 3.0)
HEAD_START = 0.5
"""Seconds that one end leaves the other to dial, so that their calls seldom cross."""
CROSSING = 3.0


class MeshUser(Protocol):
    def kinds(self, route: Route) -> Sequence[type[Message]]:
        """The messages that belong on this link just now."""

    def link_up(self, route: Route, link: Link) -> None: ...

    def link_down(self, route: Route) -> None: ...

    def receive(self, route: Route, message: Message) -> None:
        """Raises `Malformed` if the link should be closed."""

    def call_failed(self, route: Route, error: Exception) -> None: ...


@dataclass(eq=False)
class _Dialler:
    call: Call
    announced: deque[Address] = field(default_factory=deque)
    hurry: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[object] | None = None


class Mesh:
    def __init__(self, endpoint: Endpoint, user: MeshUser, tasks: Tasks) -> None:
        self.links: dict[Route, Link] = {}
        self._endpoint = endpoint
        self._user = user
        self._tasks = tasks
        self._diallers: dict[Route, _Dialler] = {}
        self._readers: dict[Route, asyncio.Task[object]] = {}
        self._own = endpoint.addresses
        endpoint.observers.append(self._review)

    def keep(self, routes: Mapping[Route, Call | None]) -> None:
        """Close every link but these, and dial those that have a call."""
        for route in [route for route in self.links if route not in routes]:
            self._endpoint.hang_up(self._release(route))
        for route in [route for route in self._diallers if routes.get(route) is None]:
            if task := self._diallers.pop(route).task:
                task.cancel()
        for route, call in routes.items():
            if call and (dialler := self._diallers.get(route)):
                if call != dialler.call and route not in self.links:
                    dialler.hurry.set()
                dialler.call = call
            elif call:
                dialler = self._diallers[route] = _Dialler(call)
                dialler.task = self._tasks.spawn(self._dial(route, dialler))

    def adopt(
        self, route: Route, link: Link, *, yields: bool, reply: Sequence[Message] = ()
    ) -> bool:
        """True if the link is now the mesh's to close. Where two calls cross, both ends keep that
        of the one that the other `yields` to."""
        if old := self.links.get(route):
            # Unless both have dialled at once, the old link is dead.
            crossed = old.dialled != link.dialled and link.opened - old.opened < CROSSING
            if crossed and old.dialled != yields:
                return False
            self._release(route).abort()
        link.send(reply)
        self.links[route] = link
        self._readers[route] = self._tasks.spawn(self._read(route, link))
        self._user.link_up(route, link)
        return True

    def hang_up(self, route: Route) -> None:
        """End this link as if it had broken, once what was sent on it has gone."""
        if route in self.links:
            self._endpoint.hang_up(self._release(route))
            self._lost(route)

    def _release(self, route: Route) -> Link:
        self._readers.pop(route).cancel()
        return self.links.pop(route)

    def _lost(self, route: Route) -> None:
        if dialler := self._diallers.get(route):
            dialler.hurry.set()
        self._user.link_down(route)

    async def _read(self, route: Route, link: Link) -> None:
        with suppress(*BROKEN):
            while self.links.get(route) is link:
                data = await link.next_frame()
                # What belongs is asked only now, as the last message may have begun a game.
                with suppress(UnknownTag):
                    self._user.receive(route, decode(data, *self._user.kinds(route)))
        if self.links.get(route) is link:
            self._release(route).abort()
            self._lost(route)

    async def _dial(self, route: Route, dialler: _Dialler) -> None:
        courtesy = HEAD_START if dialler.call.yields else 0
        await asyncio.sleep(courtesy)
        delay = BACK_OFF[0]
        while True:
            dialler.hurry.clear()
            if route in self.links:
                since = time.monotonic()
                await dialler.hurry.wait()
                # A link that breaks as soon as it is made must not reset the back-off.
                delay = BACK_OFF[0] if time.monotonic() - since > CROSSING else delay
                await asyncio.sleep(courtesy + delay)
            elif not await self._call(route, dialler):
                with suppress(TimeoutError):
                    async with asyncio.timeout(delay):
                        await dialler.hurry.wait()
                await asyncio.sleep(BACK_OFF[0])
            delay = min(2 * delay, BACK_OFF[1])

    async def _call(self, route: Route, dialler: _Dialler) -> bool:
        known = [each for each in dialler.call.addresses if is_dialable(*each, self._endpoint.bind)]
        announced = list(dialler.announced)[:ANNOUNCED_ADDRESSES]
        dialler.announced.rotate(-ANNOUNCED_ADDRESSES)
        link, kept = None, False
        try:
            link = await self._reach(route.key, known, announced)
            refusal = None
            if code := dialler.call.code:
                async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                    refusal = await show_code(link, code, self._endpoint.credentials.public)
            if refusal:
                self._user.receive(route, refusal)
            else:
                kept = self.adopt(route, link, yields=dialler.call.yields)
        except BROKEN as error:
            if route not in self.links:
                self._user.call_failed(route, error)
        finally:
            if link and not kept:
                link.abort()
        return kept

    async def _reach(self, key: bytes, known: list[Address], announced: list[Address]) -> Link:
        credentials = self._endpoint.credentials
        try:
            return await handshake.dial([*known, *announced], credentials, key)
        except BROKEN as error:
            if isinstance(error, handshake.ABSENT) or not (known and announced):
                raise
        # Anyone can announce an address that stays silent, and that must not hide an absence.
        return await handshake.dial(known, credentials, key)

    def _review(self) -> None:
        own, now = self._endpoint.addresses, time.monotonic()
        # TCP would take minutes to notice that a link's own end has gone.
        lost = {host for host in self._own if host not in own and not is_loopback(host)}
        for link in self.links.values():
            if link.local in lost or now - link.heard > SILENCE:
                link.abort()
        for route, dialler in self._diallers.items():
            if route not in self.links:
                self._endpoint.look_around()
                if self._take_announcements(dialler) or own != self._own:
                    dialler.hurry.set()
        self._own = own

    def _take_announcements(self, dialler: _Dialler) -> bool:
        """True if any is new. Those go first, and the rest keep their turn."""
        places = dialler.call.places
        seen = dict.fromkeys(
            address
            for addresses, place in self._endpoint.sightings
            if places is None or place in places
            for address in addresses
            if address not in dialler.call.addresses
        )
        new = [each for each in seen if each not in dialler.announced]
        dialler.announced = deque([*new, *(each for each in dialler.announced if each in seen)])
        return bool(new)
