"""Finds tables: by mDNS, on this computer, and at addresses that have worked before."""

import asyncio
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Self, TypeAlias

from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.addresses import LOOPBACK, Address, is_dialable, join_address
from p2p_sequence.network.addresses import split_address as split_address
from p2p_sequence.network.link import BROKEN
from p2p_sequence.network.mdns import Mdns
from p2p_sequence.network.refusals import refusal, unreachable
from p2p_sequence.session.events import Listing, SavedGame
from p2p_sequence.session.options import HOST_PORTS, Options
from p2p_sequence.storage.journal import peek
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import BadCharter, settings_of
from p2p_sequence.wire.link import Going, Offer

REFRESH = 1.0
RECENT_GAMES = 4

_Answer: TypeAlias = Listing | Going | handshake.OtherVersion


class Finder:
    """A crashed host stays in mDNS for many minutes, so only what answers a knock is listed."""

    def __init__(self, options: Options, on_change: Callable[[], None]) -> None:
        self._options = options
        self._on_change = on_change
        self._mdns = Mdns(options.bind)
        self._wake = asyncio.Event()
        self._unfinished: list[SavedGame] = []
        self._fixed: list[tuple[Address, ...]] = []
        self._answers: dict[tuple[Address, ...], _Answer] = {}
        self._knocking: dict[tuple[Address, ...], asyncio.Task[None]] = {}

    @property
    def tables(self) -> list[Listing]:
        by_key = {each.key: each for each in self._answers.values() if isinstance(each, Listing)}
        return sorted(by_key.values(), key=lambda listing: (listing.name.casefold(), listing.key))

    @property
    def going(self) -> list[SavedGame]:
        """My unfinished games that someone is still at."""
        return [game for game in self._unfinished if Going(game.table) in self._answers.values()]

    @property
    def trouble(self) -> str | None:
        return self._mdns.trouble

    @property
    def near_miss(self) -> Failure | None:
        """Why the tables that answered cannot be joined."""
        for answer in self._answers.values():
            if isinstance(answer, handshake.OtherVersion):
                return unreachable("the table", answer)
        started = any(isinstance(answer, Going) for answer in self._answers.values())
        return refusal("started") if started else None

    async def __aenter__(self) -> Self:
        if self._options.discovery:
            self._mdns.browse(self._wake.set)
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [self._task, *self._knocking.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._mdns.close()

    async def _run(self) -> None:
        self._recall()
        while True:
            self._wake.clear()
            places = {*self._fixed, *(each.addresses for each in self._mdns.sightings.values())}
            for place in places.union(self._answers).difference(self._knocking):
                self._knocking[place] = asyncio.create_task(self._confirm(place))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), REFRESH)
            await self._mdns.follow_addresses()

    def _recall(self) -> None:
        store = Store(self._options.data_dir)
        recent = [game for game in store.games() if game.unfinished][:RECENT_GAMES]
        self._unfinished = [game for game in recent if not store.is_open(game.id)]
        # mDNS on loopback cannot be relied on, and two terminals must meet with no network.
        addresses = [(LOOPBACK, port) for port in HOST_PORTS]
        for text in store.addresses():
            with suppress(Failure):
                addresses.append(split_address(text))
        for game in self._unfinished:
            with suppress(Failure):
                known = peek(store.journal_path(game.id))[1].addresses
                addresses += [(host, port) for each in known.values() for host, port in each[:2]]
        self._fixed = [(each,) for each in addresses if is_dialable(*each, self._options.bind)]

    async def _confirm(self, place: tuple[Address, ...]) -> None:
        before = self._answers.get(place)
        try:
            self._answers[place] = await _ask(place)
        except handshake.OtherVersion as error:
            # No two exceptions are equal, and the same answer again is not a change.
            if getattr(before, "version", None) != error.version:
                self._answers[place] = error
        except (*BROKEN, BadCharter):
            self._answers.pop(place, None)
        del self._knocking[place]
        if self._answers.get(place) != before:
            self._on_change()


async def knock(host: str, port: int) -> Listing:
    """The open table at this address, or the reason why there is none."""
    try:
        answer = await _ask(await _resolve(host, port))
    except (*BROKEN, BadCharter) as error:
        raise unreachable(join_address(host, port), error) from error
    if isinstance(answer, Going):
        raise refusal("started")
    return answer


async def _resolve(host: str, port: int) -> list[Address]:
    if is_dialable(host, port, None):
        return [(host, port)]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except UnicodeError:
        raise socket.gaierror("that is not a host name") from None
    return list(dict.fromkeys((str(address[0]), port) for *_, address in found))


async def _ask(addresses: Iterable[Address]) -> Listing | Going:
    answer, key, address = await handshake.ask(addresses)
    if not isinstance(answer, Offer):
        return answer
    settings = settings_of(answer.terms)
    taken = min(answer.taken, settings.players)
    return Listing(answer.name, settings, taken, answer.locked, (address,), key)
