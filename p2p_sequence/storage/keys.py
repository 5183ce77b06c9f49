"""A player's long-lived key: one for each name in a data folder."""

import re
import secrets
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.storage.causes import DamagedKey
from p2p_sequence.storage.files import Lock, write_whole, writing
from p2p_sequence.wire.text import name_key, numbered

KEY_VERSION = 1

_KEY_FILE = re.compile(
    r"\s*p2p-sequence key 1\s+secret\s+([0-9a-f]{64})\s+public\s+([0-9a-f]{64})\s*",
)


class Identity(NamedTuple):
    name: str
    key: SigningKey
    lock: Lock


def claim_identity(data_dir: Path, name: str) -> Identity:
    """This name's key, or `name 2`'s if another terminal is playing under the first."""
    numbers = count(1)
    with writing("key", key_path(data_dir, name)):
        while True:
            candidate = numbered(name, next(numbers))
            path = key_path(data_dir, candidate)
            if lock := Lock.take(path.with_suffix(".lock")):
                break
        try:
            return Identity(candidate, _read(path) if path.exists() else _create(path), lock)
        except (OSError, DamagedKey):
            lock.release()
            raise


def hold_name(data_dir: Path, name: str) -> Lock | None:
    """For a key that comes from a saved game, so that a new terminal takes another name."""
    path = key_path(data_dir, name).with_suffix(".lock")
    with writing("key", path):
        return Lock.take(path)


def adopt_name(data_dir: Path, name: str, key: SigningKey) -> Lock | None:
    """After a rename. A name that has no key takes this one, which the others now know it by."""
    lock, path = hold_name(data_dir, name), key_path(data_dir, name)
    if lock and not path.exists():
        with writing("key", path):
            _write(path, key)
    return lock


def key_path(data_dir: Path, name: str) -> Path:
    # A hash, so that no name is a path, a device on Windows or another name's file.
    return data_dir / "keys" / f"{sha256(name_key(name).encode()).hexdigest()[:32]}.key"


def _create(path: Path) -> SigningKey:
    return _write(path, SigningKey(secrets.token_bytes(32)))


def _write(path: Path, key: SigningKey) -> SigningKey:
    text = f"p2p-sequence key {KEY_VERSION}\nsecret {key.seed.hex()}\npublic {key.public.hex()}\n"
    write_whole(path, text.encode())
    return key


def _read(path: Path) -> SigningKey:
    # A key restored through Notepad may come back with a byte-order mark.
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(1024)
    if match := _KEY_FILE.fullmatch(text):
        key = SigningKey(bytes.fromhex(match[1]))
        if key.public.hex() == match[2]:
            return key
    raise DamagedKey(path)
