"""Keeps a link to every other peer in a game, from either end, for as long as it takes."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterable, Mapping
from contextlib import suppress

from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import Address, is_dialable, is_loopback
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.link import BROKEN, SILENCE, Link
from p2p_sequence.table.gossip.heartbeat import HEARTBEAT
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.link import Attend, ChangeTeam, Going, Join, Pake, Ping, Refuse, Want
from p2p_sequence.wire.signed import Signed
from p2p_sequence.wire.txt import Place, write_txt

KNOWN_ADDRESSES = 16
"""For each peer."""
BACK_OFF = (0.1, 3.0)
HEAD_START = 0.5
"""Seconds that the lower seat leaves the higher to dial, so that they seldom cross."""
CROSSING = 3.0


class Mesh:
    def __init__(
        self,
        endpoint: Endpoint,
        peer: Peer,
        spawn: Callable[[Coroutine[None, None, None]], None],
        wake: Callable[[], None],
    ) -> None:
        self.links: dict[int, Link] = {}
        self._endpoint = endpoint
        self._peer = peer
        self._spawn = spawn
        self._wake = wake
        self._table = peer.chain.state.table
        seats = peer.chain.charter.seats
        self._keys = {n: seats[n].key for n in set(peer.peer_of) - {peer.seat}}
        self.addresses: dict[int, list[Address]] = {n: [] for n in sorted(self._keys)}
        """Likeliest first."""
        self._redial = {n: asyncio.Event() for n in self._keys}
        self._closed = False

    def start(self, links: Mapping[int, Link], known: Mapping[int, Iterable[Address]]) -> None:
        self._peer.addresses = self._endpoint.addresses
        self._peer.port = self._endpoint.listener.port
        for other, link in links.items():
            self._adopt(other, link)
        for other in self._keys:
            self._learn(other, known.get(other, ()))
        self._endpoint.listener.open_to(self)
        self._spawn(self._spread(links))

    def stop(self) -> None:
        """Take no more links. The door stays open a moment longer than the game."""
        self._closed = True

    async def close(self) -> None:
        await asyncio.gather(*(link.close() for link in self.links.values()))

    def describe(self) -> list[Going]:
        return [Going(self._table)]

    async def welcome(self, link: Link) -> bool:
        message = await link.receive(Attend, Join, Pake)
        other = next((n for n, key in self._keys.items() if key == link.key), None)
        if not isinstance(message, Attend):
            link.send(self.describe())
        elif other is None or message.table != self._table:
            link.send([Refuse("unknown")])
        else:
            link.send([Attend(self._table)])
            return self._adopt(other, link)
        return False

    def _adopt(self, other: int, link: Link) -> bool:
        if self._closed:
            return False
        if old := self.links.get(other):
            # When both dial at once, both keep the higher seat's link. Otherwise the old is dead.
            crossed = old.dialled != link.dialled and link.opened - old.opened < CROSSING
            if crossed and old.dialled == (self._peer.seat > other):
                return False
            old.abort()
        self.links[other] = link
        self._peer.link_up(other, time.monotonic())
        self._spawn(self._read(other, link))
        self._wake()
        return True

    async def _read(self, other: int, link: Link) -> None:
        with suppress(*BROKEN):
            while True:
                # The lobby's last messages may still be on their way when the game starts.
                message = await link.receive(Signed, Want, Ping, ChangeTeam)
                if isinstance(message, Signed | Want) and self.links.get(other) is link:
                    self._peer.receive(other, message, time.monotonic())
                    self._wake()
        link.abort()
        if self.links.get(other) is link:
            del self.links[other]
            self._peer.link_down(other)
            self._redial[other].set()
            self._wake()

    async def _spread(self, from_lobby: Mapping[int, Link]) -> None:
        """Handshakes and mDNS would slow the first deal, which the host relays meanwhile."""
        chain, progress, since = self._peer.chain, None, time.monotonic()
        while from_lobby and from_lobby.items() <= self.links.items() and not chain.state.dealt:
            if progress != (latest := (chain.state.step, len(chain.written))):
                progress, since = latest, time.monotonic()
            elif time.monotonic() - since > HEARTBEAT:
                break
            await asyncio.sleep(0.2)
        for other in self._keys:
            self._spawn(self._dial(other, resuming=not from_lobby))
        await self._watch()

    async def _dial(self, other: int, *, resuming: bool) -> None:
        courtesy = HEAD_START if self._peer.seat < other else 0
        await asyncio.sleep(0 if resuming else courtesy)
        delay, redial = BACK_OFF[0], self._redial[other]
        while other in self._peer.chain.state.seats and not self._peer.finished:
            redial.clear()
            if other in self.links:
                since = time.monotonic()
                await redial.wait()
                # A link that breaks as soon as it is made must not reset the back-off.
                delay = BACK_OFF[0] if time.monotonic() - since > CROSSING else delay
                await asyncio.sleep(courtesy + delay)
            elif not await self._call(other):
                with suppress(TimeoutError):
                    await asyncio.wait_for(redial.wait(), delay)
                await asyncio.sleep(BACK_OFF[0])
            delay = min(2 * delay, BACK_OFF[1])

    async def _call(self, other: int) -> bool:
        link, kept = None, False
        try:
            with suppress(*BROKEN):
                credentials = self._endpoint.credentials
                link = await handshake.dial(self.addresses[other], credentials, self._keys[other])
                link.send([Attend(self._table)])
                async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                    answer = await link.receive(Attend)
                kept = answer.table == self._table and self._adopt(other, link)
        finally:
            if link and not kept:
                link.abort()
        return kept

    async def _watch(self) -> None:
        peer, mdns = self._peer, self._endpoint.mdns
        if mdns:
            txt = write_txt(peer.players[peer.seat].name, Place(self._table, peer.seat))
            await mdns.announce(self._endpoint.listener.port, txt)
        while True:
            self._follow_own_addresses()
            for other, link in self.links.items():
                if time.monotonic() - link.heard > SILENCE:
                    link.abort()
                elif presence := peer.presences.presence(other):
                    hosts = (link.remote, *presence.addresses)
                    self._learn(other, ((host, presence.port) for host in hosts))
            unlinked = [other for other in peer.voter.others if other not in self.links]
            for other in unlinked:
                if presence := peer.presences.presence(other):
                    self._learn(other, ((host, presence.port) for host in presence.addresses))
            if mdns:
                await mdns.follow_addresses()
                if unlinked:
                    mdns.browse(self._learn_sightings)
                    self._learn_sightings()
            await asyncio.sleep(HEARTBEAT)

    def _follow_own_addresses(self) -> None:
        """TCP would take minutes to notice that a link's own end has gone."""
        addresses = self._endpoint._read_addresses()
        if addresses == self._peer.addresses:
            return
        lost = set(self._peer.addresses) - set(addresses)
        self._peer.addresses = addresses
        for link in self.links.values():
            if link.local in lost and not is_loopback(link.local):
                link.abort()
        for redial in self._redial.values():
            redial.set()
        self._wake()

    def _learn_sightings(self) -> None:
        sightings = self._endpoint.mdns.sightings.values() if self._endpoint.mdns else ()
        for addresses, place in sightings:
            if place and place.table == self._table and place.seat in self._keys:
                self._learn(place.seat, addresses, trusted=False)

    def _learn(self, other: int, addresses: Iterable[Address], *, trusted: bool = True) -> None:
        """What mDNS says goes last, so that a flood of it cannot crowd out a known address."""
        known = self.addresses[other]
        usable = (each for each in addresses if is_dialable(*each, self._endpoint.bind))
        if new := [each for each in dict.fromkeys(usable) if each not in known]:
            half = KNOWN_ADDRESSES // 2
            merged = [*new, *known] if trusted else [*known[:half], *new, *known[half:]]
            self.addresses[other] = merged[:KNOWN_ADDRESSES]
            if other not in self.links:
                self._redial[other].set()
