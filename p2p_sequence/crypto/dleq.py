"""Chaum-Pedersen proofs as in BIP-374, and one such proof stretched over a list."""

from collections.abc import Sequence
from hashlib import sha256

from p2p_sequence.crypto.group import (
    IDENTITY,
    ORDER,
    G,
    Point,
    combine,
    encode_points,
    encode_scalars,
    times,
)
from p2p_sequence.crypto.hashing import Stream, digest

PROOF_SIZE = 64

_PREFIXES = {
    tag: 2 * sha256(f"BIP0374/{tag}".encode()).digest() for tag in ("aux", "nonce", "challenge")
}


def prove(secret: int, base: Point, aux: bytes, message: bytes, generator: Point = G) -> bytes:
    """Show that secret * generator and secret * base have one logarithm."""
    key, image = times(secret, generator), times(secret, base)
    return _prove(secret, (key, base, image, generator), aux, message)


def _prove(secret: int, statement: Sequence[Point], aux: bytes, message: bytes) -> bytes:
    key, base, image, generator = statement
    if not 0 < secret < ORDER or base == IDENTITY:
        raise ValueError("BIP-374 has no proof for this secret and base")
    masked = (secret ^ int.from_bytes(_tagged("aux", aux))).to_bytes(32)
    nonce = int.from_bytes(_tagged("nonce", masked + encode_points((key, image)) + message))
    commitments = times(nonce, generator), times(nonce, base)
    challenge = _challenge((*statement, *commitments), message)
    return challenge + encode_scalars([nonce + int.from_bytes(challenge) * secret])


def verify(
    key: Point, base: Point, image: Point, proof: bytes, message: bytes, generator: Point = G
) -> bool:
    challenge, response = int.from_bytes(proof[:32]), int.from_bytes(proof[32:])
    if len(proof) != PROOF_SIZE or response >= ORDER:
        return False
    first = combine((response, -challenge), (generator, key))
    second = combine((response, -challenge), (base, image))
    points = (key, base, image, generator, first, second)
    return IDENTITY not in points and proof[:32] == _challenge(points, message)


def multiply_all(
    label: str, context: bytes, secret: int, bases: Sequence[Point], entropy: Stream
) -> tuple[list[Point], bytes]:
    """Every base times the secret, and one proof that all used the logarithm of secret * G."""
    key, images = times(secret), [times(secret, base) for base in bases]
    message, weights = _weigh(label, context, key, bases, images)
    base = bases[0] if len(bases) == 1 else combine(weights, bases)
    image = images[0] if len(bases) == 1 else times(secret, base)
    return images, _prove(secret, (key, base, image, G), entropy.block(), message)


def verify_all(
    label: str,
    context: bytes,
    key: Point,
    bases: Sequence[Point],
    images: Sequence[Point],
    proof: bytes,
) -> bool:
    message, weights = _weigh(label, context, key, bases, images)
    if len(bases) == len(images) == 1:
        return verify(key, bases[0], images[0], proof, message)
    return verify(key, combine(weights, bases), combine(weights, images), proof, message)


def _weigh(
    label: str, context: bytes, key: Point, bases: Sequence[Point], images: Sequence[Point]
) -> tuple[bytes, list[int]]:
    """Weights that depend on every image, so that errors in two images cannot cancel."""
    message = digest(
        label, context, encode_points([key]), encode_points(bases), encode_points(images)
    )
    if len(bases) == 1:
        return message, [1]
    stream = Stream(message)
    return message, [1, *(stream.below(ORDER) for _ in bases[1:])]


def _challenge(points: Sequence[Point], message: bytes) -> bytes:
    return _tagged("challenge", encode_points(points) + message)


def _tagged(tag: str, data: bytes) -> bytes:
    return sha256(_PREFIXES[tag] + data).digest()
