"""Reads the files in protocol/ as another implementation would."""

import json

from scripts.vectors.files import FOLDER


def load(name):
    return json.loads((FOLDER / name).read_bytes())


def record_of(case):
    base = (FOLDER / "vectors" / case["base"]).read_bytes()
    return base[: case["keep"]] + bytes.fromhex(case["append"])
