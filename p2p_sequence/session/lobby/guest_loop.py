"""A guest's lobby on the network: it calls the host, and again whenever the link breaks."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, join_address
from p2p_sequence.network.causes import NotAdmitted, unreachable
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, Link
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.session.events import Changed
from p2p_sequence.session.lobby.code import show_code
from p2p_sequence.session.lobby.joining import FROM_HOST, GuestLobby
from p2p_sequence.session.lobby.loop import Gathered, LobbyLoop
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.session.views import LobbyView, Outcome
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import Malformed, Message
from p2p_sequence.wire.fields import MOST_ADDRESSES
from p2p_sequence.wire.link import Refuse
from p2p_sequence.wire.lobby import Played, Referral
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
        missed_games: bool = True,
    ) -> None:
        """One who is `known_to_host` from the last game need not show the code.

        Only one who may have `missed_games` takes the host's word for any of the score.
        """
        super().__init__(computer, lobby)
        self.mesh = self._mesh = Mesh(endpoint, self, computer.tasks.spawn)
        self._mesh.expect(lobby.host, addresses, higher=False)
        self._endpoint = endpoint
        self._addresses = self._trusted = list(addresses)
        self._code = computer.carried.code if computer.carried.code_is_shared else None
        self._shows_code = not known_to_host
        self._missed_games = missed_games
        lobby.addresses, lobby.port = endpoint.addresses, endpoint.port

    @property
    def view(self) -> LobbyView | None:
        view, where = super().view, (join_address(*each) for each in self._addresses[:1])
        return view and replace(view, addresses=tuple(where), code=self._code)

    async def gather(self) -> Gathered:
        launch, links = await super().gather()
        keys = lineup_of(launch.charter).keys
        host = keys.index(self.lobby.host)
        addresses = {**launch.addresses, host: [*self._trusted, *launch.addresses.get(host, ())]}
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
        """A call from my host. True if the link is now the lobby's to close."""
        return self._mesh.adopt(link)

    def hurry(self) -> None:
        if self.lobby.host in self._mesh.expected:
            self._mesh.hurry(self.lobby.host)

    def referral(self) -> Referral | None:
        if not (self.lobby.is_with_host and self._addresses):
            return None
        port = self._addresses[0][1]
        hosts = tuple(host for host, its_port in self._addresses if its_port == port)
        return Referral(self.lobby.host, hosts[:MOST_ADDRESSES], port)

    def receive(self, key: bytes, message: Message) -> None:
        if isinstance(message, Played):
            self._hear_of(message)
        elif message == Refuse("locked") and self._code and not self._shows_code:
            self._shows_code = True
            raise Malformed("the host has played a game since mine, and does not know me")
        else:
            super().receive(key, message)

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
        self._trusted = self._mesh.trusted_addresses(self.lobby.host)

    def _hear_of(self, game: Played) -> None:
        if game.winner is not None and game.winner >= len(game.teams):
            raise Malformed("no such team")
        if sum(map(len, game.teams)) > MAX_PLAYERS:
            raise Malformed("too many players")
        if self._missed_games:
            carried = self._computer.carried
            told = Outcome(game.table.hex(), game.teams, game.winner, game.claimed, verified=False)
            carried.score = carried.score.with_hearsay(told)
            self._computer.emit(Changed())

    async def _show_code(self, link: Link) -> None:
        if self._code and self._shows_code:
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
