"""Runs a lobby's state machine on the clock and the links of this computer."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.link import Link
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.session.causes import TableClosed
from p2p_sequence.session.events import Changed, KeyChanged
from p2p_sequence.session.lobby.charters import everyone
from p2p_sequence.session.lobby.common import Launch, Lobby
from p2p_sequence.session.tasks import Alarm
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.log.deck import warm_up
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.lobby import Referral

GONE = {1: 8.0, 2: 2.0}
"""Seconds for which a computer's port must refuse calls before it is taken to have left.

Version 1 closes its port for a moment between two games.
"""

_L = TypeVar("_L", bound=Lobby)


@dataclass(eq=False)
class Referred(TableClosed):
    """This lobby ends because the table's is elsewhere."""

    to: Referral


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
        self.on_referral: Callable[[Referral], object] = self.move
        self.on_change: Callable[[], None] = lambda: None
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
        except BaseException as error:
            self.closed = True
            self.lobby.leave(error.to if isinstance(error, Referred) else None)
            self._send()
            raise
        finally:
            if self.mesh:
                self.mesh.stop()

    def follow(self, lingering: Callable[[], Collection[bytes]]) -> None:
        """This lobby comes after a game, in which `lingering` gives the keys that have a link."""
        self._lingering, self._met = lingering, self._present()

    def wake(self) -> None:
        self._alarm.ring()

    def move(self, to: Referral) -> None:
        with self._input():
            raise Referred(to)

    def referral(self) -> Referral | None:
        """Where the table is, if I know."""
        return None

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
        if isinstance(message, Referral) and not self.lobby.launch:
            self.on_referral(message)
        elif not self.lobby.launch:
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
            self.on_change()
            self._computer.emit(Changed())
            # After the front end has had its turn.
            asyncio.get_running_loop().call_soon(warm_up)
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
