"""A guest's lobby on the network: it calls the host, and again whenever the link breaks."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, join_address
from p2p_sequence.network.causes import NotAdmitted, unreachable
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, Link
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.session.lobby.code import show_code
from p2p_sequence.session.lobby.joining import FROM_HOST, GuestLobby
from p2p_sequence.session.lobby.loop import Gathered, LobbyLoop
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.txt import Place

REDIALS = (0.05, 0.2, 0.5)
"""Seconds before each further first call to a host that hangs up."""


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
