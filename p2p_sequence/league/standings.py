"""Which copy of each game counts, and the table that those make."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

import msgspec
from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.league.causes import NotCounted
from p2p_sequence.league.checking import check_all
from p2p_sequence.league.entries import Entrant, Entry
from p2p_sequence.league.files import files_in
from p2p_sequence.table.outcomes import SeatOutcome
from p2p_sequence.wire.text import name_key


class Progress(Struct, frozen=True):
    done: int
    files: int


class Skipped(Struct, frozen=True):
    path: Path
    why: Failure


class Cheated(Struct, frozen=True):
    paths: tuple[Path, ...]
    """The record that proves it, or the two that do together."""
    cheat: Entrant


class Row(Struct, frozen=True):
    name: str
    keys: tuple[bytes, ...]
    bot: bool
    played: int
    """It includes the games that went on without them, which are in no other column."""
    won: int
    lost: int
    drawn: int
    claimed: int
    cheated: bool = False
    """A computer with one of these keys has."""


class Standings(Struct, frozen=True):
    rows: tuple[Row, ...]
    """Best first."""
    games: int


Finding: TypeAlias = Progress | Skipped | Cheated | Standings


def compile_standings(
    paths: Sequence[Path], merged: Iterable[str] = (), *, own: bool = False
) -> Iterator[Finding]:
    """The last finding is the table. `own` says that the records were made at this computer."""
    files = sum(1 for _ in files_in(paths))
    tally = Tally(merged)
    # A database with no name is a temporary file, which keeps the entries out of memory.
    with closing(sqlite3.connect("")) as db, closing(check_all(files_in(paths))) as checks:
        db.execute("CREATE TABLE copies (game BLOB, path BLOB, entry BLOB)")
        for done, (path, entry) in enumerate(checks, 1):
            if isinstance(entry, Failure):
                yield Skipped(path, entry)
            else:
                copy = entry.table, os.fsencode(path), msgspec.msgpack.encode(entry)
                db.execute("INSERT INTO copies VALUES (?, ?, ?)", copy)
            yield Progress(done, max(done, files))
        stored = db.execute("SELECT DISTINCT game, path, entry FROM copies ORDER BY game, path")
        for _, rows in groupby(stored, lambda row: row[0]):
            copies = {
                Path(os.fsdecode(path)): msgspec.msgpack.decode(entry, type=Entry)
                for _, path, entry in rows
            }
            yield from tally.add_game(copies, own=own)
    yield tally.standings()


class Tally:
    def __init__(self, merged: Iterable[str] = ()) -> None:
        """Each of the `merged` names is one row, whatever its keys."""
        self._merged = set(map(name_key, merged))
        self._results: Counter[tuple[Entrant, SeatOutcome]] = Counter()
        self._games = 0
        self._cheats: set[bytes] = set()

    def add_game(self, copies: dict[Path, Entry], *, own: bool = False) -> list[Skipped | Cheated]:
        """Count one game from all of its records, and return what there is to say about them."""
        forks = _forks(copies)
        proofs = forks | {cheat: (path,) for path, it in copies.items() for cheat in it.cheats}
        findings: list[Skipped | Cheated] = [Cheated(paths, it) for it, paths in proofs.items()]
        self._cheats.update(cheat.key for cheat in proofs)
        counted = _decide(list(copies.values()), {cheat.key for cheat in forks}, own)
        if isinstance(counted, NotCounted):
            return [*findings, *(Skipped(path, counted) for path in copies)]
        self._games += 1
        self._results.update(counted.results)
        for path, copy in copies.items():
            if copy.results != counted.results:
                early = copy.ending == "unfinished"
                findings.append(Skipped(path, NotCounted("early" if early else "outranked")))
        return findings

    def standings(self) -> Standings:
        def identity(entrant: Entrant) -> tuple[str, bool, bytes]:
            name = name_key(entrant.name)
            return name, entrant.bot, b"" if name in self._merged else entrant.key

        entrants = sorted({entrant for entrant, _ in self._results}, key=identity)
        rows = [self._row(sorted(same)) for _, same in groupby(entrants, identity)]
        # Walking out of a game must be no better than losing it.
        rows.sort(key=lambda row: (-row.won, -row.drawn, row.played - row.claimed))
        return Standings(tuple(rows), self._games)

    def _row(self, same: Sequence[Entrant]) -> Row:
        def count(*outcomes: SeatOutcome) -> int:
            return sum(self._results[entrant, it] for entrant in same for it in outcomes)

        return Row(
            name=same[0].name,
            keys=tuple(sorted({entrant.key for entrant in same})),
            bot=same[0].bot,
            played=count("won", "lost", "drawn", "claimed", "left"),
            won=count("won"),
            lost=count("lost"),
            drawn=count("drawn"),
            claimed=count("claimed"),
            cheated=any(entrant.key in self._cheats for entrant in same),
        )


def _forks(copies: dict[Path, Entry]) -> dict[Entrant, tuple[Path, ...]]:
    """Those who signed one step in two ways. Where one computer plays alone, that is an undo."""
    first: dict[object, tuple[bytes, Path]] = {}
    forks: dict[Entrant, tuple[Path, ...]] = {}
    for path, entry in copies.items():
        for each in entry.signed if len(entry.computers) > 1 else ():
            body, elsewhere = first.setdefault(each.place, (each.body, path))
            if body != each.body:
                forks.setdefault(entry.computers[each.computer], (elsewhere, path))
    return forks


def _decide(copies: Sequence[Entry], forkers: set[bytes], own: bool) -> Entry | NotCounted:
    """By "About records" in docs/protocol.md. An early part of a game contradicts no ending."""
    if len(copies[0].computers) == 1 and not own:
        return NotCounted("one computer")
    played_out = [it for it in copies if it.ending == "played out"]
    # A loser can go back and sign a winning move that they missed. Their loss stands.
    lost = [
        it
        for it in played_out
        if {how for who, how in it.results if who.key in forkers} == {"lost"}
    ]
    best = lost or played_out or [it for it in copies if it.ending != "unfinished"] or copies
    if len({it.results for it in best}) > 1 and best[0].ending != "unfinished":
        return NotCounted("contested")
    match best[0].ending:
        case "unfinished" | "disputed" | "cheat" as why:
            return NotCounted(why)
    return best[0]
