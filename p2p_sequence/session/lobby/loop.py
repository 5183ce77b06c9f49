"""Runs a lobby's state machine on the clock and the links of this computer."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, join_address
from p2p_sequence.network.causes import NotAdmitted, unreachable
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, Link
from p2p_sequence.network.meshing import Mesh
from p2p_sequence.session.lobby.charters import everyone
from p2p_sequence.session.lobby.code import show_code
from p2p_sequence.session.lobby.common import Launch, Lobby
from p2p_sequence.session.lobby.hosting import FROM_GUESTS, HostLobby
from p2p_sequence.session.lobby.joining import FROM_HOST, GuestLobby
from p2p_sequence.session.news import Changed, KeyChanged
from p2p_sequence.session.tasks import Alarm
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.table.log.deck import warm_up
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Join, Refuse
from p2p_sequence.wire.lobby import Party, Recall
from p2p_sequence.wire.txt import Place, write_txt

GONE = {1: 8.0, 2: 2.0}
"""Seconds for which a computer's port must refuse calls before it is taken to have left.

Version 1 closes its port for a moment between two games.
"""
REDIALS = (0.05, 0.2, 0.5)
"""Seconds before each further first call to a host that hangs up."""

_L = TypeVar("_L", bound=Lobby)


class Gathered(NamedTuple):
    launch: Launch
    links: dict[bytes, Link]


class LobbyLoop(Generic[_L]):
    """As it stands, this is the lobby of a solo table, which has no links."""

    def __init__(self, computer: ThisComputer, lobby: _L) -> None:
        self.lobby = lobby
        self.mesh: Mesh | None = None
        self._lingering: Callable[[], Collection[bytes]] = tuple
        self.closed = False
        """It has ended with no game."""
        self._computer = computer
        self._alarm = Alarm()
        self._failure: Failure | None = None
        self._shown: LobbyView | None = None
        self._met: set[tuple[str, bytes]] = set()

    @property
    def view(self) -> LobbyView | None:
        view, computer = self.lobby.view, self._computer
        return view and replace(view, code=computer.carried.code, unnamed=computer.unnamed)

    async def gather(self) -> Gathered:
        """Until the game starts. If it fails or is cancelled first, the others are told."""
        try:
            while True:
                if self._failure:
                    raise self._failure
                if launch := self._step():
                    return Gathered(launch, self._release_links())
                await self._alarm.rest(self.lobby.deadline)
        except BaseException:
            self.closed = True
            self.lobby.leave()
            self._send()
            raise
        finally:
            if self.mesh:
                self.mesh.stop()
                self._computer.resources.push_async_callback(self.mesh.close)

    def follow(self, lingering: Callable[[], Collection[bytes]]) -> None:
        """This lobby comes after a game, in which `lingering` gives the keys that have a link."""
        self._lingering, self._met = lingering, self._present()

    def wake(self) -> None:
        self._alarm.ring()

    def gone(self, key: bytes) -> None:
        if key in self.lobby.neighbours and not self.lobby.launch:
            with self._input():
                self.lobby.gone(key)

    def link_up(self, link: Link) -> None:
        with self._input():
            self.lobby.link_up(link.key, link.protocol, link.remote, time.monotonic())

    def link_down(self, key: bytes) -> None:
        with self._input():
            if not self.lobby.launch:
                self.lobby.link_down(key, time.monotonic())

    def receive(self, key: bytes, message: Message) -> None:
        if not self.lobby.launch:
            with self._input():
                self.lobby.receive(key, message, time.monotonic())
        if self.lobby.launch and self.mesh:
            # What follows on this link is the game's to read.
            self.mesh.stop_reading(key)

    @contextmanager
    def _input(self) -> Iterator[None]:
        self.wake()
        try:
            yield
        except Failure as failure:
            self._failure = self._failure or failure

    def _step(self) -> Launch | None:
        lobby, now = self.lobby, time.monotonic()
        if endpoint := self._computer.endpoint:
            lobby.addresses, lobby.port = endpoint.addresses, endpoint.port
        if not lobby.launch:
            lobby.note_lingering(self._lingering(), now)
            self._notice_absences()
            lobby.work(now)
        self._send()
        if not lobby.launch:
            self._tend_links()
        self._meet()
        if (view := self.view) != self._shown and not lobby.launch:
            self._shown = view
            self._computer.emit(Changed())
            warm_up()
        return lobby.launch

    def _send(self) -> None:
        messages, events = self.lobby.output()
        for key, link in self.mesh.links.items() if self.mesh else ():
            if batch := [message for to, message in messages if to == key]:
                link.send(batch)
        for event in events:
            self._computer.emit(event)

    def _tend_links(self) -> None:
        """Have the mesh keep a link to each of the lobby's neighbours, and to nobody else."""

    def _notice_absences(self) -> None:
        plan, mesh = self.lobby.plan, self.mesh
        for member in everyone(plan) if plan and mesh else ():
            if mesh and member.key in mesh.expected:
                patience = GONE[min(max(member.protocol, 1), 2)]
                if mesh.absent_for(member.key) >= patience:
                    self.lobby.gone(member.key)

    def _meet(self) -> None:
        """Warn of each known name that comes with a new key."""
        computer, present = self._computer, self._present()
        for name, key in sorted(present - self._met):
            if key != computer.key.public and computer.store.has_another_key(name, key):
                computer.emit(KeyChanged(name))
        self._met = present

    def _present(self) -> set[tuple[str, bytes]]:
        plan = self.lobby.plan
        return {(member.name, member.key) for member in plan.members} if plan else set()

    def _release_links(self) -> dict[bytes, Link]:
        mesh = self.mesh
        released = (mesh.release(key) for key in mesh.expected) if mesh else ()
        return {link.key: link for link in released if link}


