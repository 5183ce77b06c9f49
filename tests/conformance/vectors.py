"""Reads the files in protocol/ as another implementation would."""

import json

from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.log.audit import audit
from scripts.vectors.files import FOLDER


def load(name):
    return json.loads((FOLDER / name).read_bytes())


def records(version):
    folder = "vectors" if version == 1 else f"vectors/version-{version}"
    return load(f"{folder}/records.json")["records"]


def record_of(case):
    base = (FOLDER / "vectors" / case["base"]).read_bytes()
    return base[: case["keep"]] + bytes.fromhex(case["append"])


def outcome_of(data):
    """The package's verdict or rejection, in the words of the specification."""
    try:
        checked = audit(data)
    except BadLog as error:
        return {"valid": False, "rejection": error.code}
    verdict, result = checked.verdict, checked.verdict.result
    found = {
        "valid": True,
        "finished": result is not None,
        "winner": result and result.winner,
        "reason": result and result.reason,
        "scores": list(verdict.scores),
        "cheater": verdict.cheater,
        "moves": [str(moved.move) for moved in checked.moves],
        "claimed_by": list(verdict.claimed_by),
    }
    if checked.protocol > 1:
        found["ousted_by"] = list(verdict.ousted_by)
        found["disputed_by"] = list(verdict.disputed_by)
        found["words"] = list(checked.words)
    return found
