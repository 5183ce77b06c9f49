"""What stands in for a transit relay, and for the sealed handshake through it.

It pairs callers as the real one does. From `Relay` upwards, everything is the product's.
"""

import asyncio
from collections import defaultdict
from contextlib import ExitStack
from unittest.mock import patch

from p2p_sequence.network import handshake, sealed, transit
from p2p_sequence.network.link import Link
from tests.memory.machines import THIS_MACHINE
from tests.memory.sockets import Socket


class Line:
    """One connection to the relay, up to the end of the handshake."""

    def __init__(self, relay: "MemoryRelay") -> None:
        self.machine, self.opened = THIS_MACHINE.get(), relay.lan.now
        self.side = self.token = self.port = None
        self.partner = asyncio.get_running_loop().create_future()
        self.is_dead = False
        """It has died with no word to either end."""
        self._relay = relay

    def close(self) -> None:
        if self in self._relay.waiting[self.token] and not self.is_dead:
            self._relay.waiting[self.token].remove(self)

    def hang_up(self) -> None:
        if not (self.partner.done() or self.is_dead):
            self.partner.set_exception(EOFError())


class MemoryRelay:
    def __init__(self, lan) -> None:
        self.lan = lan
        self.lag = 0.05
        """Seconds from one computer to another."""
        self.down_until = 0.0
        self.tries: list[Line] = []
        """Every connection that was made or refused."""
        self.waiting: dict[bytes, list[Line]] = defaultdict(list)
        self._streams: list[Socket] = []

    def in_place(self) -> ExitStack:
        stack = ExitStack()
        for owner, name, stand_in in (
            (transit, "connect", self._connect),
            (transit, "pair", self._pair),
            (sealed, "knock", self._knock),
            (sealed, "call", self._call),
            (sealed, "_stretched", bytes),
        ):
            stack.enter_context(patch.object(owner, name, stand_in))
        return stack

    @property
    def listeners(self) -> list[Line]:
        return [line for line in self._lines if line.side == "listener"]

    def restart(self, after: float) -> None:
        self.down_until = self.lan.now + after
        for line in self._lines:
            line.hang_up()
        self.waiting.clear()
        for end in self._streams:
            end.abort()

    def fall_silent(self) -> None:
        """As when a router forgets them: no connection that is open now will carry anything."""
        for each in (*self._lines, *self._streams):
            each.is_dead = True

    @property
    def _lines(self) -> list[Line]:
        return [line for lines in self.waiting.values() for line in lines]

    async def _connect(self, relay, bind) -> Line:
        self.tries.append(line := Line(self))
        await asyncio.sleep(self.lag)
        if self.lan.now < self.down_until or not self.lan.is_up(line.machine):
            raise transit.RelayDown(relay)
        return line

    async def _pair(self, line: Line, relay, token: bytes, side: str) -> None:
        await asyncio.sleep(self.lag / 2)
        if self.lan.now < self.down_until:
            raise EOFError
        line.token, line.side = token, side
        if others := [each for each in self.waiting[token] if each.side != side]:
            other = self.lan.rng.choice(others)
            for each in self.waiting.pop(token):
                if each is not other:
                    each.hang_up()
            if not (other.is_dead or other.partner.done()):
                other.partner.set_result(line)
            line.partner.set_result(other)
        else:
            self.waiting[token].append(line)
        await line.partner

    async def _greet(self, line: Line):
        await asyncio.sleep(2.5 * self.lag)
        port = line.partner.result().port
        if port is None or not self.lan.is_up(port.machine):
            await asyncio.Future()
        if not port.open:
            raise EOFError
        return port

    async def _knock(self, line: Line, berth) -> bytes:
        return (await self._greet(line)).key

    async def _call(self, line: Line, berth, mine, key: bytes) -> Link:
        port = await self._greet(line)
        if port.key != key:
            raise handshake.OtherKey("another player waits there")
        await asyncio.sleep(2 * self.lag)
        if self.down_until > line.opened:
            raise EOFError
        near, far = (
            Socket(self.lan, it, it.address, self.lag) for it in (line.machine, port.machine)
        )
        near.other, far.other = far, near
        self._streams += near, far
        self.lan.sockets += near, far
        self.lan.loop.call_soon(port.accept, far, mine.public, context=port.machine.context())
        return near.link(port.key, dialled=True)
