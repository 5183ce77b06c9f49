"""The listening port, and the bounded crowd of connections that have not yet said who they are."""

import asyncio
import errno
import socket
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from p2p_sequence import sockets
from p2p_sequence.network import handshake, sealed
from p2p_sequence.network.causes import BadBind, PortInUse
from p2p_sequence.network.credentials import Credentials, key_in
from p2p_sequence.network.link import BROKEN, Link, frame
from p2p_sequence.wire.fields import LINK_VERSION
from p2p_sequence.wire.link import Going, Offer

PENDING = 64
_LONGEST_REQUEST = 16 * 1024


class Signpost(NamedTuple):
    """For a browser that has been given the table's address."""

    text: str
    link: str = ""
    """Where to send it, if there are pages."""

    def as_http(self) -> bytes:
        status = (
            f"307 Temporary Redirect\r\nLocation: {self.link}" if self.link else "404 Not Found"
        )
        headers = "Content-Type: text/plain; charset=utf-8\r\nConnection: close"
        return f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n{self.text}\n".encode()


class Answerer(Protocol):
    """Whoever the callers are for."""

    def describe(self) -> Sequence[Offer | Going]:
        """The answer to a knock."""

    async def welcome(self, link: Link) -> bool:
        """Hear what the link is for. True if it is now the answerer's to close."""

    def outdated(self, key: bytes) -> None:
        """A caller that gives this key speaks an older version, and has been turned away."""


@dataclass(eq=False)
class _Caller:
    host: str
    spoke: bool = False


class Listener:
    def __init__(self, credentials: Credentials, bind: str | None, ports: Sequence[int]) -> None:
        """Listens on the first of `ports` that is free. Callers queue until `open_to`."""
        self._credentials = credentials
        self._socket = _listen(bind, ports)
        self.port: int = self._socket.getsockname()[1]
        self.signpost: Callable[[str], Signpost] | None = None
        """Given the address at which a browser has reached me."""
        self._answerer: Answerer | None = None
        self._accepting: asyncio.Task[None] | None = None
        self._pending: dict[asyncio.Task[None], _Caller] = {}
        self._outdated: deque[tuple[str, bytes]] = deque(maxlen=PENDING)

    def open_to(self, answerer: Answerer) -> None:
        self._answerer = answerer
        self._accepting = self._accepting or asyncio.create_task(self._accept())

    def take(self, sock: socket.socket, host: str, berth: sealed.Berth | None = None) -> None:
        """Answer a call from `host`, whichever port it came to, or one to my `berth` at a relay."""
        if len(self._pending) >= PENDING:
            self._evict()
        caller = _Caller(sockets.plain_host(host))
        task = asyncio.create_task(self._serve(sock, caller, berth))
        self._pending[task] = caller
        task.add_done_callback(lambda done: self._pending.pop(done, None))

    async def close(self) -> None:
        tasks = [*self._pending, *filter(None, [self._accepting])]
        # A caller who arrives in this very instant must not be handed to a cancelled task.
        with suppress(NotImplementedError, ValueError):
            asyncio.get_running_loop().remove_reader(self._socket.fileno())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self.release_port()

    def release_port(self) -> None:
        self._socket.close()

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                sock, address = await loop.sock_accept(self._socket)
            except OSError:
                await asyncio.sleep(0.1)
                continue
            self.take(sock, address[0])
            # With a queue of callers, accepting never waits; each must get its turn to speak.
            await asyncio.sleep(0)

    def _evict(self) -> None:
        """The oldest of the largest crowd goes; each address has a silent one and a spoken one.

        A real player is silent for an instant and then has spoken, so neither may always go first.
        """
        crowds = {task: (caller.host, caller.spoke) for task, caller in self._pending.items()}
        sizes = Counter(crowds.values())
        task = max(crowds, key=lambda each: sizes[crowds[each]])
        del self._pending[task]
        task.cancel()

    async def _serve(
        self, sock: socket.socket, caller: _Caller, berth: sealed.Berth | None
    ) -> None:
        link, kept = None, False
        try:
            with suppress(*BROKEN):
                async with asyncio.timeout(handshake.HANDSHAKE_TIME):
                    if berth:
                        link = await sealed.answer(sock, berth, self._credentials)
                    else:
                        link = await self._greet(sock, caller)
                    kept = bool(link and self._answerer and await self._answerer.welcome(link))
                    if link and not kept:
                        await link.close()
        finally:
            if link is None:
                sock.close()
            elif not kept:
                link.abort()

    async def _greet(self, sock: socket.socket, caller: _Caller) -> Link | None:
        send = asyncio.get_running_loop().sock_sendall
        mine = handshake.preface(self._credentials.certificate)
        handshake.prepare(sock)
        try:
            theirs = await handshake.read_preface(sock)
        except handshake.OtherVersion:
            await send(sock, mine)
            return None
        except handshake.FromABrowser:
            await self._show_the_way(sock)
            return None
        caller.spoke = True
        if not theirs and self._answerer:
            await send(sock, mine + b"".join(map(frame, self._answerer.describe())))
            return None
        # An older program calls again if it is hung up on, and tells its user to upgrade only if a
        # preface then has a higher number.
        if (caller.host, theirs) in self._outdated:
            self._outdated.remove((caller.host, theirs))
            await send(sock, handshake.preface(self._credentials.certificate, LINK_VERSION))
            return None
        await send(sock, mine)
        if await handshake.is_outdated(sock) and self._answerer:
            self._outdated.append((caller.host, theirs))
            self._answerer.outdated(key_in(theirs))
            return None
        return await handshake.secure(sock, self._credentials, theirs, dialled=False)

    async def _show_the_way(self, sock: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        if self.signpost:
            signpost = self.signpost(sockets.plain_host(sock.getsockname()[0]))
            await loop.sock_sendall(sock, signpost.as_http())
            sock.shutdown(socket.SHUT_WR)
            # Closing with the request unread would reset the connection, and lose the answer.
            await loop.sock_recv(sock, _LONGEST_REQUEST)


def _listen(bind: str | None, ports: Sequence[int]) -> socket.socket:
    for port in ports:
        try:
            return sockets.listen(bind, port)
        except (OSError, UnicodeError, TypeError) as error:
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                raise BadBind from error
    raise PortInUse(ports[0])
