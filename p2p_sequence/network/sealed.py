"""The handshake through a relay: as on a LAN, but with each preface sealed by the invitation.

TLS trusts only the certificate in the other's preface. So a link that begins this way is with
somebody who holds the invitation, and anybody else is told nothing and uses up no guess at a code.
"""

import asyncio
import secrets
import socket
from functools import lru_cache
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.network import handshake
from p2p_sequence.network.credentials import Credentials, key_in
from p2p_sequence.network.invitation import Invitation
from p2p_sequence.network.link import Link
from p2p_sequence.wire.codec import Malformed

SEALED_SIZE = 512
"""Of every preface, so that there is no length for a stranger to choose."""

_NONCE_SIZE, _TAG_SIZE = 12, 16


class NotInvited(Malformed):
    """What came was not sealed with this invitation, for this call."""


class Berth(NamedTuple):
    """Where one computer waits at the relay."""

    invitation: Invitation
    key: bytes | None
    """None for the door, which belongs to whichever computer lets people in."""

    @property
    def token(self) -> bytes:
        return digest("relay token", _stretched(self.invitation.secret), self.key or b"")


@lru_cache(maxsize=8)
def _stretched(secret: bytes) -> bytes:
    """The relay sees tokens, and could try secrets at its leisure. This makes each try dear."""
    return Scrypt(b"p2p-sequence invitation", 32, n=2**14, r=8, p=1).derive(secret)


async def knock(sock: socket.socket, berth: Berth) -> bytes:
    """The key of whoever waits there."""
    return key_in(await _greet(sock, berth, b""))


async def call(sock: socket.socket, berth: Berth, mine: Credentials, key: bytes) -> Link:
    theirs = await _greet(sock, berth, mine.certificate)
    if key_in(theirs) != key:
        raise handshake.OtherKey("another player waits there")
    return await handshake.secure(sock, mine, theirs, dialled=True, relayed=True)


async def answer(sock: socket.socket, berth: Berth, mine: Credentials) -> Link | None:
    """None for a knock, or for another version."""
    first = await handshake.read_exactly(sock, SEALED_SIZE)
    theirs = _open(first, berth, berth.token)
    await asyncio.get_running_loop().sock_sendall(sock, _seal(mine.certificate, berth, first))
    if not (certificate := handshake.certificate_in(theirs)):
        return None
    return await handshake.secure(sock, mine, certificate, dialled=False, relayed=True)


async def _greet(sock: socket.socket, berth: Berth, certificate: bytes) -> bytes:
    first = _seal(certificate, berth, berth.token)
    await asyncio.get_running_loop().sock_sendall(sock, first)
    second = await handshake.read_exactly(sock, SEALED_SIZE)
    return handshake.certificate_in(_open(second, berth, first))


def _cipher(berth: Berth) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(digest("relay seal", _stretched(berth.invitation.secret)))


def _seal(certificate: bytes, berth: Berth, follows: bytes) -> bytes:
    """It opens only after what it `follows`, so it cannot be misdirected or reflected."""
    nonce = secrets.token_bytes(_NONCE_SIZE)
    padded = handshake.preface(certificate).ljust(SEALED_SIZE - _NONCE_SIZE - _TAG_SIZE, b"\0")
    return nonce + _cipher(berth).encrypt(nonce, padded, follows)


def _open(sealed: bytes, berth: Berth, follows: bytes) -> bytes:
    try:
        return _cipher(berth).decrypt(sealed[:_NONCE_SIZE], sealed[_NONCE_SIZE:], follows)
    except InvalidTag:
        raise NotInvited("it does not hold the invitation") from None
