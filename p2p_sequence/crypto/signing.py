"""Ed25519 identity keys, and signatures that each begin with a label."""

from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from p2p_sequence.crypto.hashing import DOMAIN

_FIELD = 2**255 - 19
_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER_Y = frozenset({0, 1, _FIELD - 1, _ORDER_8, _FIELD - _ORDER_8})

_public_key = lru_cache(maxsize=32)(Ed25519PublicKey.from_public_bytes)


class SigningKey:
    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = self._key.public_key().public_bytes_raw()

    def sign(self, label: str, payload: bytes) -> bytes:
        return self._key.sign(_labelled(label, payload))


def is_signed(public: bytes, label: str, payload: bytes, signature: bytes) -> bool:
    try:
        _public_key(public).verify(signature, _labelled(label, payload))
    except InvalidSignature:
        return False
    return True


def is_sound_key(public: bytes) -> bool:
    """Anyone can sign for a key of small order, and libraries disagree on non-canonical ones."""
    y = int.from_bytes(public, "little") % 2**255
    return y < _FIELD and y not in _SMALL_ORDER_Y


def _labelled(label: str, payload: bytes) -> bytes:
    return DOMAIN + label.encode() + b"\0" + payload
