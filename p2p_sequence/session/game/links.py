"""Connects a peer to the other computers of its game."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

from p2p_sequence.network.addresses import Address
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import Link
from p2p_sequence.network.mesh import Mesh, Spawn
from p2p_sequence.table.gossip.heartbeat import HEARTBEAT
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Attend, ChangeTeam, Ping, Refuse, Want
from p2p_sequence.wire.lobby import Leave, Recall
from p2p_sequence.wire.signed import Signed
from p2p_sequence.wire.txt import Place, write_txt

KINDS: dict[int, Sequence[type[Message]]] = {
    1: (Signed, Want, Ping, ChangeTeam),
    2: (Signed, Want, Leave, Recall),
}
"""The last messages of a version 1 lobby may still be on their way when the game starts."""


class GameLinks:
    def __init__(
        self, endpoint: Endpoint, peer: Peer, spawn: Spawn, stir: Callable[[], float]
    ) -> None:
        """`stir` wakes the peer's loop and returns the time."""
        self.mesh = Mesh(endpoint, self, spawn)
        self.protocols: dict[bytes, int] = {}
        """The version of the last link to each key."""
        self.on_leave: Callable[[bytes], None] = lambda _: None
        self.on_recall: Callable[[], object] = lambda: None
        self._endpoint = endpoint
        self._peer = peer
        self._spawn = spawn
        self._stir = stir
        self._table = peer.lineup.table
        others = peer.lineup.computers.keys() - {peer.computer}
        self._computers = {peer.lineup.keys[computer]: computer for computer in sorted(others)}
        self._spreading: asyncio.Task[None] | None = None

    @property
    def links(self) -> dict[int, Link]:
        return {self._computers[key]: link for key, link in self.mesh.links.items()}

    def start(self, links: Iterable[Link], known: Mapping[int, Iterable[Address]]) -> None:
        self._peer.addresses, self._peer.port = self._endpoint.addresses, self._endpoint.port
        for key, computer in self._computers.items():
            self.mesh.expect(key, known.get(computer, ()), higher=computer > self._peer.computer)
        from_lobby = [link for link in links if self.mesh.adopt(link)]
        self._spreading = self._spawn(self._spread(from_lobby))

    def addresses(self) -> dict[int, list[Address]]:
        mesh = self.mesh
        return {self._computers[key]: mesh.trusted_addresses(key) for key in mesh.expected}

    def stop(self) -> None:
        if self._spreading:
            self._spreading.cancel()
        self.mesh.stop()

    def recall_guests(self) -> None:
        """On the links that there are, since a cheat could keep a new call from getting through."""
        for link in self.mesh.links.values():
            if link.protocol > 1:
                link.send([Recall(self._table, has_guests=False)])

    def attend(self, link: Link, message: Attend) -> bool:
        """Answer a call. True if the link is now the game's to close."""
        if link.key not in self._computers or message.table != self._table:
            link.send([Refuse("unknown")])
            return False
        link.send([Attend(self._table)])
        return self.mesh.adopt(link)

    def kinds(self, protocol: int) -> Sequence[type[Message]]:
        return KINDS[protocol]

    def needs(self, key: bytes) -> bool:
        return self._peer.seeks(self._computers[key])

    def is_at(self, key: bytes, place: Place | None) -> bool:
        # One that has finished this game may be announcing its next lobby instead.
        return place in (None, Place(self._table, self._computers[key]))

    async def greet(self, link: Link) -> bool:
        link.send([Attend(self._table)])
        answer = await link.receive(Attend, Refuse)
        return answer == Attend(self._table)

    def link_up(self, link: Link) -> None:
        self.protocols[link.key] = link.protocol
        self._peer.link_up(self._computers[link.key], self._stir())

    def link_down(self, key: bytes) -> None:
        self._stir()
        self._peer.link_down(self._computers[key])

    def receive(self, key: bytes, message: Message) -> None:
        if isinstance(message, Signed | Want):
            self._peer.receive(self._computers[key], message, self._stir())
        elif isinstance(message, Leave):
            self.on_leave(key)
        elif isinstance(message, Recall) and self._computers[key] == 0:
            self.on_recall()

    async def _spread(self, from_lobby: list[Link]) -> None:
        """Handshakes and mDNS would slow the first deal, which the host relays meanwhile."""
        peer, progress, since = self._peer, None, time.monotonic()
        while from_lobby and set(from_lobby) <= set(self.mesh.links.values()) and not peer.dealt:
            if progress != peer.progress:
                progress, since = peer.progress, time.monotonic()
            elif time.monotonic() - since > HEARTBEAT:
                break
            await asyncio.sleep(0.2)
        for key in self._computers:
            self.mesh.dial(key, at_once=not from_lobby)
        if peer.ending is None:
            name = peer.lineup.computers[peer.computer]
            self._endpoint.announce(write_txt(name, Place(self._table, peer.computer)))
        while True:
            self._exchange_addresses()
            await asyncio.sleep(HEARTBEAT)

    def _exchange_addresses(self) -> None:
        if self._peer.addresses != self._endpoint.addresses:
            self._peer.addresses = self._endpoint.addresses
            self._stir()
        for key, computer in self._computers.items():
            if whereabouts := self._peer.whereabouts(computer):
                (hosts, port), link = whereabouts, self.mesh.links.get(key)
                seen = [link.remote] if link else []
                self.mesh.learn(key, ((host, port) for host in (*seen, *hosts)))
