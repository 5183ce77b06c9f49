"""The order in which the saved games were last played.

It is a list of ids beside the journals, and holds no times, so a wrong clock cannot upset it.
It is only a convenience: without it, the journals' own times of change decide.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from p2p_sequence.storage.files import write_whole

_HEADER = "p2p-sequence order 1"
_FILE = "order.txt"
_KEPT = 500


def mark_played(journal: Path) -> None:
    order = _order(journal.parent)
    if order[:1] != [journal.stem]:
        games = [journal.stem, *(game for game in order if game != journal.stem)]
        text = "".join(f"{line}\n" for line in (_HEADER, *games[:_KEPT]))
        with suppress(OSError):
            write_whole(journal.with_name(_FILE), text.encode(), durable=False)


def latest_first(folder: Path) -> list[Path]:
    """The journals in this folder."""
    places = {game: place for place, game in enumerate(_order(folder))}
    return sorted(
        _journals(folder), key=lambda path: (places.get(path.stem, _KEPT), -_changed(path), path)
    )


def _order(folder: Path) -> list[str]:
    with suppress(OSError, ValueError):
        header, *games = (folder / _FILE).read_text(encoding="utf-8").splitlines()
        if header == _HEADER:
            return games
    return []


def _journals(folder: Path) -> Iterable[Path]:
    try:
        return list(folder.glob("*.sqlite"))
    except OSError:
        return []


def _changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
