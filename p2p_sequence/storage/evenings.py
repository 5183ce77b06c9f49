"""The file of an evening: a line that names the format, a line with the time, and then JSON.

It is small, and is replaced whole whenever it changes. What the JSON holds is the session's affair.
"""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

from p2p_sequence.storage import recency
from p2p_sequence.storage.causes import Damaged, FromLaterRelease, GameInUse, NotOpened
from p2p_sequence.storage.files import Lock, write_whole, writing

EVENING_VERSION = 1

_SUFFIX = ".evening"
_ID = re.compile(r"table-[0-9a-f]{8}")
_HEADER = re.compile(rb"p2p-sequence evening ([0-9]{1,6})\nsaved ([0-9]{1,12})\n")


class EveningFile:
    def __init__(self, data_dir: Path, evening: str | None = None) -> None:
        """Lock this evening, or with None a new one. Nothing is written until `write`."""
        self.id = evening or f"table-{secrets.token_bytes(4).hex()}"
        self.path = path_of(data_dir, self.id)
        self.written: bytes | None = None
        with writing("lock", self.path):
            lock = Lock.take(self.path.with_suffix(".lock"))
        if lock is None:
            raise GameInUse(self.id)
        self._lock = lock

    def write(self, data: bytes) -> None:
        header = f"p2p-sequence evening {EVENING_VERSION}\nsaved {max(0, int(time.time()))}\n"
        with writing("game", self.path):
            write_whole(self.path, header.encode() + data)
        self.written = data
        self.mark_played()

    def mark_played(self) -> None:
        recency.mark_played(self.path)

    def discard(self) -> None:
        with writing("game", self.path):
            self.path.unlink(missing_ok=True)

    def close(self) -> None:
        self._lock.release()
        if not self.path.exists():
            with suppress(OSError):
                self.path.with_suffix(".lock").unlink()


def path_of(data_dir: Path, evening: str) -> Path:
    return data_dir / "evenings" / f"{evening}{_SUFFIX}"


def latest_first(data_dir: Path) -> list[Path]:
    return recency.latest_first(data_dir / "evenings", _SUFFIX, _ID)


def named(data_dir: Path, typed: str) -> Path | None:
    return next((it for it in latest_first(data_dir) if it.stem == typed.strip().lower()), None)


def is_open(data_dir: Path, evening: str) -> bool:
    return Lock.is_held(path_of(data_dir, evening).with_suffix(".lock"))


def read(path: Path) -> tuple[float, bytes]:
    """When it was saved, by a clock that may have been wrong, and its JSON."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise NotOpened(path, error.strerror or str(error)) from error
    if not (header := _HEADER.match(data)):
        later = re.match(rb"p2p-sequence evening (?!1\b)[0-9]+\n", data)
        raise FromLaterRelease(path) if later else Damaged(path)
    if int(header[1]) > EVENING_VERSION:
        raise FromLaterRelease(path)
    return int(header[2]), data[header.end() :]
