"""Which files there are, and how they are laid out."""

import json
from pathlib import Path

from scripts.vectors import encodings, games, proofs, spec

FOLDER = Path(__file__).parents[2] / "protocol"


def files():
    bases, cases = games.records()
    documents = {
        "schema.json": spec.schema(),
        "game.json": spec.game(),
        "vectors/encodings.json": encodings.vectors(),
        "vectors/proofs.json": proofs.vectors(),
        "vectors/records.json": {"records": cases},
    }
    made = {name: f"{_layout(document)}\n".encode() for name, document in documents.items()}
    return made | {f"vectors/{name}": data for name, data in bases.items()}


def _layout(value, indent=""):
    """One vector a line, so that a change shows as one line of a diff."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        lines = [inner + json.dumps(item, default=bytes.hex) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value)
