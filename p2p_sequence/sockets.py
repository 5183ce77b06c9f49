"""What the table's port and the pages' port have in common: opening one, and peeking at a call."""

import asyncio
import ipaddress
import socket
from collections.abc import Callable
from contextlib import suppress

_MOST_PEEKED = 16 * 1024
_LONGEST_PAUSE = 0.05


def is_everywhere(bind: str | None) -> bool:
    return bind in (None, "", "0.0.0.0", "::")


def listen(bind: str | None, port: int) -> socket.socket:
    """With no address named, it takes calls by both IPv4 and IPv6."""
    both = is_everywhere(bind) and bind != "0.0.0.0" and socket.has_dualstack_ipv6()
    host = "" if bind is None or is_everywhere(bind) else bind
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    sock = socket.create_server((host, port), family=family, backlog=512, dualstack_ipv6=both)
    sock.setblocking(False)
    return sock


def plain_host(host: str) -> str:
    """A socket that takes both kinds of call gives an IPv4 address in the form of an IPv6 one."""
    return host.removeprefix("::ffff:") if "." in host else host


def are_neighbours(mine: str, theirs: str) -> bool:
    """False for an IPv6 caller from another network, whom no router's NAT has kept out."""
    here, there = (ipaddress.ip_address(plain_host(host)) for host in (mine, theirs))
    return there.version == 4 or here.packed[:8] == there.packed[:8]


async def peek(sock: socket.socket, is_enough: Callable[[bytes], bool] = bool) -> bytes:
    """What a caller has sent so far, left unread. It is empty if they have hung up.

    It polls, because Windows' event loop cannot wait for a socket without reading from it.
    """
    pause = 0.001
    while True:
        with suppress(BlockingIOError):
            sent = sock.recv(_MOST_PEEKED, socket.MSG_PEEK)
            if not sent or is_enough(sent):
                return sent
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
