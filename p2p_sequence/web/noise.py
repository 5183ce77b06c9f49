"""The responder of Noise_NN_25519_ChaChaPoly_SHA256, from revision 34 of the Noise specification.

static/js/crypto/noise.js is the initiator.

    -> e
    <- e, ee
"""

import hashlib
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

NAME = b"Noise_NN_25519_ChaChaPoly_SHA256"
"""It is exactly as long as a hash, so it is used as it is."""
TAG_BYTES = 16
LONGEST_PLAINTEXT = 65535 - TAG_BYTES


class NotGenuine(Exception):
    """The bytes are not the next message of a party that follows the protocol."""


class Cipher:
    """One direction. Messages are counted, so each opens only once and only in its turn."""

    def __init__(self, key: bytes) -> None:
        self._cipher = ChaCha20Poly1305(key)
        self._count = 0

    def seal(self, plaintext: bytes, associated: bytes = b"") -> bytes:
        sealed = self._cipher.encrypt(self._nonce(), plaintext, associated)
        self._count += 1
        return sealed

    def unseal(self, sealed: bytes) -> bytes:
        """A message that is refused is not counted, so the genuine one still opens."""
        try:
            plaintext = self._cipher.decrypt(self._nonce(), sealed, b"")
        except InvalidTag:
            raise NotGenuine from None
        self._count += 1
        return plaintext

    def _nonce(self) -> bytes:
        return bytes(4) + self._count.to_bytes(8, "little")


class Handshake(NamedTuple):
    reply: bytes
    receiving: Cipher
    sending: Cipher


def respond(prologue: bytes, greeting: bytes, payload: bytes) -> Handshake:
    """`greeting` is the first message, which must be a public key and nothing more."""
    secret = X25519PrivateKey.generate()
    public = secret.public_key().public_bytes_raw()
    try:
        shared = secret.exchange(X25519PublicKey.from_public_bytes(greeting))
    except ValueError:
        # It has the wrong length, or is a point of small order.
        raise NotGenuine from None
    transcript = NAME
    for part in (prologue, greeting, b"", public):
        transcript = hashlib.sha256(transcript + part).digest()
    chaining_key, key = _two_keys(NAME, shared)
    reply = public + Cipher(key).seal(payload, transcript)
    return Handshake(reply, *map(Cipher, _two_keys(chaining_key, b"")))


def _two_keys(chaining_key: bytes, secret: bytes) -> tuple[bytes, bytes]:
    keys = HKDF(SHA256(), 64, salt=chaining_key, info=b"").derive(secret)
    return keys[:32], keys[32:]
