"""The package must give every vector its stated answer."""

import json
from functools import cache

import pytest

from p2p_sequence.cli.main import main
from p2p_sequence.crypto import dleq, knowledge, shuffle
from p2p_sequence.crypto.elgamal import decode_ciphertexts
from p2p_sequence.crypto.group import BadEncoding, decode_points, decode_scalars
from p2p_sequence.crypto.signing import is_signed, is_sound_key
from p2p_sequence.table.log.audit import audit
from p2p_sequence.wire.codec import Malformed, decode, encode
from scripts.vectors.spec import message_types
from tests.conformance.vectors import load, outcome_of, record_of, records

VECTORS = load("vectors/encodings.json") | load("vectors/proofs.json")
VECTORS["messages"] += load("vectors/version-2/encodings.json")["messages"]
RECORDS = records(1)


def points(data):
    return decode_points(data, len(data) // 33)


def cards(data):
    return decode_ciphertexts(data, len(data) // 66)


def _recast(v):
    claim = knowledge.same_card(
        *points(v["key"]), *cards(v["held"]), *points(v["joint"]), *cards(v["recast"])
    )
    return knowledge.verify(claim, v["context"], v["proof"])


def _shuffle(v):
    statement = shuffle.Statement(*points(v["key"]), cards(v["inputs"]), cards(v["outputs"]))
    proof = shuffle.Proof(v["commitments"], v["chain"], v["scalars"])
    return shuffle.verify(statement, proof, v["context"])


def _same(v):
    lists = points(v["bases"]), points(v["images"])
    return dleq.verify_all(v["label"], v["context"], *points(v["key"]), *lists, v["proof"])


CHECKS = {
    "points": lambda v: decode_points(v["bytes"], 1),
    "scalars": lambda v: decode_scalars(v["bytes"], 1),
    "messages": lambda v: encode(decode(v["bytes"], *message_types())),
    "keys": lambda v: is_sound_key(v["key"]),
    "signatures": lambda v: is_signed(v["key"], v["tag"], v["payload"], v["signature"]),
    "key": lambda v: knowledge.verify(
        knowledge.owns_key(*points(v["key"])), v["context"], v["proof"]
    ),
    "same": _same,
    "recast": _recast,
    "shuffle": _shuffle,
}


@pytest.mark.parametrize(
    ("kind", "vector"),
    [pytest.param(kind, v, id=f"{kind}: {v['why']}") for kind in CHECKS for v in VECTORS[kind]],
)
def test_encodings_and_proofs(kind, vector):
    words = ("why", "valid", "tag", "label")
    fields = {key: item if key in words else bytes.fromhex(item) for key, item in vector.items()}
    try:
        accepted = bool(CHECKS[kind](fields))
    except (BadEncoding, Malformed):
        accepted = False
    assert accepted == vector["valid"]


_remembered = cache(shuffle.verify)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"version {version}: {case['why']}")
        for version in (1, 2)
        for case in records(version)
    ],
)
def test_records(case, monkeypatch):
    # Most of the records begin with the same shuffles, and the check is a pure function.
    monkeypatch.setattr(shuffle, "verify", _remembered)
    refused = {"valid": False, "rejection": case.get("rejection")}
    expected = {"valid": True, **case["verdict"]} if "verdict" in case else refused
    assert outcome_of(record_of(case)) == expected


def test_the_whole_games_reach_the_rarer_rules():
    def audited(name):
        return audit(record_of(next(case for case in RECORDS if case["why"] == name)))

    chips = audited("four-sequences").frames[-1].game.chips
    assert max(len(run) for team in (0, 1) for run in chips.sequences(team)) >= 9
    full = audited("reshuffle")
    scores, result = full.verdict.scores, full.verdict.result
    assert (result.reason, full.verdict.shuffles > 3) == ("full board", True)
    assert scores.count(max(scores)) > 1
    assert result.winner != scores.index(max(scores))
    assert {moved.move.kind for moved in full.moves} == {"play", "dead", "pass"}


@pytest.mark.parametrize("version", [1, 2])
def test_there_are_more_failures_than_successes(version):
    assert sum("rejection" in case for case in records(version)) > len(records(version)) / 2


def test_the_command_names_the_rejection(tmp_path, capsys):
    case = next(case for case in RECORDS if case.get("rejection") == "vote")
    (path := tmp_path / "spoilt.record").write_bytes(record_of(case))
    assert main(["verify", "--json", str(path)]) == 1
    assert json.loads(capsys.readouterr().out)["rejection"] == "vote"
