"""One game's journal: a SQLite file of rows that are only ever added.

Each row carries a hash of all rows up to it, and the last hash is stored apart. Damage is thus
refused, where a quietly shortened journal could make me sign a second version of a move.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from p2p_sequence.errors import Failure
from p2p_sequence.storage.causes import (
    Damaged,
    FromLaterRelease,
    GameInUse,
    NotOpened,
    NotWritten,
    ReusedTableId,
    Task,
    Trouble,
)
from p2p_sequence.storage.files import Lock, staged, writing
from p2p_sequence.storage.notes import Notes, read_notes, write_notes
from p2p_sequence.storage.recency import mark_played
from p2p_sequence.wire.codec import Message, decode, encode
from p2p_sequence.wire.rows import ROWS, SEATINGS, AnySeating, Row

JOURNAL_VERSION = 3
BUSY_TIME = 5.0
"""Seconds to wait for another process to finish a write."""

_SIGNS_OF_DAMAGE = (0, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_NOTADB)
"""From a file that is open. Any other code speaks of the system and not of the file."""
_TROUBLES: dict[int, Trouble] = {sqlite3.SQLITE_FULL: "full", sqlite3.SQLITE_BUSY: "busy"}

_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA user_version = {JOURNAL_VERSION};
    CREATE TABLE rows (number INTEGER PRIMARY KEY, data BLOB NOT NULL, hash BLOB NOT NULL);
    CREATE TABLE cover (last BLOB NOT NULL, notes BLOB NOT NULL, hash BLOB NOT NULL);
"""


class Contents(NamedTuple):
    seating: AnySeating
    notes: Notes
    rows: Sequence[Row] | None
    """None for a game that is only now beginning."""


class Journal:
    """Change `notes` in place, and `sync` saves them with the rows."""

    def __init__(self, path: Path) -> None:
        """Lock the game and read it."""
        self.path = path
        with writing("lock", path):
            lock = Lock.take(path.with_suffix(".lock"))
        if lock is None:
            raise GameInUse(path.stem)
        self._lock = lock
        self._unsaved: list[Row] = []
        try:
            with _reading(path) as db:
                self.seating, self.notes, self._last = _read_cover(db)
                self.rows = _read_rows(db, self._last)
            self._saved_notes = write_notes(self.notes)
            with _saving("game", path):
                self._db = connect(path)
                # A rollback journal, as a damaged write-ahead log loses its tail in silence.
                # Keeping its file spares the disk a change of size with each move.
                self._db.executescript(
                    "PRAGMA journal_mode = PERSIST; PRAGMA synchronous = FULL;"
                    "PRAGMA fullfsync = ON;"
                )
        except Failure:
            lock.release()
            raise

    @staticmethod
    def create(path: Path, seating: AnySeating, notes: Notes) -> "Journal":
        with _saving("new game", path):
            if path.exists():
                raise ReusedTableId
            with staged(path) as part, closing(sqlite3.connect(part)) as db:
                db.executescript(_SCHEMA)
                last = _append(db, b"", [seating])
                db.execute("INSERT INTO cover VALUES (?, ?, ?)", _cover(last, write_notes(notes)))
                db.commit()
        mark_played(path)
        return Journal(path)

    def take_contents(self) -> Contents:
        """As they were read. The rows are not kept here as well."""
        rows, self.rows = self.rows, []
        return Contents(self.seating, self.notes, rows)

    def add(self, rows: Iterable[Row]) -> None:
        self._unsaved += rows

    def sync(self) -> None:
        """On return, every row added so far has reached the disk."""
        notes = write_notes(self.notes)
        if not self._unsaved and notes == self._saved_notes:
            return
        with _saving("game", self.path), self._db:
            last = _append(self._db, self._last, self._unsaved)
            self._db.execute("UPDATE cover SET last = ?, notes = ?, hash = ?", _cover(last, notes))
            self._db.execute(f"PRAGMA user_version = {JOURNAL_VERSION}")
        self._last, self._unsaved, self._saved_notes = last, [], notes

    def mark_played(self) -> None:
        """Put this game first among the saved ones."""
        mark_played(self.path)

    def close(self) -> None:
        self._db.close()
        self._lock.release()


def peek(path: Path) -> tuple[AnySeating, Notes]:
    """The first row and the notes, without the lock."""
    with _reading(path) as db:
        return _read_cover(db)[:2]


def read_journal(path: Path) -> tuple[AnySeating, list[Row]]:
    """The first row and the others, without the lock."""
    with _reading(path) as db:
        db.execute("BEGIN")
        seating, _, last = _read_cover(db)
        return seating, _read_rows(db, last)


def error_code(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error from elsewhere."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def connect(path: Path) -> sqlite3.Connection:
    """Open a database that exists. SQLite's URIs could say so, but cannot name a network path."""
    path.stat()
    return sqlite3.connect(path.absolute(), timeout=BUSY_TIME)


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        db = connect(path)
    except (OSError, sqlite3.Error) as error:
        raise NotOpened(path, getattr(error, "strerror", None) or str(error)) from error
    try:
        with closing(db):
            if db.execute("PRAGMA user_version").fetchone()[0] > JOURNAL_VERSION:
                raise FromLaterRelease(path)
            yield db
    except (sqlite3.Error, ValueError, TypeError) as error:
        if error_code(error) in _SIGNS_OF_DAMAGE:
            raise Damaged(path) from error
        raise NotOpened(path, str(error)) from error


@contextmanager
def _saving(task: Task, path: Path) -> Iterator[None]:
    try:
        with writing(task, path):
            yield
    except sqlite3.Error as error:
        gone = task == "game" and not os.path.exists(path)
        trouble = "gone" if gone else _TROUBLES.get(error_code(error), "other")
        raise NotWritten(task, path, trouble, str(error)) from error


def _append(db: sqlite3.Connection, last: bytes, rows: Iterable[Message]) -> bytes:
    for row in rows:
        data = encode(row)
        last = sha256(last + data).digest()
        db.execute("INSERT INTO rows (data, hash) VALUES (?, ?)", (data, last))
    return last


def _cover(last: bytes, notes: bytes) -> tuple[bytes, bytes, bytes]:
    return last, notes, sha256(last + notes).digest()


def _read_cover(db: sqlite3.Connection) -> tuple[AnySeating, Notes, bytes]:
    [cover] = db.execute("SELECT last, notes, hash FROM cover").fetchall()
    [(first, hashed)] = db.execute("SELECT data, hash FROM rows WHERE number = 1").fetchall()
    if cover != _cover(*cover[:2]) or sha256(first).digest() != hashed:
        raise ValueError("a hash does not match")
    [(version,)] = db.execute("PRAGMA user_version")
    return decode(first, *SEATINGS), read_notes(cover[1], version), cover[0]


def _read_rows(db: sqlite3.Connection, expected: bytes) -> list[Row]:
    rows = [data for (data,) in db.execute("SELECT data FROM rows ORDER BY number")]
    last = b""
    for data in rows:
        last = sha256(last + data).digest()
    if last != expected:
        raise ValueError("a row is missing or changed")
    return [decode(data, *ROWS) for data in rows[1:]]
