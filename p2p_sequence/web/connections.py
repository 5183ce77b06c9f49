"""Accepts connections, and counts each from before its first byte or its TLS handshake."""

import asyncio
import errno
import os
import socket
import ssl
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from p2p_sequence import sockets
from p2p_sequence.presenter.serving import CALL_TO_THE_TABLE, CannotServe
from p2p_sequence.web import limits
from p2p_sequence.web.limits import Pool, RateByAddress

Caller = tuple[str, int]
"""The address and port at the browser's end."""

_TLS_HANDSHAKE = b"\x16"


def listen(bind: str | None, ports: Sequence[int]) -> socket.socket:
    """Listens on the first of `ports` that is free."""
    for port in ports:
        try:
            listener = sockets.listen(bind, port)
        except OSError as error:
            # Windows reserves ranges of ports, and answers that access to them is denied.
            if port == ports[-1] or error.errno not in (errno.EADDRINUSE, errno.EACCES):
                reason = os.strerror(error.errno) if error.errno else str(error)
                raise CannotServe(port, error.errno, reason) from error
        else:
            break
    return listener


class Connections:
    """Pages have room of their own, so that idle connections never push one out.

    So do the players' pages, since anybody who has seen the QR code can open an onlooker's.
    """

    def __init__(
        self,
        listener: socket.socket,
        tls: ssl.SSLContext | None,
        to_the_table: Callable[[socket.socket], None],
    ) -> None:
        self._to_the_table = to_the_table
        self._listener = listener
        self.tls = tls
        self._sockets: dict[Caller, socket.socket] = {}
        self._others = Pool[Caller](limits.CONNECTIONS)
        self._onlookers = Pool[Caller](limits.ONLOOKERS)
        self._players = Pool[Caller](limits.PLAYERS)
        self._pools = self._others, self._onlookers, self._players
        self.rate = RateByAddress(limits.REQUESTS)

    async def accept(self, protocol: Callable[[], asyncio.Protocol]) -> None:
        """Runs until it is cancelled."""
        loop = asyncio.get_running_loop()
        async with asyncio.TaskGroup() as handshakes:
            while True:
                try:
                    connection, (address, port, *_) = await loop.sock_accept(self._listener)
                except OSError:
                    # The caller gave up, or the process has run out of files for the moment.
                    await asyncio.sleep(0.1)
                    continue
                self._forget_the_closed()
                # A second call from one port, to another of my addresses, could not be told apart.
                is_new = (address, port) not in self._sockets
                if is_new and self._is_near(connection, address) and self.rate.spend(address):
                    self._sockets[address, port] = connection
                    self._admit(self._others, (address, port), address)
                    handshakes.create_task(self._start(protocol, connection))
                else:
                    connection.close()
                # With callers queued, accepting never waits, and the game must have its turn.
                await asyncio.sleep(0)

    def count_as_page(self, caller: Caller, player: str | None) -> None:
        """Call it again whenever the page may have gained or lost a seat."""
        pool = self._players if player else self._onlookers
        if caller in pool.members:
            return
        self._forget_the_closed()
        # One that is in no pool has been put out, and must not put out another as it goes.
        if any(caller in each.members for each in self._pools):
            self._discard(caller)
            self._admit(pool, caller, player or caller[0])

    def hang_up_on_all(self) -> None:
        for connection in self._sockets.values():
            _hang_up(connection)

    def _is_near(self, connection: socket.socket, address: str) -> bool:
        """One who has named the address to listen on has chosen who can reach it."""
        is_named = not sockets.is_everywhere(self._listener.getsockname()[0])
        return is_named or sockets.are_neighbours(connection.getsockname()[0], address)

    def _admit(self, pool: Pool[Caller], caller: Caller, whose: str) -> None:
        if displaced := pool.admit(caller, whose):
            _hang_up(self._sockets[displaced])

    def _forget_the_closed(self) -> None:
        for caller in [each for each, sock in self._sockets.items() if sock.fileno() < 0]:
            del self._sockets[caller]
            self._discard(caller)

    def _discard(self, caller: Caller) -> None:
        for pool in self._pools:
            pool.discard(caller)

    async def _start(
        self, protocol: Callable[[], asyncio.Protocol], connection: socket.socket
    ) -> None:
        """One port takes TLS, HTTP without it, and calls that were meant for the table."""
        with ExitStack() as unless_taken, suppress(OSError):
            unless_taken.callback(connection.close)
            async with asyncio.timeout(limits.OPENING_SECONDS):
                first = (await sockets.peek(connection))[:1]
            if first == CALL_TO_THE_TABLE:
                self._to_the_table(connection.dup())
            elif first:
                tls = self.tls if first == _TLS_HANDSHAKE else None
                patience = limits.OPENING_SECONDS if tls else None
                unless_taken.pop_all()
                await asyncio.get_running_loop().connect_accepted_socket(
                    protocol, connection, ssl=tls, ssl_handshake_timeout=patience
                )


def _hang_up(connection: socket.socket) -> None:
    """The socket belongs to its transport, which sees the end of the stream and closes it."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
