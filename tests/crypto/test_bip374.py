"""BIP-374's published vectors, which are read from beside the checkout when they are there."""

import csv
from pathlib import Path

import pytest

from p2p_sequence.crypto import dleq
from p2p_sequence.crypto.group import IDENTITY, ORDER, G, decode_points, encode_scalars, times

FOLDER = Path(__file__).parents[3] / "shared" / "vectors"


def rows(kind):
    path = FOLDER / f"bip374_test_vectors_{kind}_proof.csv"
    if not path.exists():
        pytest.skip("BIP-374's vectors are not here")
    found = list(csv.DictReader(path.read_text().splitlines()))
    assert found
    return found


def point(text):
    return IDENTITY if text == "INFINITY" else decode_points(bytes.fromhex(text), 1)[0]


def test_proofs_come_out_as_published():
    for row in rows("generate"):
        aux, message = bytes.fromhex(row["auxrand_r"]), bytes.fromhex(row["message"])
        given = int(row["scalar_a"], 16), point(row["point_B"]), aux, message, point(row["point_G"])
        if row["result_proof"] == "INVALID":
            with pytest.raises(ValueError, match="no proof"):
                dleq.prove(*given)
        else:
            assert dleq.prove(*given).hex() == row["result_proof"]


def test_verdicts_are_as_published():
    for row in rows("verify"):
        points = (point(row[f"point_{name}"]) for name in "ABC")
        proof, message = bytes.fromhex(row["proof"]), bytes.fromhex(row["message"])
        verdict = dleq.verify(*points, proof, message, point(row["point_G"]))
        assert verdict == (row["result_success"] == "TRUE"), row["comment"]


def _by_hand(key, base, image, first, second, response):
    challenge = dleq._challenge((key, base, image, G, first, second), b"")
    return challenge + response(int.from_bytes(challenge))


def test_a_commitment_at_infinity_is_refused():
    statement = times(7), times(3), times(21)
    proof = _by_hand(*statement, IDENTITY, IDENTITY, lambda e: encode_scalars([7 * e]))
    assert not dleq.verify(*statement, proof, b"")


def test_a_response_has_one_encoding():
    statement = times(7), times(3), times(21)
    proof = dleq.prove(7, times(3), bytes(32), b"")
    padded = proof[:32] + b"\x00" + proof[32:]
    wrapped = proof[:32] + (int.from_bytes(proof[32:]) + ORDER).to_bytes(33)
    assert [dleq.verify(*statement, each, b"") for each in (proof, padded, wrapped)] == [1, 0, 0]


def test_a_response_past_the_order_is_refused_though_it_fits(monkeypatch):
    # Nobody can find a proof with so small a response, unless the hash is made to agree.
    monkeypatch.setattr(dleq, "_challenge", lambda points, message: (5).to_bytes(32))
    statement = times(7), times(3), times(21)
    proofs = ((5).to_bytes(32) + response.to_bytes(32) for response in (1, 1 + ORDER))
    assert [dleq.verify(*statement, proof, b"") for proof in proofs] == [True, False]
