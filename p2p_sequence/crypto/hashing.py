"""The protocol's one hash, and the stream of numbers that grows from a seed."""

from collections.abc import Iterable
from hashlib import sha256
from typing import TypeVar

DOMAIN = b"p2p-sequence/1/"

_T = TypeVar("_T")


def digest(label: str, *parts: bytes | int) -> bytes:
    """SHA-256 of the label and the parts, each behind its length so that none can run together."""
    return sha256(_framed(DOMAIN + label.encode(), *parts)).digest()


def _framed(*parts: bytes | int) -> bytes:
    framed: list[bytes] = []
    for part in parts:
        data = part.to_bytes(4) if isinstance(part, int) else part
        framed += len(data).to_bytes(4), data
    return b"".join(framed)


class Stream:
    """As public or as secret as its seed."""

    def __init__(self, seed: bytes) -> None:
        # All of digest("stream", seed, counter) but the counter's own four bytes.
        self._start = _framed(DOMAIN + b"stream", seed, 0)[:-4]
        self._used = 0

    def block(self) -> bytes:
        self._used += 1
        return sha256(self._start + (self._used - 1).to_bytes(4)).digest()

    def below(self, bound: int) -> int:
        # Every bound in use is tiny or within 2**129 of 2**256, so the bias is negligible.
        return int.from_bytes(self.block()) % bound

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order
