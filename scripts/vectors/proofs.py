"""Vectors for the three proofs, each as made and then spoilt in one way."""

from p2p_sequence.crypto import dleq, knowledge, shuffle
from p2p_sequence.crypto.elgamal import Ciphertext, encode_ciphertexts, reencrypt
from p2p_sequence.crypto.group import (
    IDENTITY,
    ORDER,
    G,
    encode_points,
    minus,
    random_scalar,
    times,
    total,
)
from p2p_sequence.crypto.hashing import Stream, digest
from p2p_sequence.table.log.deck import card_points, face_up

CONTEXT = digest("vector context")
ELSEWHERE = {"context": digest("another context")}


def vectors():
    entropy = Stream(digest("proof vectors"))
    return {
        "same": _same(entropy, 1) + _same(entropy, 3),
        "key": _key(entropy),
        "recast": _recast(entropy),
        "shuffle": _shuffle(entropy, 1) + _shuffle(entropy, 4),
    }


def _cases(good, spoilt):
    cases = [{"why": "as made", "valid": True, "context": CONTEXT, **good}]
    spoilt = {"another context": ELSEWHERE, **spoilt}
    return cases + [cases[0] | {"why": why, "valid": False} | bad for why, bad in spoilt.items()]


def _nudged(data, index):
    """The list of scalars with one of them increased by 1."""
    start = 32 * index
    scalar = (int.from_bytes(data[start : start + 32]) + 1) % ORDER
    return data[:start] + scalar.to_bytes(32) + data[start + 32 :]


def _same(entropy, size):
    secret, bases = random_scalar(entropy), card_points()[:size]
    images, proof = dleq.multiply_all("draw", CONTEXT, secret, bases, entropy)
    good = {
        "label": "draw",
        "key": encode_points([times(secret)]),
        "bases": encode_points(bases),
        "images": encode_points(images),
        "proof": proof,
    }
    spoilt = {
        "another label": {"label": "open"},
        "another key": {"key": encode_points([G])},
        "a wrong image": {"images": encode_points([*images[:-1], G])},
        "a wrong response": {"proof": _nudged(proof, 1)},
        "a response of N": {"proof": proof[:32] + ORDER.to_bytes(32)},
        "all zeros": {"proof": bytes(64)},
    }
    if size > 1:
        cancelling = [total((images[0], G)), minus(images[1], G), *images[2:]]
        spoilt["two errors that cancel"] = {"images": encode_points(cancelling)}
    return _cases(good, spoilt)


def _key(entropy):
    secret = random_scalar(entropy)
    claim = knowledge.owns_key(times(secret))
    proof = knowledge.prove(claim, CONTEXT, [secret], entropy)
    spoilt = {
        "another key": {"key": encode_points([G])},
        "the wrong secret": {"proof": knowledge.prove(claim, CONTEXT, [secret + 1], entropy)},
        "all zeros": {"proof": bytes(64)},
    }
    return _cases({"key": encode_points([times(secret)]), "proof": proof}, spoilt)


def _recast(entropy):
    secret, mask = random_scalar(entropy), random_scalar(entropy)
    key, joint = times(secret), times(random_scalar(entropy))
    held = reencrypt(Ciphertext(IDENTITY, card_points()[0]), key, random_scalar(entropy))

    def recast(card, secrets):
        claim = knowledge.same_card(key, held, joint, card)
        proof = knowledge.prove(claim, CONTEXT, secrets, entropy)
        return {"recast": encode_ciphertexts([card]), "proof": proof}

    same, other = (reencrypt(Ciphertext(IDENTITY, m), joint, mask) for m in card_points()[:2])
    statement = {
        "key": encode_points([key]),
        "joint": encode_points([joint]),
        "held": encode_ciphertexts([held]),
    }
    spoilt = {
        "another card": recast(other, [secret, mask]),
        "another A": recast(same._replace(a=G), [secret, mask]),
        "another secret": recast(same._replace(b=minus(same.b, held.a)), [secret + 1, mask]),
    }
    return _cases(statement | recast(same, [secret, mask]), spoilt)


def _shuffle(entropy, size):
    key = times(random_scalar(entropy))
    before, witness = face_up(range(size), key), shuffle.Witness.choose(size, entropy)
    after = shuffle.shuffle(key, before, witness)

    def proved(outputs):
        proof = shuffle.prove(shuffle.Statement(key, before, outputs), witness, CONTEXT, entropy)
        return {"outputs": encode_ciphertexts(outputs), **proof._asdict()}

    good = {"key": encode_points([key]), "inputs": encode_ciphertexts(before), **proved(after)}
    spoilt = {
        "another key": {"key": encode_points([G])},
        "a card swapped in": proved((*face_up([50], key), *after[1:])),
        "one A changed": proved((after[0]._replace(a=G), *after[1:])),
        "one B changed": proved((after[0]._replace(b=G), *after[1:])),
        "a scalar too few": {"scalars": good["scalars"][:-32]},
    }
    if size > 1:
        spoilt["a card twice"] = proved((reencrypt(after[1], key, 1), *after[1:]))
        for index in (*range(6), 5 + size):
            spoilt[f"scalar {index} changed"] = {"scalars": _nudged(good["scalars"], index)}
    return _cases(good, spoilt)
