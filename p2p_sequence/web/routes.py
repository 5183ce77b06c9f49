"""Turns requests into the presenter's `attach`, `model` and `act`.

| Request | Takes | Gives |
|---|---|---|
| `GET /`, `/board`, `/mine` and the files | | the page |
| `POST /api/code` | `code` | `token` |
| `GET /api/models` | a pass | the viewer's model, as it changes |
| `GET /api/history` | a pass | the sheet of all chat, news and moves |
| `POST /api/act` | a pass; `name`, `subject`, `value`, `confirmed` | nothing |

Whatever fails gives `refusal`, a sentence to show.
"""

import asyncio
from contextlib import aclosing
from http import HTTPStatus

from aiohttp import web

from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.model import to_json
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.web import limits
from p2p_sequence.web.access import Access, TooManyGuesses, WrongCode
from p2p_sequence.web.connections import Connections
from p2p_sequence.web.files import File, load_files
from p2p_sequence.web.guards import HEADERS, Rejected, check_host_and_origin, read_body
from p2p_sequence.web.stream import ModelStream

_ACTION = {"name": str, "subject": str, "value": str, "confirmed": bool}


class Routes:
    def __init__(self, evening: Evening, access: Access, connections: Connections) -> None:
        self._evening = evening
        self._access = access
        self._connections = connections
        self._files = load_files()
        self.streams: set[ModelStream] = set()

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            return await self._route(request)
        except Rejected as rejected:
            response = _answer({"refusal": rejected.text}, rejected.status)
        except OSError:
            # The browser has gone, so nobody reads this.
            response = _answer({}, HTTPStatus.BAD_REQUEST)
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
            case "GET" | "HEAD", path if path in self._files:
                return _send_file(request, self._files[path])
            case "POST", "/api/code":
                return await self._exchange_code(request, address)
            case "GET", "/api/models":
                return await self._stream(request, self._viewer(request))
            case "GET", "/api/history":
                return _answer(self._evening.history(self._viewer(request)))
            case "POST", "/api/act":
                return await self._act(request, self._viewer(request))
        raise Rejected(HTTPStatus.NOT_FOUND, "unknown")

    def _viewer(self, request: web.BaseRequest) -> Viewer:
        if viewer := self._access.viewer(request.headers.get("Authorization", "")):
            return viewer
        raise Rejected(HTTPStatus.UNAUTHORIZED, "pass")

    async def _exchange_code(self, request: web.BaseRequest, address: str) -> web.Response:
        body = await read_body(request, {"code": str})
        try:
            return _answer({"token": self._access.token_for(body["code"], address)})
        except WrongCode:
            raise Rejected(HTTPStatus.FORBIDDEN, "code") from None
        except TooManyGuesses:
            raise Rejected(HTTPStatus.TOO_MANY_REQUESTS, "guesses") from None

    async def _act(self, request: web.BaseRequest, viewer: Viewer) -> web.Response:
        action = await read_body(request, _ACTION)
        try:
            self._evening.act(viewer, **action)
        except Refused as refused:
            return _answer({"refusal": str(refused)}, HTTPStatus.CONFLICT)
        return _answer({})

    async def _stream(self, request: web.BaseRequest, viewer: Viewer) -> web.StreamResponse:
        response = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"})
        response.force_close()
        await response.prepare(request)
        if (transport := request.transport) is None:
            return response
        self._connections.count_as_stream(transport.get_extra_info("peername")[:2])
        stream = ModelStream(self._evening, viewer)
        self.streams.add(stream)
        try:
            async with aclosing(stream.events()) as events:
                async for event in events:
                    async with asyncio.timeout(limits.WRITE_SECONDS):
                        await response.write(event)
        except OSError:
            # It has gone, or has stopped reading. Closing politely would wait for it.
            transport.abort()
        finally:
            self.streams.discard(stream)
        return response


def _answer(content: object, status: HTTPStatus = HTTPStatus.OK) -> web.Response:
    return web.json_response(content, status=status, headers=HEADERS, dumps=to_json)


def _send_file(request: web.BaseRequest, file: File) -> web.Response:
    headers = {**HEADERS, "Cache-Control": "no-cache", "ETag": file.etag, "Vary": "Accept-Encoding"}
    if request.headers.get("If-None-Match") == file.etag:
        return web.Response(status=HTTPStatus.NOT_MODIFIED, headers=headers)
    body = file.plain
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = file.compressed, "gzip"
    return web.Response(body=body, content_type=file.content_type, charset="utf-8", headers=headers)
