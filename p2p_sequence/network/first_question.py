"""The first question of a search: a one-shot mDNS query, as in sections 5.1 and 6.7 of RFC 6762.

zeroconf waits up to 120 ms before it asks, and asks from the port that every program here shares,
so a direct answer may reach another process. A question from a port of my own is answered at once,
and to me. It can also be on its way while zeroconf is still being imported.
"""

import asyncio
import secrets
import socket
import struct
from collections.abc import Callable, Iterable
from contextlib import suppress

from p2p_sequence.network.addresses import MDNS_GROUP, MDNS_PORT
from p2p_sequence.wire.txt import SERVICE

ANSWER_TIME = 1.0
MOST_ANSWERS = 128
"""On one interface."""

_LARGEST_PACKET = 9000
_PTR, _INTERNET = 12, 1
_QUESTION = b"".join(
    (
        struct.pack("!5H", 0, 1, 0, 0, 0),
        *(len(label).to_bytes() + label for label in SERVICE.encode().split(b".")),
        struct.pack("!2H", _PTR, _INTERNET),
    )
)


def ask(interfaces: Iterable[str], on_answer: Callable[[bytes], None]) -> list[asyncio.Task[None]]:
    """Ask now, from each of these addresses of mine. The tasks collect the answers."""

    def listen(sock: socket.socket) -> asyncio.Task[None]:
        task = asyncio.create_task(_collect(sock, on_answer))
        task.add_done_callback(lambda _: sock.close())
        return task

    return [listen(sock) for sock in map(_send_from, interfaces) if sock]


def _send_from(host: str) -> socket.socket | None:
    """None if the system refuses. zeroconf will then meet the same trouble, and report it."""
    sock = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        sock.setblocking(False)
        sock.bind((host, 0))
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(host))
        # zeroconf drops a question whose bytes it has just seen, so each has an id of its own.
        sock.sendto(secrets.token_bytes(2) + _QUESTION, (MDNS_GROUP, MDNS_PORT))
    except OSError:
        sock.close()
        return None
    return sock


async def _collect(sock: socket.socket, on_answer: Callable[[bytes], None]) -> None:
    with suppress(OSError):
        async with asyncio.timeout(ANSWER_TIME):
            for _ in range(MOST_ANSWERS):
                on_answer(await asyncio.get_running_loop().sock_recv(sock, _LARGEST_PACKET))
