"""The data folder: saved games, and what is remembered from one evening to the next."""

import getpass
import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from msgspec import Struct

from p2p_sequence.filesystem import make_folder
from p2p_sequence.rules.settings import Settings
from p2p_sequence.storage.causes import UnusableJournal
from p2p_sequence.storage.files import Lock
from p2p_sequence.storage.journal import connect, error_code, peek
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.recency import latest_first
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.events import Credits, Player, Verdict
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.table.outcomes import SeatOutcome, team_outcome
from p2p_sequence.wire.text import NAME_LENGTH, check_name, name_key

MEMORY_VERSION = 1
REMEMBERED_ADDRESSES = 8
RECENT_GAMES = 30
"""Those that the menu offers, besides as many older ones that are unfinished."""
TABLE_DIGITS = 12
"""How much of a table's id begins a game's id."""

_GAME_ID = re.compile(rf"[0-9a-f]{{{TABLE_DIGITS}}}-[0-9]{{1,2}}")
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS memory (
        kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL,
        UNIQUE (kind, subject, value)
    );
    PRAGMA user_version = {MEMORY_VERSION};
"""

_Fact: TypeAlias = tuple[str, str, str]
"""A kind, a subject and a value."""


class SavedGame(Struct, frozen=True):
    id: str
    """What `resume` takes."""
    table: bytes
    seat: int
    """The owner's, or failing that the first that this computer holds."""
    players: tuple[Player, ...]
    """As the charter seats them."""
    keys: tuple[bytes, ...]
    """By seat."""
    settings: Settings
    notes: Notes
    record: Path | None
    """Set if the record is on disk. `resolver.open_record` makes a deleted one again."""
    protocol: int = 1

    @property
    def own_seats(self) -> tuple[int, ...]:
        """Those played at this keyboard or by this program, as opposed to phones and bots."""
        return _own_seats(self.players, self.players[self.seat].computer)

    @property
    def started(self) -> float:
        return self.notes.started

    @property
    def moves(self) -> int:
        return self.notes.moves

    @property
    def verdict(self) -> Verdict | None:
        return self.notes.verdict

    @property
    def left(self) -> bool:
        return self.notes.left

    @property
    def resigned(self) -> bool:
        """An older journal does not say, but at version 2 a vote would have left a verdict."""
        unexplained = self.left and self.verdict is None and self.moves > 0
        return self.notes.resigned or (unexplained and self.protocol > 1)

    @property
    def unfinished(self) -> bool:
        return not (self.left or (self.verdict and self.verdict.result))

    @property
    def credits(self) -> Credits:
        return Credits(self.players, self.notes.handovers)

    @property
    def people(self) -> list[Player]:
        """By seat, its last player, or if that is a bot its first."""
        pairs = zip(self.players, self.credits.last, strict=True)
        return [first if last.kind == "bot" else last for first, last in pairs]

    @property
    def local_seats(self) -> list[int]:
        """Those of this computer's people, at the keyboard or on phones."""
        me, people = self.players[self.seat].computer, enumerate(self.people)
        return [seat for seat, it in people if it.computer == me and it.kind != "bot"]

    @property
    def called_off(self) -> bool:
        """It was given up for several people at once, or for a phone, with nobody left to win."""
        kinds = [self.people[seat].kind for seat in self.local_seats]
        alone = len({player.computer for player in self.players}) == 1
        return self.resigned and alone and (len(kinds) > 1 or "phone" in kinds)

    def outcome(self, seat: int) -> SeatOutcome:
        """For a seat at this computer."""
        outcome = team_outcome(self.verdict, self.players, self.settings, self.settings.team(seat))
        if self.left and outcome != "disputed":
            return "lost" if self.resigned and not self.called_off else "left"
        return outcome

    @property
    def claimed(self) -> bool:
        return self.verdict is not None and self.verdict.is_claim

    @property
    def only_claimed(self) -> bool:
        return self.verdict is not None and self.verdict.is_only_claimed(
            self.players, self.settings
        )

    @property
    def open_ended(self) -> bool:
        """It is decided here, but another computer may lack the ending or have a better one."""
        if self.verdict is None or self.left or self.notes.heard_by_all is None:
            return False
        # Those whom a claim left out are not among the computers that have heard it.
        return self.claimed or not self.notes.heard_by_all


