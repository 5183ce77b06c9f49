"""One game's journal: a SQLite file of rows that are only ever added.

Each row carries a hash of all rows up to it, and the last hash is stored apart. Damage is thus
refused, where a quietly shortened journal could make me sign a second version of a move.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from p2p_sequence.errors import Failure
from p2p_sequence.storage.files import Lock, explained, staged
from p2p_sequence.wire.codec import Message, decode, encode
from p2p_sequence.wire.rows import ROWS, Row, Seating

JOURNAL_VERSION = 1
BUSY_TIME = 5.0
"""Seconds to wait for another process to finish a write."""

_PASSING = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)

_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA user_version = {JOURNAL_VERSION};
    CREATE TABLE rows (number INTEGER PRIMARY KEY, data BLOB NOT NULL, hash BLOB NOT NULL);
    CREATE TABLE cover (last BLOB NOT NULL, notes BLOB NOT NULL, hash BLOB NOT NULL);
"""


class GameInUse(Failure):
    """Another process holds this game's lock."""


class Damaged(Failure):
    """The file is not as it was written, which is more than being unreadable just now."""


class Journal:
    """`notes` are for listing and dialling: the verdict, the port, addresses and so on."""

    def __init__(self, path: Path) -> None:
        """Lock the game and read it."""
        self.path = path
        with explained("lock the saved game"):
            lock = Lock.take(path.with_suffix(".lock"))
        if lock is None:
            raise GameInUse(
                f"Game {path.stem} is already open in another terminal.",
                "Carry on there, or quit it first.",
            )
        self._lock = lock
        self._unsaved: list[Row] = []
        try:
            with _reading(path) as db:
                self.seating, self.notes, self._last = _read_cover(db)
                self.rows = _read_rows(db, self._last)
            self._saved_notes = _dump(self.notes)
            with _writing(path):
                self._db = _connect(path)
                # A rollback journal, as a damaged write-ahead log loses its tail in silence.
                self._db.executescript(
                    "PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL;"
                    "PRAGMA fullfsync = ON;"
                )
        except Failure:
            lock.release()
            raise

    @staticmethod
    def create(path: Path, seating: Seating, notes: Mapping[str, object]) -> "Journal":
        with _writing(path, "then start a new table."), explained("save the game"):
            if path.exists():
                raise Failure("This table has the id of an earlier game.", "Start a new table.")
            with staged(path) as part, closing(sqlite3.connect(part)) as db:
                db.executescript(_SCHEMA)
                last = _append(db, b"", [seating])
                db.execute("INSERT INTO cover VALUES (?, ?, ?)", _cover(last, _dump(notes)))
                db.commit()
        return Journal(path)

    def add(self, rows: Iterable[Row]) -> None:
        self._unsaved += rows

    def sync(self) -> None:
        """On return, every row added so far has reached the disk."""
        notes = _dump(self.notes)
        if not self._unsaved and notes == self._saved_notes:
            return
        with _writing(self.path), self._db:
            last = _append(self._db, self._last, self._unsaved)
            self._db.execute("UPDATE cover SET last = ?, notes = ?, hash = ?", _cover(last, notes))
        self._last, self._unsaved, self._saved_notes = last, [], notes

    def close(self) -> None:
        self._db.close()
        self._lock.release()


def peek(path: Path) -> tuple[Seating, dict[str, Any]]:
    """The first row and the notes, without the lock."""
    with _reading(path) as db:
        return _read_cover(db)[:2]


def damaged(path: Path) -> Damaged:
    return Damaged(
        f"The saved game {path} is damaged, and playing on from it could look like cheating.",
        "The others can vote to go on without you; your other games are unharmed.",
    )


def error_code(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error from elsewhere."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", timeout=BUSY_TIME, uri=True)


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_connect(path)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] > JOURNAL_VERSION:
                raise Failure(
                    f"The saved game {path} was written by a later release.",
                    "Upgrade p2p-sequence to open it.",
                )
            yield db
    except (sqlite3.Error, ValueError, TypeError) as error:
        if error_code(error) in _PASSING:
            raise Failure(
                f"The saved game {path} cannot be read just now ({error}).",
                "Quit any terminal that has it open, or check the disk, and try again.",
            ) from error
        raise damaged(path) from error


@contextmanager
def _writing(path: Path, then: str = "then run: p2p-sequence resume") -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise Failure(
            f"The game could not be saved in {path.parent} ({error}), so nothing more was sent.",
            f"Free some disk space, {then}",
        ) from error


def _append(db: sqlite3.Connection, last: bytes, rows: Iterable[Message]) -> bytes:
    for data in map(encode, rows):
        last = sha256(last + data).digest()
        db.execute("INSERT INTO rows (data, hash) VALUES (?, ?)", (data, last))
    return last


def _dump(notes: Mapping[str, object]) -> bytes:
    return json.dumps(notes).encode()


def _cover(last: bytes, notes: bytes) -> tuple[bytes, bytes, bytes]:
    return last, notes, sha256(last + notes).digest()


def _read_cover(db: sqlite3.Connection) -> tuple[Seating, dict[str, Any], bytes]:
    [cover] = db.execute("SELECT last, notes, hash FROM cover").fetchall()
    [(first, hashed)] = db.execute("SELECT data, hash FROM rows WHERE number = 1").fetchall()
    if cover != _cover(*cover[:2]) or sha256(first).digest() != hashed:
        raise ValueError("a hash does not match")
    return decode(first, Seating), json.loads(cover[1]), cover[0]


def _read_rows(db: sqlite3.Connection, expected: bytes) -> list[Row]:
    rows = [data for (data,) in db.execute("SELECT data FROM rows ORDER BY number")]
    last = b""
    for data in rows:
        last = sha256(last + data).digest()
    if last != expected:
        raise ValueError("a row is missing or changed")
    return [decode(data, *ROWS) for data in rows[1:]]
