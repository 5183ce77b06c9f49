"""An encrypted link to one identity key, carrying length-prefixed messages."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.sockets import plain_host
from p2p_sequence.wire.codec import Malformed, Message, UnknownTag, decode, encode
from p2p_sequence.wire.fields import FRAME_SIZE

FRAME_RATE = (500, 3000)
"""A second, and in a burst. A faster sender is read more slowly; nothing is thrown away."""
BACKLOG = 4 * 1024 * 1024
"""Bytes that may wait for a peer who is not reading."""
SILENCE = 10.0

BROKEN = (OSError, EOFError, Malformed)
"""All that a link can raise. Timeouts and TLS errors are kinds of `OSError`."""

_M = TypeVar("_M", bound=Message)


def frame(message: Message) -> bytes:
    data = encode(message)
    return len(data).to_bytes(4) + data


def frame_size(header: bytes) -> int:
    size = int.from_bytes(header)
    if size > FRAME_SIZE:
        raise Malformed("the frame is too large")
    return size


class Link:
    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        key: bytes,
        dialled: bool,
        relayed: bool = False,
    ) -> None:
        self.key = key
        self.dialled = dialled
        self.opened = self.heard = time.monotonic()
        self.relayed = relayed
        """It runs through a relay, and so its other end holds the invitation."""
        self.remote = "" if relayed else _host_in(writer.get_extra_info("peername"))
        self.local = _host_in(writer.get_extra_info("sockname"))
        self._reader = reader
        self._writer = writer
        self._rate = RateLimit(*FRAME_RATE)

    def send(self, messages: Iterable[Message]) -> None:
        """Never raises: a broken link shows itself to whoever is reading it."""
        if self._writer.is_closing():
            return
        self._writer.write(b"".join(map(frame, messages)))
        if self.backlog > BACKLOG:
            self.abort()

    async def receive(self, *kinds: type[_M]) -> _M:
        """A message of any other kind is passed over, so that later releases can add some."""
        while True:
            with suppress(UnknownTag):
                return decode(await self.next_frame(), *kinds)

    @property
    def backlog(self) -> int:
        """Bytes that the other end has yet to take."""
        return self._writer.transport.get_write_buffer_size()

    async def close(self) -> None:
        """Give what was sent a moment to arrive."""
        try:
            with suppress(OSError):
                if not self._writer.is_closing():
                    self._writer.close()
                async with asyncio.timeout(0.5):
                    await self._writer.wait_closed()
        finally:
            self.abort()

    def abort(self) -> None:
        self._writer.transport.abort()

    async def next_frame(self) -> bytes:
        size = frame_size(await self._reader.readexactly(4))
        while not self._rate.spend(time.monotonic(), 1 + size / 4096):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        data = await self._reader.readexactly(size)
        self.heard = time.monotonic()
        return data


def _host_in(address: tuple[str, int] | None) -> str:
    return plain_host(address[0]) if address else ""
