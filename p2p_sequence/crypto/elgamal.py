"""ElGamal: a point M under the key Y is the pair (rG, M + rY)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from p2p_sequence.crypto.group import G, Point, decode_points, encode_points, times, total


class Ciphertext(NamedTuple):
    a: Point
    b: Point


def plain(message: Point, key: Point) -> Ciphertext:
    """The encryption with r = 1, which anyone can make and read."""
    return Ciphertext(G, total((message, key)))


def reencrypt(ciphertext: Ciphertext, key: Point, mask: int) -> Ciphertext:
    return Ciphertext(total((ciphertext.a, times(mask))), total((ciphertext.b, times(mask, key))))


def flatten(ciphertexts: Iterable[Ciphertext]) -> list[Point]:
    return [point for ciphertext in ciphertexts for point in ciphertext]


def pair_up(points: Sequence[Point]) -> tuple[Ciphertext, ...]:
    return tuple(map(Ciphertext, points[::2], points[1::2]))


def encode_ciphertexts(ciphertexts: Iterable[Ciphertext]) -> bytes:
    return encode_points(flatten(ciphertexts))


def decode_ciphertexts(data: bytes, expected: int) -> tuple[Ciphertext, ...]:
    return pair_up(decode_points(data, 2 * expected))
