"""My presence on the network: a key, a port, my addresses, an announcement and a relay."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from p2p_sequence.errors import Failure
from p2p_sequence.network.adapters import own_addresses
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.link import Link
from p2p_sequence.network.listener import Listener
from p2p_sequence.network.mdns import Mdns, Sighting
from p2p_sequence.network.relay import Relay
from p2p_sequence.wire.fields import ADDRESS

REFRESH = 1.5
"""Seconds between looks at my own addresses."""


class Endpoint:
    def __init__(
        self, credentials: Credentials, bind: str | None, ports: Sequence[int], discovery: bool
    ) -> None:
        """Listens on the first of `ports` that is free, where 0 means any."""
        self.bind = bind
        self.credentials = credentials
        self.listener = Listener(credentials, bind, ports)
        self.relay = Relay(credentials, self.listener, bind)
        self.mdns = Mdns(bind) if discovery else None
        self.addresses = self._read_addresses()
        self.observers: list[Callable[[], None]] = []
        """Called after each refresh and each sighting, and when the relay goes or comes back."""
        self._txt: bytes | None = None
        self._looking = False
        self._asked = asyncio.Event()
        self._closing: set[asyncio.Task[None]] = set()

    @property
    def port(self) -> int:
        return self.listener.port

    @property
    def sightings(self) -> list[Sighting]:
        return list(self.mdns.sightings.values()) if self.mdns else []

    @property
    def trouble(self) -> Failure | None:
        return self.mdns.trouble if self.mdns else None

    def announce(self, txt: bytes) -> None:
        if txt != self._txt:
            self._txt = txt
            self._asked.set()

    def look_around(self) -> None:
        """Collect `sightings` from now on."""
        self._looking = True

    def hang_up(self, link: Link) -> None:
        """What was sent on it gets a moment to arrive, which `close` waits for."""
        closing = asyncio.create_task(link.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)

    async def run(self) -> None:
        """Keep my addresses and my announcement up to date, until cancelled."""
        announced = None
        while True:
            self._asked.clear()
            self.addresses = self._read_addresses()
            if self.mdns:
                await self.mdns.follow_addresses()
                if self._txt and self._txt != announced:
                    announced = self._txt
                    await self.mdns.announce(self.port, announced)
                if self._looking:
                    self.mdns.browse(self._notify)
            self._notify()
            with suppress(TimeoutError):
                async with asyncio.timeout(REFRESH):
                    await self._asked.wait()

    async def attend_relay(self) -> None:
        """Until cancelled."""
        await self.relay.run(self._notify)

    async def close(self) -> None:
        await self.listener.close()
        await asyncio.gather(*self._closing)
        if self.mdns:
            await self.mdns.close()

    def _read_addresses(self) -> tuple[str, ...]:
        return tuple(host for host in own_addresses(self.bind) if len(host) <= ADDRESS.most)

    def _notify(self) -> None:
        for observer in list(self.observers):
            observer()
