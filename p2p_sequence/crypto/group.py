"""secp256k1, through libsecp256k1.

The library raises on a zero scalar or an identity result, and a peer can cause both. Every
operation here is total instead: the identity is an ordinary value that no peer can send.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NewType

from btclib_secp256k1 import CData, ecdh, ffi, keys, lib
from btclib_secp256k1.context import ctx

from p2p_sequence.crypto.hashing import Stream, digest

Point = NewType("Point", bytes)
"""Uncompressed, so that using one costs no square root."""

ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
POINT_SIZE = 33
SCALAR_SIZE = 32
IDENTITY = Point(b"")
G = Point(keys.pubkey_from_prvkey(1, False))

_UNCOMPRESSED_SIZE = 65
_SIGNATURE_TYPE = ffi.typeof("secp256k1_ecdsa_recoverable_signature *")
_POINT_TYPE = ffi.typeof("secp256k1_pubkey *")
_BYTES_TYPE = ffi.typeof("unsigned char[65]")
_SIZE_TYPE = ffi.typeof("size_t *")


class BadEncoding(ValueError):
    """Bytes that are not the one encoding of the points or scalars expected."""


def times(scalar: int, point: Point = G) -> Point:
    """A multiple, in the library's constant time, so the scalar may be secret."""
    scalar %= ORDER
    if not scalar or point == IDENTITY:
        return IDENTITY
    if point == G:
        return Point(keys.pubkey_from_prvkey(scalar, False))
    return Point(ecdh.shared_point(point, scalar, False))


def total(points: Iterable[Point]) -> Point:
    return _sum([_load(point) for point in points if point != IDENTITY])


def minus(point: Point, other: Point) -> Point:
    if other == IDENTITY:
        return point
    return total((point, Point(keys.pubkey_negate(other, False))))


def combine(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    """A sum of multiples, in variable time, so the scalars must be public.

    Checking proofs is nearly all of a peer's work, and it all happens here. So this calls
    libsecp256k1 itself: the binding's wrappers would encode and parse each term twice more.
    """
    multiples, of_g = [], 0
    for scalar, point in zip(scalars, points, strict=True):
        if point == G:
            of_g += scalar
        elif point and (scalar := scalar % ORDER):
            multiples.append((scalar, point))
    terms = []
    if of_g := of_g % ORDER:
        if multiples and (both := _plus_multiple_of_g(*multiples[-1], of_g)):
            terms.append(both)
            multiples.pop()
        else:
            terms.append(term := ffi.new(_POINT_TYPE))
            _must(lib.secp256k1_ec_pubkey_create(ctx, term, of_g.to_bytes(SCALAR_SIZE)))
    new, parse, multiply = ffi.new, lib.secp256k1_ec_pubkey_parse, lib.secp256k1_ec_pubkey_tweak_mul
    for scalar, point in multiples:
        terms.append(term := new(_POINT_TYPE))
        parsed = parse(ctx, term, point, _UNCOMPRESSED_SIZE)
        _must(parsed and (scalar == 1 or multiply(ctx, term, scalar.to_bytes(SCALAR_SIZE))))
    return _sum(terms)


def _plus_multiple_of_g(scalar: int, point: Point, of_g: int) -> CData | None:
    """scalar * point + of_g * G in one pass, which saves a fifth. None if it cannot be had so.

    The library offers that pass only as ECDSA key recovery, which gives (s * R - m * G) / r for the
    point R whose x is r. It refuses an x that is not a scalar, and the identity as a result.
    """
    x = point[1:POINT_SIZE]
    r, signature, result = int.from_bytes(x), ffi.new(_SIGNATURE_TYPE), ffi.new(_POINT_TYPE)
    s, m = (scalar * r % ORDER).to_bytes(SCALAR_SIZE), (-of_g * r % ORDER).to_bytes(SCALAR_SIZE)
    parse = lib.secp256k1_ecdsa_recoverable_signature_parse_compact
    parsed = parse(ctx, signature, x + s, point[-1] & 1)
    return result if parsed and lib.secp256k1_ecdsa_recover(ctx, result, signature, m) else None


def _load(data: Point) -> CData:
    point = ffi.new(_POINT_TYPE)
    _must(lib.secp256k1_ec_pubkey_parse(ctx, point, data, _UNCOMPRESSED_SIZE))
    return point


def _store(point: CData) -> Point:
    data, size = ffi.new(_BYTES_TYPE), ffi.new(_SIZE_TYPE, _UNCOMPRESSED_SIZE)
    _must(lib.secp256k1_ec_pubkey_serialize(ctx, data, size, point, keys.UNCOMPRESSED))
    return Point(ffi.buffer(data)[:])


def _sum(terms: list[CData]) -> Point:
    if len(terms) < 2:
        return _store(terms[0]) if terms else IDENTITY
    point = ffi.new(_POINT_TYPE)
    is_point = lib.secp256k1_ec_pubkey_combine(ctx, point, terms, len(terms))
    return _store(point) if is_point else IDENTITY


def _must(succeeded: int) -> None:
    if not succeeded:
        raise RuntimeError("libsecp256k1 refused a valid point and scalar")


def random_scalar(stream: Stream) -> int:
    """Never zero."""
    return 1 + stream.below(ORDER - 1)


def hash_to_point(label: str, index: int) -> Point:
    """A point whose logarithm nobody knows. The inputs are public, so trying again is safe."""
    candidates = (b"\x02" + digest(label, index, attempt) for attempt in count())
    return decode_points(next(filter(keys.pubkey_verify, candidates)), 1)[0]


def encode_points(points: Iterable[Point]) -> bytes:
    """The identity comes out as zeros, which can be hashed but which nobody accepts."""
    zeros, prefix = bytes(POINT_SIZE), (b"\x02", b"\x03")
    return b"".join([prefix[p[-1] & 1] + p[1:POINT_SIZE] if p else zeros for p in points])


def decode_points(data: bytes, expected: int) -> list[Point]:
    """A deal decodes thousands, so they share one set of buffers."""
    point, whole = ffi.new(_POINT_TYPE), ffi.new(_BYTES_TYPE)
    size, stored = ffi.new(_SIZE_TYPE, _UNCOMPRESSED_SIZE), ffi.buffer(whole)
    parse, serialize = lib.secp256k1_ec_pubkey_parse, lib.secp256k1_ec_pubkey_serialize
    points = []
    for chunk in _split(data, expected, POINT_SIZE, "points"):
        if not parse(ctx, point, chunk, POINT_SIZE):
            raise BadEncoding("a point that is not on the curve")
        serialize(ctx, whole, size, point, keys.UNCOMPRESSED)
        points.append(stored[:])
    return points


def encode_scalars(scalars: Iterable[int]) -> bytes:
    return b"".join((scalar % ORDER).to_bytes(SCALAR_SIZE) for scalar in scalars)


def decode_scalars(data: bytes, expected: int) -> list[int]:
    scalars = [int.from_bytes(chunk) for chunk in _split(data, expected, SCALAR_SIZE, "scalars")]
    if any(scalar >= ORDER for scalar in scalars):
        raise BadEncoding("a scalar that is not below the group's order")
    return scalars


def _split(data: bytes, expected: int, size: int, what: str) -> Sequence[bytes]:
    if len(data) != expected * size:
        raise BadEncoding(f"the wrong number of {what}")
    return [data[start : start + size] for start in range(0, len(data), size)]
