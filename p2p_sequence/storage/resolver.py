"""Which saved game or record is meant by what follows `resume`, `replay`, `verify` or `standings`.

That may be a path, an id, the start of an id, or an id with `.record` after it. An id is read in
any letter case, and quotes that were pasted with a path are ignored.
"""

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from p2p_sequence.filesystem import path_of
from p2p_sequence.storage.causes import NoSuchGame, NoSuchRecord, UnusableJournal
from p2p_sequence.storage.journal import peek
from p2p_sequence.storage.records import audit_file, remake_record
from p2p_sequence.storage.store import TABLE_DIGITS, SavedGame, Store
from p2p_sequence.table.events import Audit

_QUOTES = ("''", '""', "‘’", "“”")
_SUFFIXES = (".record", ".sqlite")


def games_to_resume(store: Store, wanted: str | None) -> list[SavedGame]:
    """The seats that are saved here of one game, latest first. Never empty.

    By default it is the unfinished one that was played last. A decided game is resumed to hand its
    ending over, or if it is named to hear the true end of a claim.
    """
    if not (wanted or "").strip():
        return _seats_of_latest(store)
    games = games_named(store, wanted or "")
    if not games:
        raise NoSuchGame("unknown", store.data_dir)
    chosen = [game for game in games if game.unfinished] or [it for it in games if it.open_ended]
    if not chosen:
        raise NoSuchGame("left" if games[0].left else "over", store.data_dir)
    _require_one_table(store, chosen)
    return chosen


def games_named(store: Store, wanted: str) -> list[SavedGame]:
    """The games whose id, or whose table's id, begins like this, latest first."""
    if not (start := _start_of_id(Path(_unquoted(wanted)).name)):
        return []
    short = start if "-" in start else start[:TABLE_DIGITS]
    paths = [path for path in store.journals() if path.stem.startswith(short)]
    # The id of computer 1 is also the start of those of computers 10 and 11.
    paths = [path for path in paths if path.stem == start] or paths
    games = _opened(store, paths)
    return [it for it in games if it.id.startswith(start) or it.table.hex().startswith(start)]


def open_replay(store: Store, wanted: str | None) -> Audit:
    """As `open_record`, but if the game was played here, its journal says who took over a seat."""
    audit = open_record(store, wanted)
    with suppress(UnusableJournal):
        for game in games_named(store, audit.table.hex())[:1]:
            return replace(audit, handovers=game.notes.handovers)
    return audit


def open_record(store: Store, wanted: str | None) -> Audit:
    """Check a file, or a saved game's record. By default it is the game that ended last."""
    if wanted is None:
        for game in filter(None, (store.game(path.stem) for path in store.journals())):
            if game.verdict and game.verdict.result:
                return _audit_saved(store, game)
        raise NoSuchGame("none finished", store.data_dir)
    typed = _unquoted(wanted)
    for text in filter(None, (wanted, typed)):
        if os.path.exists(path := path_of(text)):
            return audit_file(path)
    # A missing file in another folder must not be mistaken for my own copy of that game.
    ours = Path(typed).name == typed or path_of(typed) == store.record_path(Path(typed).stem)
    games = games_named(store, typed) if ours else []
    if not games:
        raise NoSuchRecord(typed, store.data_dir)
    ended = [game for game in games if game.record or not game.unfinished]
    if not ended:
        raise NoSuchGame("unfinished", store.data_dir)
    _require_one_table(store, ended)
    return _audit_saved(store, ended[0])


def expanded(words: Iterable[str]) -> list[str]:
    """A Windows shell leaves `*.record` to the program. What matches nothing stays as typed."""
    found = []
    for word in words:
        pattern = "*".join(map(glob.escape, os.path.expanduser(_unquoted(word)).split("*")))
        is_pattern = "*" in word and not os.path.exists(word)
        found += sorted(glob.glob(pattern) if is_pattern else ()) or [word]
    return found


def named_paths(words: Iterable[str]) -> list[Path]:
    typed = (it if os.path.exists(it) else _unquoted(it) for it in expanded(words))
    return [Path(os.path.expanduser(text)) for text in typed]


def _seats_of_latest(store: Store) -> list[SavedGame]:
    latest = None
    for game in _opened(store, store.to_offer()):
        latest = latest or game
        if game.unfinished:
            # Two terminals that share a data folder may each have a seat at one table.
            seats = games_named(store, game.id.partition("-")[0])
            return [it for it in seats if it.unfinished and it.table == game.table] or [game]
    if latest and latest.open_ended and not latest.claimed:
        return [latest]
    raise NoSuchGame("none unfinished", store.data_dir)


def _opened(store: Store, paths: Iterable[Path]) -> Iterator[SavedGame]:
    """Raises if the first cannot be read, as going back to an older game would hide the damage."""
    for number, path in enumerate(paths):
        if game := store.game(path.stem):
            yield game
        elif number == 0:
            peek(path)


def _audit_saved(store: Store, game: SavedGame) -> Audit:
    return audit_file(game.record) if game.record else remake_record(store, game.id)


def _unquoted(typed: str) -> str:
    text = typed.strip()
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def _start_of_id(name: str) -> str:
    stem, suffix = os.path.splitext(name.lower())
    return stem if suffix in _SUFFIXES else name.lower()


def _require_one_table(store: Store, games: list[SavedGame]) -> None:
    if len({game.table for game in games}) > 1:
        raise NoSuchGame("several", store.data_dir)
