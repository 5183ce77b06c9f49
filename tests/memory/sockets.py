"""What stands in for a connection, once its handshake is over."""

import asyncio
from collections import deque

from p2p_sequence.network.addresses import LOOPBACK
from p2p_sequence.network.link import Link
from tests.memory.machines import Machine

RETRANSMIT = 0.5


class Socket:
    """One end of a TCP connection, as a `Link` uses it: in order, and late but never lossy."""

    other: "Socket"

    def __init__(self, lan, machine: Machine, address: str, relay_lag: float | None = None) -> None:
        self.is_dead = False
        """It carries nothing any more, and nobody has been told."""
        self._relay_lag = relay_lag
        self.reader = asyncio.StreamReader()
        self.transport = self
        self.machine, self.address = machine, address
        self._lan = lan
        self._closed = False
        self._unsent: deque[bytes] = deque()

    def link(self, key: bytes, *, dialled: bool) -> Link:
        return Link(self.reader, self, key, dialled, self._relay_lag is not None)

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
        if self.is_dead:
            return False
        if self.address == LOOPBACK:
            return True
        ends = self, self.other
        return all(self._lan.is_up(e.machine) and e.machine.address == e.address for e in ends)

    def _enqueue(self, data: bytes) -> None:
        self._unsent.append(data)
        if len(self._unsent) == 1:
            self._lan.later(self._relay_lag or self._lan.delay(), self._carry)

    def _carry(self) -> None:
        if self._unsent and not self._has_path():
            self._lan.later(RETRANSMIT, self._carry)
            return
        while self._unsent:
            data = self._unsent.popleft()
            if self.other.is_closing():
                self.close()
            elif data:
                self.other.reader.feed_data(data)
            else:
                self.other.close()
