"""Finds tables: by mDNS, on this computer, and at addresses that have worked before."""

import asyncio
import secrets
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, Self

from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import (
    HOST_PORTS,
    LOOPBACK,
    Address,
    is_dialable,
    join_address,
)
from p2p_sequence.network.causes import ForeignVersion, refusal, unreachable
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.link import BROKEN
from p2p_sequence.network.listing import Listing
from p2p_sequence.network.mdns import Mdns
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.log.charter import settings_of
from p2p_sequence.wire.link import Going, Refuse
from p2p_sequence.wire.lobby import Party, Plan, Referral, Start2

REFRESH = 1.0
"""Seconds between knocks at each place."""


class _Heard(NamedTuple):
    """What the last knock at one place brought."""

    listing: Listing | None = None
    going: bytes | None = None
    newer: bool | None = None
    """Set if it speaks another version."""


class Finder:
    """Looks for as long as it is entered, and calls `on_change` when it has news.

    A crashed host stays in mDNS for many minutes, so only what answers a knock is listed.
    """

    def __init__(
        self,
        bind: str | None,
        discovery: bool,
        remembered: Iterable[Address],
        on_change: Callable[[], None],
    ) -> None:
        self._discovery = discovery
        self._on_change = on_change
        self._mdns = Mdns(bind)
        self._wake = asyncio.Event()
        # mDNS on loopback cannot be relied on, and two terminals must meet with no network.
        addresses = [*((LOOPBACK, port) for port in HOST_PORTS), *remembered]
        self._fixed = [(each,) for each in addresses if is_dialable(*each, bind)]
        self._heard: dict[tuple[Address, ...], _Heard] = {}
        self._knocking: dict[tuple[Address, ...], asyncio.Task[None]] = {}

    @property
    def tables(self) -> list[Listing]:
        """Those with an open lobby."""
        return [listing for listing in self._listings() if listing.table is None]

    @property
    def games(self) -> list[Listing]:
        """Those whose game is in progress and can be watched."""
        return [listing for listing in self._listings() if listing.table is not None]

    @property
    def going(self) -> frozenset[bytes]:
        """The id of every game that someone is still at, whether or not it can be watched."""
        return frozenset(heard.going for heard in self._heard.values() if heard.going)

    @property
    def other_version(self) -> ForeignVersion | None:
        """Set if a table answered in a version that this program does not speak."""
        others = (heard.newer for heard in self._heard.values() if heard.newer is not None)
        return next((ForeignVersion(newer) for newer in others), None)

    @property
    def trouble(self) -> Failure | None:
        """Why mDNS is not working, if it is not."""
        return self._mdns.trouble

    async def __aenter__(self) -> Self:
        if self._discovery:
            self._mdns.browse(self._wake.set)
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [self._task, *self._knocking.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._mdns.close()

    def _listings(self) -> list[Listing]:
        """A table answers at each of its addresses, and a game at each of its computers."""
        once: dict[bytes, Listing] = {}
        for heard in self._heard.values():
            if listing := heard.listing:
                once.setdefault(listing.table or listing.key, listing)
        return sorted(once.values(), key=lambda it: (it.name.casefold(), it.table or it.key))

    async def _run(self) -> None:
        while True:
            self._wake.clear()
            places = {*self._fixed, *(each.addresses for each in self._mdns.sightings.values())}
            for place in places.union(self._heard).difference(self._knocking):
                self._knocking[place] = asyncio.create_task(self._confirm(place))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), REFRESH)
            trouble = self.trouble
            await self._mdns.follow_addresses()
            if self.trouble is not trouble:
                self._on_change()

    async def _confirm(self, place: tuple[Address, ...]) -> None:
        before = self._heard.get(place)
        try:
            self._heard[place] = await _ask(place)
        except handshake.OtherVersion as error:
            self._heard[place] = _Heard(newer=error.newer)
        except (*BROKEN, BadCharter):
            self._heard.pop(place, None)
        del self._knocking[place]
        if self._heard.get(place) != before:
            self._on_change()


async def knock(
    host: str, port: int, asker: Credentials | None = None, bind: str | None = None
) -> Listing:
    """The open table or the game at this address. An `asker` is led there from any guest's."""
    try:
        addresses = await _resolve(host, port)
        listing = (await _ask(addresses)).listing
        if listing is None and asker and (way := await _ask_the_way(addresses, asker)):
            given = [(each, way.port) for each in way.addresses]
            listing = (await _ask(each for each in given if is_dialable(*each, bind))).listing
    except (*BROKEN, BadCharter) as error:
        raise unreachable(join_address(host, port), error) from error
    if listing is None:
        raise refusal("started")
    return listing


async def _ask_the_way(addresses: Iterable[Address], asker: Credentials) -> Referral | None:
    link = await handshake.dial(addresses, asker, None)
    try:
        link.send([Party("?", secrets.token_bytes(32), None, (), False, (), 0)])
        async with asyncio.timeout(handshake.HANDSHAKE_TIME):
            answer = await link.receive(Referral, Going, Refuse, Plan, Start2)
    finally:
        link.abort()
    return answer if isinstance(answer, Referral) else None


async def _resolve(host: str, port: int) -> list[Address]:
    if is_dialable(host, port, None):
        return [(host, port)]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except UnicodeError:
        raise socket.gaierror("that is not a host name") from None
    return list(dict.fromkeys((str(address[0]), port) for *_, address in found))


async def _ask(addresses: Iterable[Address]) -> _Heard:
    answer = await handshake.ask(addresses)
    offer, table = answer.offer, answer.going.table if answer.going else None
    if offer is None:
        return _Heard(going=table)
    settings = settings_of(offer.terms)
    taken = min(offer.taken, settings.players)
    at = (answer.address,)
    return _Heard(Listing(offer.name, settings, taken, offer.locked, at, answer.key, table), table)
