"""Which saved game or record is meant by what follows `resume`, `replay` or `verify`.

That may be a path, an id, the start of an id, or an id with `.record` after it. An id is read in
any letter case, and quotes that were pasted with a path are ignored.
"""

import os
from pathlib import Path

from p2p_sequence.storage.causes import NoSuchGame, NoSuchRecord
from p2p_sequence.storage.files import path_of
from p2p_sequence.storage.records import audit_file, remake_record
from p2p_sequence.storage.store import TABLE_DIGITS, SavedGame, Store
from p2p_sequence.table.events import Audit

_QUOTES = ("''", '""', "‘’", "“”")
_SUFFIXES = (".record", ".sqlite")


def choose_saved(store: Store, wanted: str | None, *, attended: bool = False) -> Path:
    """The journal to resume. By default it is the unfinished one that was played last."""
    return store.journal_path(seats_to_resume(store, wanted, attended=attended)[0].id)


def seats_to_resume(store: Store, wanted: str | None, *, attended: bool = False) -> list[SavedGame]:
    """That game's free seats, latest first, or else one that is in use. Never empty.

    If a person attends, a finished game will do, as the way back to the lobby that follows it.
    """
    start = _start_of_id(Path(_unquoted(wanted or "")).name)
    if not start and (wanted or "").strip():
        raise NoSuchGame("unknown", store.data_dir)
    games = _named(store, start)
    unfinished = [game for game in games if game.unfinished]
    lobbies = _to_return_to(games, bool(start)) if attended else []
    chosen = unfinished or lobbies or _to_settle(games, bool(start))
    # Others may be waiting at the table that I was last at, so it comes before an older game.
    if lobbies and not start and lobbies[0].notes.port:
        chosen = lobbies
    if not chosen:
        if not start:
            raise NoSuchGame("none unfinished", store.data_dir)
        if not games:
            raise NoSuchGame("unknown", store.data_dir)
        raise NoSuchGame("left" if games[0].left else "over", store.data_dir)
    if start:
        _require_one_table(store, chosen)
    # Two terminals that share a data folder may each have a seat at one table.
    seats = [game for game in chosen if game.table == chosen[0].table]
    return [game for game in seats if not store.is_open(game.id)] or seats[:1]


def open_record(store: Store, wanted: str | None) -> Audit:
    """Check a file, or a saved game's record. By default it is the game that ended last."""
    if wanted is None:
        finished = [game for game in store.games() if game.verdict and game.verdict.result]
        if not finished:
            raise NoSuchGame("none finished", store.data_dir)
        return _audit_saved(store, finished[0])
    typed = _unquoted(wanted)
    for text in filter(None, (wanted, typed)):
        if os.path.exists(path := path_of(text)):
            return audit_file(path)
    # A missing file in another folder must not be mistaken for my own copy of that game.
    ours = Path(typed).name == typed or path_of(typed) == store.record_path(Path(typed).stem)
    start = _start_of_id(Path(typed).name)
    games = _named(store, start) if ours and start else []
    if not games:
        raise NoSuchRecord(typed, store.data_dir)
    ended = [game for game in games if game.record or not game.unfinished]
    if not ended:
        raise NoSuchGame("unfinished", store.data_dir)
    _require_one_table(store, ended)
    return _audit_saved(store, ended[0])


def _to_return_to(games: list[SavedGame], named: bool) -> list[SavedGame]:
    """Unless it is named, only the table of the game that was played last, and lately."""
    if named:
        return [game for game in games if game.leads_to_lobby]
    # A game that was given up before it began leaves the table in the lobby that came before it.
    played = [game for game in games if not game.left or game.notes.moves or game.verdict]
    seats = [game for game in played if game.table == played[0].table]
    if not any(game.lobby_is_recent for game in seats):
        return []
    return [game for game in seats if game.leads_to_lobby or game.unfinished]


def _to_settle(games: list[SavedGame], named: bool) -> list[SavedGame]:
    """A decided game is resumed to hand its ending over, or to hear the true end of a claim."""
    if named:
        return [game for game in games if game.open_ended]
    return [game for game in games[:1] if game.open_ended and not game.claimed]


def _audit_saved(store: Store, game: SavedGame) -> Audit:
    return audit_file(game.record) if game.record else remake_record(store, game.id)


def _unquoted(typed: str) -> str:
    text = typed.strip()
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def _start_of_id(name: str) -> str:
    stem, suffix = os.path.splitext(name.lower())
    return stem if suffix in _SUFFIXES else name.lower()


def _named(store: Store, start: str) -> list[SavedGame]:
    """The games whose id, or whose table's id, begins like this, latest first."""
    games = [g for g in store.games() if g.id.startswith(start) or g.table.hex().startswith(start)]
    # The id of computer 1 is also the start of those of computers 10 and 11.
    games = [game for game in games if game.id == start] or games
    unusable = store.unusable()
    for path in store.journals():
        if games and path.stem == games[0].id:
            break
        # Going back to an older game instead would hide the damage.
        if path in unusable and path.stem.startswith(
            start if "-" in start else start[:TABLE_DIGITS]
        ):
            raise unusable[path]
    return games


def _require_one_table(store: Store, games: list[SavedGame]) -> None:
    if len({game.table for game in games}) > 1:
        raise NoSuchGame("several", store.data_dir)
