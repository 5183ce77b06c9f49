"""Turns HTTP requests into the page's files, and into channels.

| Request | Takes | Gives |
|---|---|---|
| `GET /`, `/board`, `/mine` and the files | | the page |
| `POST /channel` | the page's half of a handshake | the laptop's half, and then all that it says |
| `POST /channel/ID` | the page's next message | nothing: the answer comes down the channel |

Nothing about the table travels outside a channel. A request that fails gives a sentence to show,
as plain text.
"""

import asyncio
from contextlib import aclosing
from http import HTTPStatus

from aiohttp import web

from p2p_sequence.language import speaking
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.web import limits
from p2p_sequence.web.access import Access
from p2p_sequence.web.channel import Channel
from p2p_sequence.web.connections import Caller, Connections
from p2p_sequence.web.files import PAGES, File, Files
from p2p_sequence.web.guards import HEADERS, Rejected, check_host_and_origin, read_body
from p2p_sequence.web.languages import language_of
from p2p_sequence.web.noise import NotGenuine
from p2p_sequence.web.visit import Visit

# A browser may hold back the start of a response of a common type, to guess what it really is.
_STREAM_HEADERS = {**HEADERS, "Content-Type": "application/vnd.p2p-sequence.channel"}
_VARY = "Accept-Encoding, Accept-Language, Cookie"


class Routes:
    def __init__(self, evening: Evening, access: Access, connections: Connections) -> None:
        self._evening = evening
        self._access = access
        self._connections = connections
        self._files = Files()
        self._handshakes = limits.RateByAddress(limits.HANDSHAKES)
        self._open: dict[str, tuple[Channel, Visit]] = {}
        """Each ends with its connection, so the limits on connections bound their number."""

    def close_channels(self) -> None:
        for _, visit in self._open.values():
            visit.close()

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            with speaking(language_of(request)):
                return await self._route(request)
        except Rejected as rejected:
            response = web.Response(text=rejected.text, status=rejected.status, headers=HEADERS)
        except OSError:
            # The browser has gone, so nobody reads this.
            response = web.Response(status=HTTPStatus.BAD_REQUEST)
        except Exception as error:
            # aiohttp's own log is silenced, since junk fills it. A fault of ours must not be.
            message = f"Serving {request.path!r} failed"
            asyncio.get_running_loop().call_exception_handler(
                {"message": message, "exception": error}
            )
            raise
        response.force_close()
        return response

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        address = request.remote or ""
        if not self._connections.rate.spend(address):
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS, "rate")
        check_host_and_origin(request)
        match request.method, request.path:
            case "GET" | "HEAD", path if self._connections.tls and not request.secure:
                return _redirect(f"https://{request.host}{_page_meant(path) or '/'}")
            case _ if self._connections.tls and not request.secure:
                raise Rejected(HTTPStatus.FORBIDDEN, "origin")
            case "GET" | "HEAD", path if file := self._files.get(path):
                return _send_file(request, file)
            case "GET" | "HEAD", path if page := _page_meant(path):
                return _redirect(page)
            case "POST", "/channel":
                return await self._open_channel(request, address)
            case "POST", path if path.startswith("/channel/"):
                return self._deliver(path.removeprefix("/channel/"), await read_body(request))
        raise Rejected(HTTPStatus.NOT_FOUND, "unknown")

    async def _open_channel(self, request: web.BaseRequest, address: str) -> web.StreamResponse:
        if not self._handshakes.spend(address):
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS, "rate")
        try:
            channel = Channel(await read_body(request))
        except NotGenuine:
            raise Rejected(HTTPStatus.BAD_REQUEST, "malformed") from None
        response = web.StreamResponse(headers=_STREAM_HEADERS)
        response.force_close()
        await response.prepare(request)
        if (transport := request.transport) is None:
            return response
        visit = Visit(self._evening, self._access, address)
        try:
            await response.write(channel.reply)
            self._open[channel.id] = channel, visit
            await self._stream(channel, visit, response, transport.get_extra_info("peername")[:2])
        except OSError:
            # It has gone, has stopped reading or is too old. Closing politely would wait for it.
            transport.abort()
        finally:
            self._open.pop(channel.id, None)
        return response

    async def _stream(
        self, channel: Channel, visit: Visit, response: web.StreamResponse, caller: Caller
    ) -> None:
        opened = asyncio.get_running_loop().time()
        async with asyncio.timeout(limits.PASS_SECONDS) as age, aclosing(visit.lines()) as lines:
            async for line in lines:
                if visit.viewer:
                    age.reschedule(opened + limits.CHANNEL_SECONDS)
                    self._connections.count_as_page(caller, visit.player)
                async with asyncio.timeout(limits.WRITE_SECONDS):
                    await response.write(channel.seal(line))

    def _deliver(self, channel_id: str, message: bytes) -> web.Response:
        """Anybody on the Wi-Fi can read the id, so what is refused leaves the channel as it was."""
        if channel_id not in self._open:
            raise Rejected(HTTPStatus.NOT_FOUND, "malformed")
        channel, visit = self._open[channel_id]
        if visit.unsent_answer:
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS, "rate")
        try:
            line = channel.unseal(message)
        except NotGenuine:
            raise Rejected(HTTPStatus.BAD_REQUEST, "malformed") from None
        visit.hear(line)
        return web.Response(status=HTTPStatus.NO_CONTENT, headers=HEADERS)


def _page_meant(path: str) -> str | None:
    """As a remote control or a phone's keyboard leaves it, such as `/Board/`."""
    tidy = path.lower().rstrip("/. ") or "/"
    return tidy if tidy in PAGES else None


def _redirect(link: str) -> web.Response:
    """A browser carries the part after the `#` along."""
    return web.Response(status=HTTPStatus.TEMPORARY_REDIRECT, headers={**HEADERS, "Location": link})


def _send_file(request: web.BaseRequest, file: File) -> web.Response:
    headers = {**HEADERS, "Cache-Control": "no-cache", "ETag": file.etag, "Vary": _VARY}
    if request.headers.get("If-None-Match") == file.etag:
        return web.Response(status=HTTPStatus.NOT_MODIFIED, headers=headers)
    body = file.plain
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = file.compressed, "gzip"
    return web.Response(body=body, content_type=file.content_type, charset="utf-8", headers=headers)
