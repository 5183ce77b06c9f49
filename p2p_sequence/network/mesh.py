"""Keeps the links that its user asks for, dialling for as long as it takes.

There is one mesh for a whole evening, so the links of lobbies, games and watchers all heal by the
same code. It knows keys and addresses, and nothing of what is said.
"""

import asyncio
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import is_loopback
from p2p_sequence.network.code import show_code
from p2p_sequence.network.dialling import Dialler, DirectDialler, RelayDialler
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, SILENCE, Link
from p2p_sequence.network.routes import Call, Route
from p2p_sequence.tasks import Tasks
from p2p_sequence.wire.codec import Message, UnknownTag, decode

CROSSING = 3.0
ROOM_FIRST = 1.0
"""Seconds for which a computer that may be in the room is called only at its addresses."""


class MeshUser(Protocol):
    def kinds(self, route: Route) -> Sequence[type[Message]]:
        """The messages that belong on this link just now."""

    def link_up(self, route: Route, link: Link) -> None: ...

    def link_down(self, route: Route) -> None: ...

    def receive(self, route: Route, message: Message) -> None:
        """Raises `Malformed` if the link should be closed."""

    def call_failed(self, route: Route, error: Exception) -> None: ...


class Mesh:
    def __init__(self, endpoint: Endpoint, user: MeshUser, tasks: Tasks) -> None:
        self.links: dict[Route, Link] = {}
        self._endpoint = endpoint
        self._user = user
        self._tasks = tasks
        self._diallers: dict[tuple[Route, type[Dialler]], Dialler] = {}
        self._readers: dict[Route, asyncio.Task[object]] = {}
        self._is_far: dict[bytes, bool] = {}
        """By key, whether the latest link to that computer was through the relay."""
        self._own = endpoint.addresses
        endpoint.observers.append(self._review)

    def keep(self, routes: Mapping[Route, Call | None]) -> None:
        """Close every link but these, and dial those that have a call."""
        for route in [route for route in self.links if route not in routes]:
            self._endpoint.hang_up(self._release(route))
        ways = (DirectDialler, RelayDialler) if self._endpoint.relay.berth else (DirectDialler,)
        calls = {(route, way): call for route, call in routes.items() if call for way in ways}
        for unwanted in [each for each in self._diallers if each not in calls]:
            if task := self._diallers.pop(unwanted).task:
                task.cancel()
        for (route, way), call in calls.items():
            if dialler := self._diallers.get((route, way)):
                if call != dialler.call and route not in self.links:
                    dialler.hurry.set()
                dialler.call = call
            else:
                dialler = self._diallers[route, way] = way(self._endpoint, route.key, call)
                dialler.task = self._tasks.spawn(self._dial(route, dialler))
        keys = {route.key for route in routes}
        self._is_far = {key: far for key, far in self._is_far.items() if key in keys}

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
        self.links[route], self._is_far[route.key] = link, link.relayed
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
        for dialler in self._diallers_of(route):
            dialler.start_afresh()
        self._user.link_down(route)

    def _diallers_of(self, route: Route) -> Iterator[Dialler]:
        return (dialler for (each, _), dialler in self._diallers.items() if each == route)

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

    async def _dial(self, route: Route, dialler: Dialler) -> None:
        shortest, longest = dialler.back_off
        await asyncio.sleep(self._courtesy(route, dialler))
        while True:
            dialler.hurry.clear()
            if route in self.links:
                since = time.monotonic()
                await dialler.hurry.wait()
                # A link that breaks as soon as it is made must not reset the back-off.
                if time.monotonic() - since > CROSSING:
                    dialler.delay = shortest
                await asyncio.sleep(self._courtesy(route, dialler) + dialler.delay)
            elif not (await self._call(route, dialler) or route in self.links):
                with suppress(TimeoutError):
                    async with asyncio.timeout(dialler.delay):
                        await dialler.hurry.wait()
                await asyncio.sleep(shortest)
            dialler.delay = min(2 * dialler.delay, longest)

    def _courtesy(self, route: Route, dialler: Dialler) -> float:
        may_be_near = dialler.call.addresses and not self._is_far.get(route.key)
        if dialler.call.yields:
            return dialler.head_start
        return ROOM_FIRST if may_be_near and isinstance(dialler, RelayDialler) else 0

    async def _call(self, route: Route, dialler: Dialler) -> bool:
        link, kept = None, False
        try:
            link, refusal = await dialler.reach(), None
            # The invitation has done the code's work.
            if (code := dialler.call.code) and not link.relayed:
                async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                    refusal = await show_code(link, code, self._endpoint.credentials.public)
            if refusal:
                self._user.receive(route, refusal)
            # The other way may have been quicker. Nothing has been said on this link yet.
            elif not (route in self.links and (link.relayed or self.links[route].relayed)):
                kept = self.adopt(route, link, yields=dialler.call.yields)
        except BROKEN as error:
            if route not in self.links and self._speaks_for(route, dialler):
                self._user.call_failed(route, error)
        finally:
            if link and not kept:
                link.abort()
        return kept

    def _speaks_for(self, route: Route, dialler: Dialler) -> bool:
        """A far computer's addresses are those of its own home, and here they say nothing of it."""
        is_far = self._endpoint.relay.berth is not None and self._is_far.get(route.key, True)
        return is_far == isinstance(dialler, RelayDialler) and dialler.is_sure_of_failure()

    def _review(self) -> None:
        own, now = self._endpoint.addresses, time.monotonic()
        # TCP would take minutes to notice that a link's own end has gone.
        lost = {host for host in self._own if host not in own and not is_loopback(host)}
        dead = [it for it in self.links.values() if it.local in lost or now - it.heard > SILENCE]
        for link in dead:
            link.abort()
        if own != self._own or any(link.relayed for link in dead):
            self._endpoint.relay.renew()
        for (route, _), dialler in self._diallers.items():
            if route not in self.links and (dialler.has_news() or own != self._own):
                dialler.hurry.set()
        self._own = own
