"""What stands in for sockets, TLS and mDNS. From `Link` upwards, everything is the product's."""

import asyncio
import socket
from contextlib import ExitStack, suppress
from contextvars import Context
from ipaddress import IPv4Interface
from itertools import count
from random import Random
from unittest.mock import patch

from p2p_sequence.network import adapters, endpoint, finder, handshake
from p2p_sequence.network.addresses import LOOPBACK, Address, is_loopback
from p2p_sequence.network.causes import BadBind, PortInUse
from p2p_sequence.network.link import BROKEN, Link
from p2p_sequence.network.mdns import Sighting
from p2p_sequence.sockets import is_everywhere
from p2p_sequence.wire.link import Going, Offer
from p2p_sequence.wire.txt import read_txt
from tests.memory.machines import THIS_MACHINE, Machine
from tests.memory.sockets import Socket


class Lan:
    """It runs on any event loop. `lag` is the longest that a packet takes, in seconds."""

    def __init__(self, loop: asyncio.AbstractEventLoop, rng: Random, lag: float | None = None):
        self.loop, self.rng = loop, rng
        self.lag = rng.choice((0.002, 0.02, 0.2)) if lag is None else lag
        self.machines: list[Machine] = []
        self.listeners: dict[tuple[Machine, int], Port] = {}
        """The last that each machine had on each port. It may have closed since."""
        self.announcements: dict[Multicast, tuple[int, bytes]] = {}
        self.browsers: dict[Multicast, None] = {}
        self.sockets: list[Socket] = []
        self.free_ports = count(50_000)
        self._addresses = (f"192.0.2.{n}" for n in count(7))

    def in_place(self) -> ExitStack:
        stack = ExitStack()
        for owner, name, stand_in in (
            (handshake, "dial", self.dial),
            (handshake, "ask", self.ask),
            (endpoint, "Listener", lambda *arguments: Port(self, *arguments)),
            (endpoint, "Mdns", lambda bind: Multicast(self, bind)),
            (finder, "Mdns", lambda bind: Multicast(self, bind)),
            (adapters, "ranked_adapters", _adapters),
            (self.loop, "getaddrinfo", _look_up),
        ):
            stack.enter_context(patch.object(owner, name, stand_in))
        return stack

    def new_machine(self, home: str = "") -> Machine:
        self.machines.append(Machine(next(self._addresses), home))
        return self.machines[-1]

    def close_all_on(self, machine: Machine) -> None:
        """As the system does for a program that was killed, which can then say no goodbye."""
        for end in self.sockets:
            if end.machine is machine:
                end.abort()
        for port in self.listeners.values():
            port.open &= port.machine is not machine

    @property
    def now(self) -> float:
        """By the clock of no machine, since a machine's may have stood still."""
        return Context().run(self.loop.time)

    def later(self, seconds: float, action) -> None:
        self.loop.call_at(self.now + seconds, action, context=Context())

    def is_up(self, machine: Machine) -> bool:
        return self.now >= max(machine.asleep_until, machine.offline_until)

    def delay(self) -> float:
        return self.rng.uniform(0, self.lag)

    async def dial(self, addresses, credentials, key) -> Link:
        me = THIS_MACHINE.get()
        port, (host, _) = await self._reach(list(addresses), key, self.delay())
        here, there = (LOOPBACK, LOOPBACK) if is_loopback(host) else (me.address, host)
        near, far = Socket(self, me, here), Socket(self, port.machine, there)
        near.other, far.other = far, near
        self.sockets += near, far
        self.loop.call_soon(port.accept, far, credentials.public, context=port.machine.context())
        return near.link(port.key, dialled=True)

    async def ask(self, addresses, key=None) -> handshake.Answer:
        # A search knocks in the order of a set, which differs from run to run. So the delay is not
        # drawn at random, and the machine that was made first answers first.
        addresses = list(addresses)
        there = self._machine_at(addresses[0][0]) if addresses else None
        rank = self.machines.index(there) + 1 if there in self.machines else 0
        port, address = await self._reach(addresses, key, self.lag * rank / (rank + 1))
        said = {type(each): each for each in port.machine.context().run(port.describe)}
        if not said:
            raise EOFError("the other side hung up")
        return handshake.Answer(said.get(Offer), said.get(Going), port.key, address)

    async def _reach(self, addresses, key: bytes | None, delay: float) -> tuple["Port", Address]:
        """The first port that answers with this key. It fails as a real call would."""
        await asyncio.sleep(3 * delay)
        errors: list[Exception] = []
        for host, number in addresses:
            machine = self._machine_at(host)
            port = self.listeners.get((machine, number))
            if machine is None:
                errors.append(TimeoutError())
            elif not (port and port.hears(host)):
                errors.append(ConnectionRefusedError())
            elif key not in (None, port.key):
                errors.append(handshake.OtherKey("another player is at that address"))
            else:
                return port, (host, number)
        if errors and all(isinstance(error, handshake.ABSENT) for error in errors):
            raise errors[0]
        await asyncio.sleep(handshake.CONNECT_TIME)
        raise TimeoutError

    def _machine_at(self, host: str) -> Machine | None:
        me = THIS_MACHINE.get()
        if is_loopback(host):
            return me
        known = (*self.machines, *(machine for machine, _ in self.listeners))
        found = next((machine for machine in known if machine.address == host), None)
        is_near = found and found.home == me.home
        return found if is_near and self.is_up(found) and self.is_up(me) else None