class Store:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self._memory = data_dir / "memory.sqlite"

    def journal_path(self, game: str) -> Path:
        return self.data_dir / "games" / f"{game}.sqlite"

    def record_path(self, game: str) -> Path:
        return record_path(self.data_dir, game)

    def journals(self) -> list[Path]:
        """The one that was played last comes first."""
        return latest_first(self.data_dir / "games", ".sqlite", _GAME_ID)

    def games(self) -> list[SavedGame]:
        """In the order of `journals`. Those that cannot be read are in `unusable` instead."""
        return list(filter(None, map(self._summary, self.journals())))

    def game(self, game: str) -> SavedGame | None:
        return self._summary(self.journal_path(game))

    def recent_games(self) -> list[SavedGame]:
        """As `games`, but it opens only so many, however many there are."""
        return list(filter(None, map(self._summary, islice(self.to_offer(), 2 * RECENT_GAMES))))

    def to_offer(self) -> Iterator[Path]:
        """The latest journals, and then those that have no record and so may be unfinished."""
        journals = self.journals()
        yield from journals[:RECENT_GAMES]
        ended = {path.stem for path in self.record_path("").parent.glob("*.record")}
        yield from (path for path in journals[RECENT_GAMES:] if path.stem not in ended)

    def unusable(self) -> dict[Path, UnusableJournal]:
        failures = {}
        for path in self.journals():
            try:
                peek(path)
            except UnusableJournal as failure:
                failures[path] = failure
        return failures

    def is_open(self, game: str) -> bool:
        return Lock.is_held(self.journal_path(game).with_suffix(".lock"))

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

    def last_setup(self) -> dict[str, Any]:
        """What was chosen for the last new table. Whoever uses it must check it."""
        for choices in self._recall("setup")[:1]:
            with suppress(ValueError, TypeError):
                return dict(json.loads(choices))
        return {}

    def remember_setup(self, choices: Mapping[str, object]) -> None:
        self._remember([("setup", "", json.dumps(dict(choices), sort_keys=True))])

    def last_level(self) -> str | None:
        """That of the bots at the last new table. Whoever uses it must check it."""
        return next(iter(self._recall("level")), None)

    def remember_level(self, level: str) -> None:
        self._remember([("level", "", level)])

    def _summary(self, path: Path) -> SavedGame | None:
        try:
            seating, notes = peek(path)
            lineup = lineup_of(seating.charter)
        except (UnusableJournal, BadCharter):
            return None
        players, record = lineup.players, self.record_path(path.stem)
        held = [seat for seat, player in enumerate(players) if player.computer == seating.computer]
        return SavedGame(
            id=path.stem,
            table=lineup.table,
            seat=(_own_seats(players, seating.computer) or held)[0],
            players=players,
            keys=tuple(lineup.keys[writer] for writer in lineup.holders),
            settings=lineup.settings,
            notes=notes,
            record=record if os.path.exists(record) else None,
            protocol=lineup.version,
        )

    # These are conveniences, so a memory that cannot be read or written never stops a game.

    def _recall(self, kind: str, subject: str = "") -> list[str]:
        query = "SELECT value FROM memory WHERE kind = ? AND subject = ? ORDER BY rowid DESC"
        try:
            with closing(connect(self._memory)) as db:
                return [str(value) for (value,) in db.execute(query, (kind, subject))]
        except (OSError, sqlite3.Error, ValueError):
            salvaged = self._salvage() if kind == "key" else []
            return [row[2] for row in salvaged if row[1] == subject]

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
        make_folder(self.data_dir)
        self._memory.touch(mode=0o600)
        with closing(sqlite3.connect(self._memory)) as db, db:
            if db.execute("PRAGMA user_version").fetchone()[0] == 0:
                db.executescript(_SCHEMA)
                rows = [*self._salvage(), *rows]
            db.executemany("INSERT OR REPLACE INTO memory VALUES (?, ?, ?)", rows)

    def _salvage(self) -> list[_Fact]:
        """The keys in saved games, so that losing the memory does not silence a warning."""
        known: list[tuple[str, bytes]] = []
        for path in self.journals():
            with suppress(UnusableJournal, BadCharter):
                lineup = lineup_of(peek(path)[0].charter)
                known += [(name, lineup.keys[number]) for number, name in lineup.computers.items()]
        return _key_rows(known)


def record_path(data_dir: Path, game: str) -> Path:
    return data_dir.absolute() / "records" / f"{game}.record"


def login_name() -> str:
    try:
        return check_name(getpass.getuser()[:NAME_LENGTH])
    except (OSError, KeyError, ValueError):
        return "player"


def game_id(table: bytes, computer: int) -> str:
    """With the computer's number: two terminals that share a data folder may share a table."""
    return f"{table.hex()[:TABLE_DIGITS]}-{computer}"


def _own_seats(players: Iterable[Player], computer: int) -> tuple[int, ...]:
    return tuple(
        seat
        for seat, player in enumerate(players)
        if player.computer == computer and player.kind in ("keyboard", "program")
    )


def _key_rows(players: Iterable[tuple[str, bytes]]) -> list[_Fact]:
    return [("key", name_key(name), key.hex()) for name, key in players]