class HostLoop(LobbyLoop[HostLobby]):
    def __init__(
        self,
        computer: ThisComputer,
        endpoint: Endpoint,
        lobby: HostLobby,
        addresses: Mapping[bytes, Sequence[Address]],
    ) -> None:
        """`addresses` are those of the last game, so that I can call a guest who does not come."""
        super().__init__(computer, lobby)
        self.mesh = self._mesh = Mesh(endpoint, self, computer.tasks.spawn)
        self._endpoint = endpoint
        for key in lobby.neighbours:
            self._mesh.expect(key, addresses.get(key, ()), higher=True)
        if not lobby.can_start:
            endpoint.announce(write_txt(computer.name, None))

    @property
    def view(self) -> LobbyView | None:
        view, endpoint = super().view, self._endpoint
        addresses = tuple(join_address(host, endpoint.port) for host in endpoint.addresses)
        return view and replace(view, addresses=addresses, undiscoverable=endpoint.trouble)

    def admit(self, link: Link, request: Party | Join) -> bool:
        """True if the link is now the lobby's to close."""
        self.wake()
        now = time.monotonic()
        if (
            refusal := Refuse("unknown")
            if self.closed
            else self.lobby.admit(link.key, request, now)
        ):
            link.send([refusal])
            return False
        if (old := self._mesh.links.get(link.key)) and self.lobby.is_restart(link.key, request):
            # Two computers that share a key would otherwise take the seat from each other for ever.
            old.send([Refuse("key")])
            self._mesh.forget(link.key)
        self._mesh.expect(link.key, (), higher=True)
        if kept := self._mesh.adopt(link):
            self.receive(link.key, request)
            # A table that is now full starts before anything else that this guest says.
            self.lobby.work(now)
        return kept

    def kinds(self, protocol: int) -> Sequence[type[Message]]:
        return FROM_GUESTS[protocol]

    def needs(self, key: bytes) -> bool:
        return True

    def is_at(self, key: bytes, place: Place | None) -> bool:
        """A guest announces nothing in a lobby, and calls the host by itself when it moves."""
        return False

    async def greet(self, link: Link) -> bool:
        if link.protocol == 1 or link.key not in self.lobby.neighbours:
            return False
        link.send([Recall()])
        return True

    def _tend_links(self) -> None:
        neighbours = self.lobby.neighbours
        for key in set(self._mesh.expected) - neighbours.keys():
            self._mesh.forget(key)
        for key, addresses in neighbours.items():
            self._mesh.expect(key, addresses, higher=True)
            self._mesh.dial(key)


class GuestLoop(LobbyLoop[GuestLobby]):
    def __init__(
        self,
        computer: ThisComputer,
        endpoint: Endpoint,
        lobby: GuestLobby,
        addresses: Sequence[Address],
        *,
        known_to_host: bool = False,
    ) -> None:
        """One who is `known_to_host` from the last game need not show the code."""
        super().__init__(computer, lobby)
        self.mesh = self._mesh = Mesh(endpoint, self, computer.tasks.spawn)
        self._mesh.expect(lobby.host, addresses, higher=False)
        self._endpoint = endpoint
        self._addresses = list(addresses)
        self._code = None if known_to_host else computer.carried.code
        lobby.addresses, lobby.port = endpoint.addresses, endpoint.port

    @property
    def view(self) -> LobbyView | None:
        view, where = super().view, (join_address(*each) for each in self._addresses[:1])
        return view and replace(view, addresses=tuple(where))

    async def gather(self) -> Gathered:
        launch, links = await super().gather()
        keys = lineup_of(launch.charter).keys
        host = keys.index(self.lobby.host)
        addresses = {**launch.addresses, host: [*self._addresses, *launch.addresses.get(host, ())]}
        return Gathered(replace(launch, addresses=addresses), links)

    async def first_call(self) -> None:
        """Unlike the later calls, this one fails aloud."""
        link, kept = None, False
        try:
            link = await self._dial()
            await self._show_code(link)
            kept = self._mesh.adopt(link)
        except BROKEN as error:
            raise unreachable(join_address(*self._addresses[0]), error) from error
        finally:
            if link and not kept:
                link.abort()

    def recalled(self, link: Link) -> bool:
        """True if the link is now the lobby's to close."""
        return link.key == self.lobby.host and self._mesh.adopt(link)

    def hurry(self) -> None:
        if self.lobby.host in self._mesh.expected:
            self._mesh.hurry(self.lobby.host)

    def kinds(self, protocol: int) -> Sequence[type[Message]]:
        return FROM_HOST[protocol]

    def needs(self, key: bytes) -> bool:
        return True

    def is_at(self, key: bytes, place: Place | None) -> bool:
        """An open table does not announce its key, which a call checks."""
        return place is None

    async def greet(self, link: Link) -> bool:
        if not self.lobby.accepts(link.protocol):
            return False
        with self._input(), suppress(NotAdmitted):
            await self._show_code(link)
            return True
        return False

    def _tend_links(self) -> None:
        self._mesh.dial(self.lobby.host, at_once=True)
        self._addresses = self._mesh.addresses(self.lobby.host) or self._addresses

    async def _show_code(self, link: Link) -> None:
        if self._code:
            async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                await show_code(link, self._code, self._computer.key.public)

    async def _dial(self) -> Link:
        """A host with a crowd of callers hangs up on some, who only need to call again."""
        call = self._addresses, self._endpoint.credentials, self.lobby.host
        for pause in REDIALS:
            with suppress(ConnectionError, EOFError):
                return await handshake.dial(*call)
            await asyncio.sleep(pause)
        return await handshake.dial(*call)