def _adapters() -> list[adapters.Adapter]:
    address = THIS_MACHINE.get().address
    if not address:
        return []
    return [adapters.Adapter("wifi", IPv4Interface(f"{address}/24"), adapters.Reach.LAN)]


async def _look_up(host, port, **_):
    """No name but `localhost` is known here."""
    if not is_loopback(host):
        raise socket.gaierror(socket.EAI_NONAME, "no such name")
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (LOOPBACK, port))]


class Port:
    """In place of a `Listener`."""

    def __init__(self, lan: Lan, credentials, bind: str | None, ports) -> None:
        machine = self.machine = THIS_MACHINE.get()
        if not (is_everywhere(bind) or is_loopback(bind) or bind == machine.address):
            raise BadBind
        taken = {n for (at, n), port in lan.listeners.items() if at is machine and port.open}
        free = [number for number in ports if number not in taken]
        if not free:
            raise PortInUse(ports[0])
        self.port = free[0] or next(lan.free_ports)
        self.key, self.open = credentials.public, True
        self._bind = bind
        self._calls: dict[asyncio.Task, None] = {}
        lan.listeners[machine, self.port] = self

    def open_to(self, answerer) -> None:
        self._answerer = answerer

    def hears(self, host: str) -> bool:
        return self.open and (is_everywhere(self._bind) or self._bind == host)

    def describe(self):
        return self._answerer.describe()

    def take(self, line, host: str, berth) -> None:
        """A relay has paired it."""
        line.port = self

    def accept(self, end: Socket, key: bytes) -> None:
        self._calls[asyncio.create_task(self._serve(end.link(key, dialled=False)))] = None

    def release_port(self) -> None:
        self.open = False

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

    def __init__(self, lan: Lan, bind: str | None) -> None:
        self._lan, self._machine = lan, THIS_MACHINE.get()
        self._stays_home = bool(bind and is_loopback(bind))
        self._on_sighting = None

    @property
    def trouble(self):
        return self._machine.mdns_trouble

    @property
    def sightings(self) -> dict[str, Sighting]:
        return {
            f"{other._host}:{port}": Sighting(((other._host, port),), read_txt(txt))
            for other, (port, txt) in self._lan.announcements.items()
            if self._on_sighting and self._hears(other)
        }

    async def announce(self, port: int, txt: bytes) -> None:
        self._lan.announcements[self] = port, txt
        for other in self._lan.browsers:
            if other._hears(self):
                self._lan.loop.call_soon(other._on_sighting, context=other._machine.context())

    def browse(self, on_sighting) -> None:
        self._on_sighting = on_sighting
        self._lan.browsers[self] = None

    async def follow_addresses(self) -> None:
        """A sighting here always has its machine's present address."""

    async def close(self) -> None:
        self._lan.announcements.pop(self, None)
        self._lan.browsers.pop(self, None)

    @property
    def _host(self) -> str:
        return LOOPBACK if self._stays_home else self._machine.address

    def _hears(self, other: "Multicast") -> bool:
        if self._stays_home or other._stays_home:
            return self._machine is other._machine
        if self._machine.home != other._machine.home:
            return False
        return all(self._lan.is_up(end._machine) and not end.trouble for end in (self, other))
