"""Schnorr proofs that one knows secrets which satisfy linear equations between points."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.crypto.elgamal import Ciphertext
from p2p_sequence.crypto.group import (
    IDENTITY,
    ORDER,
    G,
    Point,
    combine,
    decode_scalars,
    encode_points,
    encode_scalars,
    minus,
    random_scalar,
    times,
    total,
)
from p2p_sequence.crypto.hashing import Stream, digest


class Claim(NamedTuple):
    """Each equation is an image, then one base for each secret: image = sum of secret * base."""

    label: str
    equations: tuple[tuple[Point, ...], ...]
    also_binds: tuple[Point, ...] = ()

    @property
    def points(self) -> list[Point]:
        """The whole statement, as it is hashed."""
        return [*(point for equation in self.equations for point in equation), *self.also_binds]


def owns_key(key: Point) -> Claim:
    """Secret: x, where key = xG."""
    return Claim("key proof", ((key, G),))


def same_card(key: Point, held: Ciphertext, joint: Point, recast: Ciphertext) -> Claim:
    """Secrets: x and r. What `held` hides under key = xG, `recast` hides under `joint` with r."""
    equations = (
        (key, G, IDENTITY),
        (recast.a, IDENTITY, G),
        (minus(held.b, recast.b), held.a, minus(IDENTITY, joint)),
    )
    return Claim("recast proof", equations, (held.b, recast.b))


def prove(claim: Claim, context: bytes, secrets: Sequence[int], entropy: Stream) -> bytes:
    nonces = [random_scalar(entropy) for _ in secrets]
    commitments = [total(map(times, nonces, bases)) for _, *bases in claim.equations]
    challenge = _challenge(claim, context, commitments)
    responses = (nonce + challenge * x for nonce, x in zip(nonces, secrets, strict=True))
    return encode_scalars((challenge, *responses))


def verify(claim: Claim, context: bytes, proof: bytes) -> bool:
    """Raises `BadEncoding` if the proof is not a list of scalars of the right length."""
    challenge, *responses = decode_scalars(proof, len(claim.equations[0]))
    commitments = [combine((-challenge, *responses), equation) for equation in claim.equations]
    return challenge == _challenge(claim, context, commitments)


def _challenge(claim: Claim, context: bytes, commitments: Sequence[Point]) -> int:
    hashed = digest(claim.label, context, encode_points(claim.points), encode_points(commitments))
    return int.from_bytes(hashed) % ORDER
