"""Starts and stops the server, and says how to reach it."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import segno
from aiohttp import web

from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.serving import Links
from p2p_sequence.web import limits
from p2p_sequence.web.access import Access
from p2p_sequence.web.certificate import tls_context
from p2p_sequence.web.connections import Connections, listen
from p2p_sequence.web.routes import Routes

PORTS = range(8052, 8062)
"""What is tried in turn before any free port is taken."""
FAREWELL_SECONDS = 1
"""How long closing waits for the pages to be sent their last models."""

# aiohttp logs every malformed request, which would let a stranger print over the game.
_SILENCE = logging.getLogger(__name__)
_SILENCE.disabled = True


async def serve(
    evening: Evening,
    kept: Mapping[str, str],
    *,
    port: int | None = None,
    bind: str | None = None,
    certificate: Path | None = None,
) -> "WebServer":
    """With the `kept` of an earlier server, its links work again and its phones come back.

    `certificate` asks for HTTPS, and names the file in which to keep the certificate.
    """
    tls = tls_context(certificate) if certificate else None
    earlier = [int(kept["port"])] if "port" in kept else []
    usual = [each for each in PORTS if each not in earlier and port is None]
    listener = listen(bind, [port] if port else [*earlier, *usual, 0])
    return WebServer(evening, Access(kept), listener, tls)


class WebServer:
    def __init__(
        self, evening: Evening, access: Access, listener: socket.socket, tls: ssl.SSLContext | None
    ) -> None:
        self.port: int = listener.getsockname()[1]
        self._scheme = "https" if tls else "http"
        self._access = access
        self._listener = listener
        self._connections = Connections(listener, tls, evening.take_call)
        self._routes = Routes(evening, access, self._connections)
        self._http = web.Server(
            self._routes.handle,
            handler_cancellation=True,
            logger=_SILENCE,
            access_log=None,
            auto_decompress=False,
            lingering_time=1,
            max_line_size=limits.HEADER_BYTES,
            max_field_size=limits.HEADER_BYTES,
            max_headers=limits.HEADERS,
        )
        self._accepting = asyncio.create_task(self._connections.accept(self._http))

    @property
    def kept(self) -> Mapping[str, str]:
        return {**self._access.kept, "port": str(self.port), "scheme": self._scheme}

    def links(self, address: str) -> Links:
        origin, token, code = self._origin(address), self._access.token, self._access.code
        return Links(
            join=f"{origin}/#{token}",
            board=f"{origin}/board#{token}",
            address=origin.removeprefix("http://"),
            code=f"{code[:3]} {code[3:]}",
            qr=_qr_rows(f"{origin}/#{token}"),
            https=self._scheme == "https",
        )

    def owner_link(self, address: str) -> str:
        return f"{self._origin(address)}/mine#{self._access.owner}"

    async def close(self) -> None:
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._listener.close()
        self._routes.close_channels()
        self._http.pre_shutdown()
        with suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                await self._http.shutdown(FAREWELL_SECONDS)
        self._connections.hang_up_on_all()

    def _origin(self, address: str) -> str:
        host = f"[{address}]" if ":" in address else address
        return f"{self._scheme}://{host}:{self.port}"


@lru_cache(maxsize=4)
def _qr_rows(link: str) -> tuple[str, ...]:
    # Phones do not read Micro QR, which segno would choose for a short text.
    code = segno.make(link, error="l", micro=False)
    return tuple("".join(map(str, row)) for row in code.matrix)
