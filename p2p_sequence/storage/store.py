"""The data folder: saved games, and what is remembered from one evening to the next."""

import getpass
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeAlias

from p2p_sequence.errors import Failure
from p2p_sequence.rules.game import Result
from p2p_sequence.session.events import SavedGame
from p2p_sequence.storage.files import Lock
from p2p_sequence.storage.journal import Damaged, error_code, peek
from p2p_sequence.table.events import Verdict
from p2p_sequence.table.log.charter import players_of, settings_of, table_id
from p2p_sequence.wire.text import NAME_LENGTH, check_name, name_key

MEMORY_VERSION = 1
REMEMBERED_ADDRESSES = 8

_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS memory (
        kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL,
        UNIQUE (kind, subject, value)
    );
    PRAGMA user_version = {MEMORY_VERSION};
"""

_Fact: TypeAlias = tuple[str, str, str]
"""A kind, a subject and a value."""


class Store:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self._memory = data_dir / "memory.sqlite"

    def journal_path(self, game: str) -> Path:
        return self.data_dir / "games" / f"{game}.sqlite"

    def record_path(self, game: str) -> Path:
        return self.data_dir.absolute() / "records" / f"{game}.record"

    def games(self) -> list[SavedGame]:
        """Latest first. Those that cannot be read are in `unreadable` instead."""
        readable = filter(None, map(self._summary, self._journals()))
        return sorted(readable, key=lambda game: game.started, reverse=True)

    def unreadable(self) -> dict[Path, Failure]:
        failures = {}
        for path in self._journals():
            try:
                peek(path)
            except Failure as failure:
                failures[path] = failure
        return failures

    def damaged(self) -> list[Path]:
        """Safe to delete, unlike one that is busy or that a later release wrote."""
        return [path for path, why in self.unreadable().items() if isinstance(why, Damaged)]

    def is_open(self, game: str) -> bool:
        with suppress(OSError):
            lock = Lock.take(self.journal_path(game).with_suffix(".lock"))
            if lock is None:
                return True
            lock.release()
        return False

    def last_name(self) -> str:
        for name in self._recall("name"):
            with suppress(ValueError):
                return check_name(name)
        return login_name()

    def remember_name(self, name: str) -> None:
        if self._recall("name")[:1] != [name]:
            self._remember([("name", "", name)])

    def addresses(self) -> list[str]:
        """Typed ones that led to a table, latest first."""
        return self._recall("address")[:REMEMBERED_ADDRESSES]

    def remember_address(self, address: str) -> None:
        self._remember([("address", "", address)])

    def has_another_key(self, name: str, key: bytes) -> bool:
        known = self._recall("key", name_key(name))
        return bool(known) and key.hex() not in known

    def remember_keys(self, players: Iterable[tuple[str, bytes]]) -> None:
        self._remember(_key_rows(players))

    def _journals(self) -> list[Path]:
        try:
            return sorted((self.data_dir / "games").glob("*.sqlite"))
        except OSError:
            return []

    def _summary(self, path: Path) -> SavedGame | None:
        try:
            seating, notes = peek(path)
        except Failure:
            return None
        charter, record = seating.charter, self.record_path(path.stem)
        return SavedGame(
            id=path.stem,
            table=table_id(charter),
            seat=seating.seat,
            players=players_of(charter),
            keys=tuple(seat.key for seat in charter.seats),
            settings=settings_of(charter.terms),
            started=notes["started"],
            moves=notes["moves"],
            verdict=_read_verdict(notes["verdict"]) if notes["verdict"] else None,
            left=notes["left"],
            record=record if record.exists() else None,
        )

    # These are conveniences, so a memory that cannot be read or written never stops a game.

    def _recall(self, kind: str, subject: str = "") -> list[str]:
        query = "SELECT value FROM memory WHERE kind = ? AND subject = ? ORDER BY rowid DESC"
        # Not read-only, which could not roll back a write that a crash cut short.
        uri = f"{self._memory.absolute().as_uri()}?mode=rw"
        try:
            with closing(sqlite3.connect(uri, uri=True)) as db:
                return [str(value) for (value,) in db.execute(query, (kind, subject))]
        except (sqlite3.Error, ValueError):
            return [row[2] for row in self._salvage() if row[:2] == (kind, subject)]

    def _remember(self, rows: list[_Fact]) -> None:
        with suppress(OSError, sqlite3.Error, ValueError):
            try:
                self._write_memory(rows)
            except sqlite3.Error as error:
                if error_code(error) not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise
                self._memory.unlink()
                self._write_memory(rows)

    def _write_memory(self, rows: list[_Fact]) -> None:
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._memory.touch(mode=0o600)
        with closing(sqlite3.connect(self._memory)) as db, db:
            if db.execute("PRAGMA user_version").fetchone()[0] == 0:
                db.executescript(_SCHEMA)
                rows = [*self._salvage(), *rows]
            db.executemany("INSERT OR REPLACE INTO memory VALUES (?, ?, ?)", rows)

    def _salvage(self) -> list[_Fact]:
        """The keys in saved games, so that losing the memory does not silence a warning."""
        seats = (
            pair for game in self.games() for pair in zip(game.players, game.keys, strict=True)
        )
        return _key_rows((player.name, key) for player, key in seats if player.runner is None)


def login_name() -> str:
    try:
        return check_name(getpass.getuser()[:NAME_LENGTH])
    except (OSError, KeyError, ValueError):
        return "player"


def game_id(table: bytes, seat: int) -> str:
    """With the seat, since two terminals that share a data folder may share a table."""
    return f"{table.hex()[:12]}-{seat}"


def _key_rows(players: Iterable[tuple[str, bytes]]) -> list[_Fact]:
    return [("key", name_key(name), key.hex()) for name, key in players]


def _read_verdict(saved: Mapping[str, Any]) -> Verdict:
    return Verdict(
        result=Result(saved["result"]["winner"], saved["result"]["reason"]),
        scores=tuple(saved["scores"]),
        cheater=saved["cheater"],
        offence=saved["offence"],
        claimed_by=tuple(saved["claimed_by"]),
        moves=saved["moves"],
        shuffles=saved["shuffles"],
        signatures=saved["signatures"],
    )
