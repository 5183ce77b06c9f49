"""A re-encryption shuffle and its Terelius-Wikström proof.

This follows Haenni, Locher, Koenig and Dubuis, "Pseudo-Code Algorithms for Verifiable
Re-Encryption Mix-Nets" (FC 2017), written additively. A proof carries the challenge in place of
the commitments t, which the verifier recomputes. docs/protocol.md gives the equations.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from typing import NamedTuple

from p2p_sequence.crypto.elgamal import Ciphertext, encode_ciphertexts, reencrypt
from p2p_sequence.crypto.group import (
    ORDER,
    G,
    Point,
    combine,
    decode_points,
    decode_scalars,
    encode_points,
    encode_scalars,
    hash_to_point,
    minus,
    random_scalar,
    times,
    total,
)
from p2p_sequence.crypto.hashing import Stream, digest


class Statement(NamedTuple):
    key: Point
    before: Sequence[Ciphertext]
    after: Sequence[Ciphertext]


class Witness(NamedTuple):
    """Output i is input `order[i]`, re-encrypted with `masks[i]`."""

    order: Sequence[int]
    masks: Sequence[int]

    @staticmethod
    def choose(size: int, entropy: Stream) -> "Witness":
        return Witness(entropy.shuffled(range(size)), _scalars(size, entropy))


class Proof(NamedTuple):
    commitments: bytes
    chain: bytes
    scalars: bytes


@cache
def generator(index: int) -> Point:
    """Number 0 starts the chain; the rest commit to the permutation."""
    return hash_to_point("generator", index)


@cache
def _sum_of_generators(size: int) -> Point:
    return total(map(generator, range(1, size + 1)))


def shuffle(key: Point, deck: Sequence[Ciphertext], witness: Witness) -> tuple[Ciphertext, ...]:
    return tuple(reencrypt(deck[source], key, mask) for source, mask in zip(*witness, strict=True))


def prove(statement: Statement, witness: Witness, context: bytes, entropy: Stream) -> Proof:
    key, _, after = statement
    size = len(after)
    h, *hs = map(generator, range(size + 1))

    r = _scalars(size, entropy)
    row = {source: i for i, source in enumerate(witness.order)}
    commitments = encode_points(total((times(r[j]), hs[row[j]])) for j in range(size))
    seed, u = _weights(statement, commitments, context)
    permuted = [u[source] for source in witness.order]

    r_hat, w_hat, w = (_scalars(size, entropy) for _ in range(3))
    w1, w2, w3, w4 = _scalars(4, entropy)
    links, t_hat = [], []
    link, opening = h, 0
    for i in range(size):
        t_hat.append(total((times(w_hat[i]), times(w[i], link))))
        link = total((times(r_hat[i]), times(permuted[i], link)))
        opening = (r_hat[i] + permuted[i] * opening) % ORDER
        links.append(link)
    t = (
        times(w1),
        times(w2),
        total((times(w3), *map(times, w, hs))),
        total((times(-w4), *map(times, w, (card.a for card in after)))),
        total((times(-w4, key), *map(times, w, (card.b for card in after)))),
    )

    chain = encode_points(links)
    c = _challenge(seed, chain, (*t, *t_hat))
    nonces = (w1, w2, w3, w4, *w_hat, *w)
    secrets = (sum(r), opening, _dot(r, u), _dot(witness.masks, permuted), *r_hat, *permuted)
    responses = (nonce + c * secret for nonce, secret in zip(nonces, secrets, strict=True))
    return Proof(commitments, chain, encode_scalars((c, *responses)))


def verify(statement: Statement, proof: Proof, context: bytes) -> bool:
    """Raises `BadEncoding` if the proof has the wrong shape."""
    key, before, after = statement
    size = len(before)
    h, *hs = map(generator, range(size + 1))
    commitments = decode_points(proof.commitments, size)
    links = [h, *decode_points(proof.chain, size)]
    c, s1, s2, s3, s4, *rest = decode_scalars(proof.scalars, 5 + 2 * size)
    s_hat, s = rest[:size], rest[size:]

    seed, u = _weights(statement, proof.commitments, context)
    cu = [-c * weight for weight in u]
    product = reduce(lambda left, right: left * right % ORDER, u)
    both = (*before, *after)
    t = (
        combine((-c, s1), (minus(total(commitments), _sum_of_generators(size)), G)),
        combine((-c, c * product, s2), (links[-1], h, G)),
        combine((*cu, *s, s3), (*commitments, *hs, G)),
        combine((*cu, *s, -s4), (*(card.a for card in both), G)),
        combine((*cu, *s, -s4), (*(card.b for card in both), key)),
    )
    t_hat = (combine((-c, s[i], s_hat[i]), (links[i + 1], links[i], G)) for i in range(size))
    return c == _challenge(seed, proof.chain, (*t, *t_hat))


def _weights(statement: Statement, commitments: bytes, context: bytes) -> tuple[bytes, list[int]]:
    key, before, after = statement
    decks = encode_ciphertexts(before), encode_ciphertexts(after)
    seed = digest("shuffle weights", context, encode_points([key]), *decks, commitments)
    stream = Stream(seed)
    return seed, [stream.below(ORDER) for _ in before]


def _challenge(seed: bytes, chain: bytes, t: Iterable[Point]) -> int:
    return int.from_bytes(digest("shuffle challenge", seed, chain, encode_points(t))) % ORDER


def _scalars(size: int, entropy: Stream) -> list[int]:
    return [random_scalar(entropy) for _ in range(size)]


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(x * y for x, y in zip(left, right, strict=True))
