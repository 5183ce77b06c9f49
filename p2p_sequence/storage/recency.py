"""The order in which the saved games, or the saved evenings, were last played.

It is a list of ids beside the files, and holds no times, so a wrong clock cannot upset it.
It is only a convenience: without it, the files' own times of change decide.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from p2p_sequence.storage.files import write_whole

_HEADER = "p2p-sequence order 1"
_FILE = "order.txt"
_KEPT = 500


def mark_played(path: Path) -> None:
    order = _order(path.parent)
    if order[:1] != [path.stem]:
        games = [path.stem, *(game for game in order if game != path.stem)]
        text = "".join(f"{line}\n" for line in (_HEADER, *games[:_KEPT]))
        with suppress(OSError):
            write_whole(path.with_name(_FILE), text.encode(), durable=False)


def latest_first(folder: Path, suffix: str, ids: re.Pattern[str]) -> list[Path]:
    """Without the conflicted copies that a sync tool keeps beside a file.

    Each tool marks them in its own way, but all of them add something to the id.
    """
    files = (
        it for it in _files(folder, suffix) if ids.fullmatch(it.stem) or not ids.search(it.stem)
    )
    places = {game: place for place, game in enumerate(_order(folder))}
    return sorted(
        files,
        key=lambda path: (places.get(path.stem, _KEPT), -_changed(path), path.name),
    )


def _order(folder: Path) -> list[str]:
    with suppress(OSError, ValueError):
        header, *games = (folder / _FILE).read_text(encoding="utf-8").splitlines()
        if header == _HEADER:
            return games
    return []


def _files(folder: Path, suffix: str) -> Iterable[Path]:
    try:
        return list(folder.glob(f"*{suffix}"))
    except OSError:
        return []


def _changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
