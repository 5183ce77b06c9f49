"""From a bare socket to a link: swap certificates in the clear, then TLS on those two alone."""

import asyncio
import socket
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from p2p_sequence.network.addresses import Address
from p2p_sequence.network.credentials import ALPN, Credentials, key_in
from p2p_sequence.network.link import BROKEN, Link, frame_size
from p2p_sequence.sockets import peek
from p2p_sequence.wire.codec import Malformed, decode
from p2p_sequence.wire.fields import PREFACE_NUMBER
from p2p_sequence.wire.link import Going, Offer

MAGIC = b"p2p-seq\n"
CERTIFICATE_SIZE = 1024
HANDSHAKE_TIME = 10.0
CONNECT_TIME = 4.0

_HEAD_SIZE = len(MAGIC) + 4
_TLS_HANDSHAKE = b"\x16"
_HELLO_HEAD = 9
"""The bytes before a hello's body. The last three give its length."""


class OtherVersion(Malformed):
    def __init__(self, *, newer: bool) -> None:
        super().__init__("it speaks another version of the protocol")
        self.newer = newer


class FromABrowser(Malformed):
    pass


class OtherKey(Malformed):
    """Someone answered, but not the one that I was looking for."""


class NobodyWaiting(OSError):
    """The relay took my call, and found no listener for it."""


ABSENT = (OtherKey, ConnectionRefusedError, NobodyWaiting)
"""Errors which show that the network works, and that the program sought is not there."""


class Greeted(NamedTuple):
    sock: socket.socket
    certificate: bytes
    address: Address


class Answer(NamedTuple):
    """A lobby answers a knock with `offer`, a game with `going`, and with both to be watched."""

    offer: Offer | None
    going: Going | None
    key: bytes
    """The one that the sender claims."""
    address: Address
    """The one that worked."""


def preface(certificate: bytes, number: int = PREFACE_NUMBER) -> bytes:
    """With no certificate, it is a knock: it asks what table this is."""
    return MAGIC + number.to_bytes(2) + len(certificate).to_bytes(2) + certificate


async def read_preface(sock: socket.socket) -> bytes:
    head = await read_exactly(sock, _HEAD_SIZE)
    if head.startswith(b"GET /"):
        raise FromABrowser("it is a browser")
    return certificate_in(head + await read_exactly(sock, _certificate_size(head)))


def certificate_in(whole_preface: bytes) -> bytes:
    head, rest = whole_preface[:_HEAD_SIZE], whole_preface[_HEAD_SIZE:]
    size, version = _certificate_size(head), int.from_bytes(head[-4:-2])
    if version != PREFACE_NUMBER:
        raise OtherVersion(newer=version > PREFACE_NUMBER)
    return rest[:size]


def _certificate_size(head: bytes) -> int:
    if not head.startswith(MAGIC) or (size := int.from_bytes(head[-2:])) > CERTIFICATE_SIZE:
        raise Malformed("it is not a p2p-sequence peer")
    return size


async def secure(
    sock: socket.socket, mine: Credentials, theirs: bytes, *, dialled: bool, relayed: bool = False
) -> Link:
    loop, key = asyncio.get_running_loop(), key_in(theirs)
    context = mine.context(theirs, server=not dialled)
    reader = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(reader)
    if dialled:
        connecting = loop.create_connection(
            lambda: protocol, sock=sock, ssl=context, server_hostname=""
        )
    else:
        connecting = loop.connect_accepted_socket(lambda: protocol, sock, ssl=context)
    transport, _ = await connecting
    tls = transport.get_extra_info("ssl_object")
    writer = asyncio.StreamWriter(transport, protocol, reader, loop)
    link = Link(reader, writer, key, dialled, relayed)
    # Trusting a certificate also trusts those that it has signed, and they hold other keys.
    if tls.getpeercert(True) != theirs:
        link.abort()
        raise OtherKey("it used a certificate other than the one that it showed")
    if tls.selected_alpn_protocol() != ALPN:
        link.abort()
        raise OtherVersion(newer=False)
    return link


