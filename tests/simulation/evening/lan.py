"""What stands in for sockets, TLS and mDNS. From `Link` upwards, everything is the product's."""

import asyncio
from collections import deque
from contextlib import ExitStack, suppress
from itertools import count
from random import Random
from unittest.mock import patch

from p2p_sequence.network import endpoint, handshake
from p2p_sequence.network.link import BROKEN, Link
from p2p_sequence.network.mdns import Sighting
from p2p_sequence.wire.txt import read_txt
from tests.simulation.evening.machines import THIS_MACHINE, Machine, SimulatedLoop

RETRANSMIT = 0.5


class Lan:
    def __init__(self, loop: SimulatedLoop, rng: Random) -> None:
        self.loop, self.rng = loop, rng
        self.lag = rng.choice((0.002, 0.02, 0.2))
        self.listeners: dict[tuple[Machine, int], Port] = {}
        self.announcements: dict[Machine, tuple[int, bytes]] = {}
        self.free_ports = count(50_000)

    def in_place(self) -> ExitStack:
        stack = ExitStack()
        for owner, name, stand_in in (
            (handshake, "dial", self.dial),
            (endpoint, "Listener", lambda credentials, _, ports: Port(self, credentials, ports)),
            (endpoint, "Mdns", lambda _: Multicast(self)),
            (endpoint, "own_addresses", lambda _: [THIS_MACHINE.get().address]),
        ):
            stack.enter_context(patch.object(owner, name, stand_in))
        return stack

    def is_up(self, machine: Machine) -> bool:
        return self.loop.now >= max(machine.asleep_until, machine.offline_until)

    def delay(self) -> float:
        return self.rng.uniform(0, self.lag)

    async def dial(self, addresses, credentials, key) -> Link:
        me, addresses = THIS_MACHINE.get(), list(addresses)
        await asyncio.sleep(3 * self.delay())
        there = {m.address for m, _ in self.listeners if self.is_up(m) and self.is_up(me)}
        for (machine, number), port in self.listeners.items():
            answers = machine.address in there and port.open and port.key == key
            if answers and (machine.address, number) in addresses:
                near, far = Socket(self, me), Socket(self, machine)
                near.other, far.other = far, near
                self.loop.call_soon(port.accept, far, credentials.public, context=machine.context())
                return Link(near.reader, near, key, True, 2)
        if addresses and all(host in there for host, _ in addresses):
            raise ConnectionRefusedError
        await asyncio.sleep(handshake.CONNECT_TIME)
        raise TimeoutError


class Socket:
    """One end of a TCP connection, as a `Link` uses it: in order, and late but never lossy."""

    other: "Socket"

    def __init__(self, lan: Lan, machine: Machine) -> None:
        self.reader = asyncio.StreamReader()
        self.transport = self
        self.machine, self.address = machine, machine.address
        self._lan = lan
        self._closed = False
        self._unsent: deque[bytes] = deque()

    def get_extra_info(self, name: str) -> tuple[str, int]:
        return (self.other if name == "peername" else self).address, 0

    def get_write_buffer_size(self) -> int:
        return sum(map(len, self._unsent))

    def is_closing(self) -> bool:
        return self._closed

    def write(self, data: bytes) -> None:
        if data:
            self._enqueue(data)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.reader.feed_eof()
            self._enqueue(b"")

    def abort(self) -> None:
        """What the network has not carried by now is lost, and so is the word that I have gone."""
        self.close()
        if not self._has_path():
            self._unsent.clear()

    async def wait_closed(self) -> None:
        await asyncio.sleep(self._lan.delay())

    def _has_path(self) -> bool:
        ends = self, self.other
        return all(self._lan.is_up(e.machine) and e.machine.address == e.address for e in ends)

    def _enqueue(self, data: bytes) -> None:
        self._unsent.append(data)
        if len(self._unsent) == 1:
            self._lan.loop.later(self._lan.delay(), self._carry)

    def _carry(self) -> None:
        if self._unsent and not self._has_path():
            self._lan.loop.later(RETRANSMIT, self._carry)
            return
        while self._unsent:
            data = self._unsent.popleft()
            if self.other.is_closing():
                self.close()
            elif data:
                self.other.reader.feed_data(data)
            else:
                self.other.close()


class Port:
    """In place of a `Listener`."""

    def __init__(self, lan: Lan, credentials, ports) -> None:
        self.port = ports[0] or next(lan.free_ports)
        self.key, self.open = credentials.public, True
        self._calls: dict[asyncio.Task, None] = {}
        lan.listeners[THIS_MACHINE.get(), self.port] = self

    def open_to(self, answerer) -> None:
        self._answerer = answerer

    def accept(self, socket: Socket, key: bytes) -> None:
        link = Link(socket.reader, socket, key, False, 2)
        self._calls[asyncio.create_task(self._serve(link))] = None

    async def close(self) -> None:
        self.open = False
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)

    async def _serve(self, link: Link) -> None:
        kept = False
        try:
            with suppress(*BROKEN):
                async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                    kept = self.open and await self._answerer.welcome(link)
        finally:
            del self._calls[asyncio.current_task()]
            if not kept:
                link.abort()


class Multicast:
    """In place of `Mdns`."""

    trouble = None

    def __init__(self, lan: Lan) -> None:
        self._lan, self._machine = lan, THIS_MACHINE.get()
        self._browsing = False

    @property
    def sightings(self) -> dict[str, Sighting]:
        return {
            machine.address: Sighting(((machine.address, port),), read_txt(txt))
            for machine, (port, txt) in self._lan.announcements.items()
            if self._browsing and self._lan.is_up(machine) and self._lan.is_up(self._machine)
        }

    async def announce(self, port: int, txt: bytes) -> None:
        self._lan.announcements[self._machine] = port, txt

    def browse(self, _) -> None:
        self._browsing = True

    async def follow_addresses(self) -> None:
        """A sighting here always has its machine's present address."""

    async def close(self) -> None:
        self._lan.announcements.pop(self._machine, None)
