"""The host's lobby on the network: it takes calls, and calls those who are away."""

import time
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.network.addresses import Address, join_address
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import Link
from p2p_sequence.network.mesh import Mesh
from p2p_sequence.session.lobby.common import Launch
from p2p_sequence.session.lobby.hosting import FROM_GUESTS, HostLobby
from p2p_sequence.session.lobby.loop import LobbyLoop
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.session.views import LobbyView
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Join, Refuse
from p2p_sequence.wire.lobby import Party, Referral
from p2p_sequence.wire.txt import Place, write_txt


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
        self.on_referral = lambda _: None
        lobby.score = computer.carried.score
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

    def referral(self) -> Referral | None:
        return Referral(self._computer.key.public, self._endpoint.addresses, self._endpoint.port)

    def kinds(self, protocol: int) -> Sequence[type[Message]]:
        return FROM_GUESTS[protocol]

    def needs(self, key: bytes) -> bool:
        return True

    def is_at(self, key: bytes, place: Place | None) -> bool:
        """One who has moved may still be in the last game, or may have opened a rival lobby.

        Any announcement could be theirs, and a call checks the key.
        """
        return True

    async def greet(self, link: Link) -> bool:
        if link.protocol == 1 or link.key not in self.lobby.neighbours:
            return False
        link.send([self.lobby.recall()])
        return True

    def _step(self) -> Launch | None:
        self.lobby.score = self._computer.carried.score
        return super()._step()

    def _tend_links(self) -> None:
        neighbours = self.lobby.neighbours
        for key in set(self._mesh.expected) - neighbours.keys():
            self._mesh.forget(key)
        for key, addresses in neighbours.items():
            self._mesh.expect(key, addresses, higher=True)
            self._mesh.dial(key)