async def is_outdated(sock: socket.socket) -> bool:
    """Whether a caller's TLS hello lacks our ALPN. It is only peeked at, since TLS must read it."""

    def may_be_outdated(hello: bytes) -> bool:
        return hello.startswith(_TLS_HANDSHAKE) and ALPN.encode() not in hello

    def is_enough(hello: bytes) -> bool:
        whole = _HELLO_HEAD + int.from_bytes(hello[_HELLO_HEAD - 3 : _HELLO_HEAD])
        return not may_be_outdated(hello) or len(hello) >= whole

    return may_be_outdated(await peek(sock, is_enough))


async def dial(addresses: Iterable[Address], mine: Credentials, key: bytes | None) -> Link:
    """Anyone can show a certificate, so an address that cannot prove it gives way to the rest."""
    untried = list(addresses)
    greeted = await _first(untried, mine.certificate, key)
    while True:
        try:
            return await _secure_call(greeted, mine)
        except BROKEN as unproved:
            untried.remove(greeted.address)
            try:
                greeted = await _first(untried, mine.certificate, key)
            except BROKEN:
                raise unproved from None


async def _secure_call(greeted: Greeted, mine: Credentials) -> Link:
    sock, certificate, _ = greeted
    try:
        async with asyncio.timeout(HANDSHAKE_TIME):
            return await secure(sock, mine, certificate, dialled=True)
    except BaseException:
        sock.close()
        raise


async def ask(addresses: Iterable[Address], key: bytes | None = None) -> Answer:
    """Knock, and read what the table says of itself."""
    sock, certificate, address = await _first(addresses, b"", key)
    kinds: tuple[type[Offer | Going], ...] = (Offer, Going)
    with sock:
        first = decode(await _read_frame(sock), *kinds)
        if isinstance(first, Offer):
            return Answer(first, None, key_in(certificate), address)
        offer = None
        with suppress(*BROKEN):
            offer = decode(await _read_frame(sock), Offer)
        return Answer(offer, first, key_in(certificate), address)


async def _read_frame(sock: socket.socket) -> bytes:
    async with asyncio.timeout(CONNECT_TIME):
        return await read_exactly(sock, frame_size(await read_exactly(sock, 4)))


async def _first(addresses: Iterable[Address], certificate: bytes, key: bytes | None) -> Greeted:
    """Try all at once, since Docker and VPN addresses are announced beside the real one."""
    tasks = [asyncio.create_task(_greet(address, certificate, key)) for address in addresses]
    errors: list[Exception] = []
    winner = None
    try:
        for attempt in asyncio.as_completed(tasks):
            try:
                winner = await attempt
            except BROKEN as error:
                errors.append(error)
            else:
                return winner
        # An answer of the wrong kind says more than silence at some other address. A program is
        # absent only if it is absent at all of them.
        errors.sort(key=lambda error: (isinstance(error, ABSENT), not isinstance(error, Malformed)))
        raise errors[0] if errors else ConnectionError("no address is known")
    finally:
        for task in tasks:
            lost = not task.cancel() and not task.cancelled() and not task.exception()
            if lost and task.result() is not winner:
                task.result().sock.close()


async def _greet(address: Address, certificate: bytes, key: bytes | None) -> Greeted:
    loop = asyncio.get_running_loop()
    sock = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET)
    try:
        prepare(sock)
        async with asyncio.timeout(CONNECT_TIME):
            await loop.sock_connect(sock, address)
        async with asyncio.timeout(HANDSHAKE_TIME):
            await loop.sock_sendall(sock, preface(certificate))
            theirs = await read_preface(sock)
        if key not in (None, key_in(theirs)):
            raise OtherKey("another player is at that address")
        return Greeted(sock, theirs, address)
    except BaseException:
        sock.close()
        raise


def prepare(sock: socket.socket) -> None:
    sock.setblocking(False)
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


async def read_exactly(sock: socket.socket, size: int) -> bytes:
    """Exactly this much, leaving whatever follows on the socket for TLS."""
    data = b""
    while len(data) < size:
        chunk = await asyncio.get_running_loop().sock_recv(sock, size - len(data))
        if not chunk:
            raise EOFError("the other side hung up")
        data += chunk
    return data
