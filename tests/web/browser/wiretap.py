"""Stands between the phones and a laptop on loopback. It keeps every byte, and can change some."""

import asyncio
from contextlib import asynccontextmanager, suppress

from tests.web.browser.room import LAPTOP


class Wiretap:
    def __init__(self, laptop_port):
        self.connections = []
        """For each, what the browser sent and what the laptop sent."""
        self.meddle = None
        """If set, it is given the next piece that has an update in it, and says what goes on."""
        self._laptop_port = laptop_port
        self._writers = []

    async def relay(self, from_phone, to_phone):
        from_laptop, to_laptop = await asyncio.open_connection("127.0.0.1", self._laptop_port)
        self._writers += to_phone, to_laptop
        self.connections.append((up := bytearray(), down := bytearray()))
        await asyncio.gather(
            self._copy(from_phone, to_laptop, up), self._copy(from_laptop, to_phone, down)
        )

    async def _copy(self, reader, writer, kept):
        with suppress(OSError):
            while piece := await reader.read(1 << 20):
                kept += piece
                if self.meddle and b"p2p-sequence.channel" in kept and len(piece) > 6000:
                    piece, self.meddle = self.meddle(piece), None
                writer.write(piece)
        writer.close()

    def cut(self):
        for writer in self._writers:
            writer.close()

    @property
    def handshakes(self):
        return sum(up.count(b"POST /channel?") for up, _ in self.connections)


@asynccontextmanager
async def wiretap(room, ada):
    """Gives the tap, whose `origin` leads a browser through it."""
    tap, listener = Wiretap(ada.server.port), room.listen()
    tap.origin = f"http://{LAPTOP}:{listener.getsockname()[1]}"
    server = await asyncio.start_server(tap.relay, sock=listener)
    try:
        yield tap
    finally:
        server.close()
        tap.cut()
