"""Which files there are, and how they are laid out."""

import json
from pathlib import Path

from scripts.vectors import computers, encodings, games, proofs, spec

FOLDER = Path(__file__).parents[2] / "protocol"


def files():
    return description() | version_1() | version_2()


def description():
    return _documents({"schema.json": spec.schema(), "game.json": spec.game()})


def version_1():
    """These are released, and must never change. The primitives in them serve both versions."""
    bases, cases = games.records()
    documents = {
        "vectors/encodings.json": encodings.vectors(),
        "vectors/proofs.json": proofs.vectors(),
        "vectors/records.json": {"records": cases},
    }
    return _documents(documents) | {f"vectors/{name}": data for name, data in bases.items()}


def version_2():
    bases, cases = computers.records()
    documents = {
        "vectors/version-2/encodings.json": {"messages": encodings.added_messages()},
        "vectors/version-2/records.json": {"records": cases},
    }
    return _documents(documents) | {f"vectors/{name}": data for name, data in bases.items()}


def _documents(documents):
    return {name: f"{_layout(document)}\n".encode() for name, document in documents.items()}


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
