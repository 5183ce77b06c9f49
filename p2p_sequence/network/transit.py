"""A client of magic-wormhole's transit relay, which joins two callers who give one token."""

import asyncio
import socket
from typing import Literal, TypeAlias

from p2p_sequence.network.addresses import Address
from p2p_sequence.network.handshake import CONNECT_TIME, prepare, read_exactly
from p2p_sequence.sockets import is_everywhere

Side: TypeAlias = Literal["caller", "listener"]

_SIDES = {"caller": "c" * 16, "listener": "1" * 16}
"""The relay pairs only different sides, so two callers never meet."""
_PAIRED = b"ok\n"
_NEXT_ADDRESS = 0.25
"""Seconds that one of the relay's addresses has to itself, as RFC 8305 advises."""


class RelayDown(OSError):
    """It cannot be reached, or is no relay."""

    def __init__(self, relay: Address) -> None:
        super().__init__("the relay cannot be reached")
        self.relay = relay


async def connect(relay: Address, bind: str | None) -> socket.socket:
    from aiohappyeyeballs import start_connection

    look_up = asyncio.get_running_loop().getaddrinfo
    try:
        async with asyncio.timeout(2 * CONNECT_TIME):
            there = await look_up(*relay, type=socket.SOCK_STREAM)
            here = None if is_everywhere(bind) else await look_up(bind, 0, type=socket.SOCK_STREAM)
            sock = await start_connection(
                there, local_addr_infos=here, happy_eyeballs_delay=_NEXT_ADDRESS
            )
    except (OSError, UnicodeError) as error:
        raise RelayDown(relay) from error
    prepare(sock)
    return sock


async def pair(sock: socket.socket, relay: Address, token: bytes, side: Side) -> None:
    """Wait for the other side, for however long. The relay hangs up if it pairs two others."""
    request = f"please relay {token.hex()} for side {_SIDES[side]}\n"
    await asyncio.get_running_loop().sock_sendall(sock, request.encode())
    if await read_exactly(sock, len(_PAIRED)) != _PAIRED:
        raise RelayDown(relay)
