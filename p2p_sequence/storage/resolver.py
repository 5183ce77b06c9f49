"""Which saved game `resume` means."""

from pathlib import Path

from p2p_sequence.errors import Failure
from p2p_sequence.session.events import SavedGame
from p2p_sequence.storage.store import Store

_LIST = "`p2p-sequence games` lists the saved games."


def choose_saved(store: Store, wanted: str | None) -> Path:
    """By default the latest unfinished one. `wanted` is the start of a game's or a table's id."""
    return store.journal_path(seats_to_resume(store, wanted)[0].id)


def seats_to_resume(store: Store, wanted: str | None) -> list[SavedGame]:
    """That game's free seats, latest first, or else one that is in use. Never empty."""
    start = (wanted or "").strip().lower()
    games = [g for g in store.games() if g.id.startswith(start) or g.table.hex().startswith(start)]
    # The id of seat 1 is also the start of those of seats 10 and 11.
    games = [game for game in games if game.id == start] or games
    unfinished = [game for game in games if game.unfinished]
    newest = max((_changed(store.journal_path(game.id)) for game in games), default=0)
    for path, failure in store.unreadable().items():
        # Going back to an older game instead would hide the damage.
        if path.stem.startswith(start if "-" in start else start[:12]) and _changed(path) >= newest:
            raise failure
    if not unfinished:
        raise _nothing_to_resume(named=bool(start), left=[game.left for game in games])
    if start and len({game.table for game in unfinished}) > 1:
        raise Failure("Several saved games begin like that.", f"Type more of the id; {_LIST}")
    # Two terminals that share a data folder may each have a seat at one table.
    seats = [game for game in unfinished if game.table == unfinished[0].table]
    return [game for game in seats if not store.is_open(game.id)] or seats[:1]


def _changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _nothing_to_resume(*, named: bool, left: list[bool]) -> Failure:
    if not named:
        return Failure("There is no unfinished game to resume.", _LIST)
    if not left:
        return Failure("No saved game has that id.", _LIST)
    if left[0]:
        return Failure("That table went on without you.", "Join them for the next game.")
    return Failure("That game is over.", "Step through it with `p2p-sequence replay`.")
