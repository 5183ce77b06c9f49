"""The files to check: those that were named, those in folders, or my own records."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from p2p_sequence.errors import Failure
from p2p_sequence.storage.records import remake_record
from p2p_sequence.storage.store import Store


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    """Whatever is no folder that can be read is given as a file, so that its check names it.

    So is a link to a folder, unless it was named: anyone could plant one that leads to my own disk.
    """
    folders: set[str] = set()
    waiting = list(paths)[::-1]
    while waiting:
        path = waiting.pop()
        if (real := os.path.realpath(path)) in folders:
            continue
        try:
            # Systems and sync tools keep their own files under hidden names.
            names = sorted(name for name in os.listdir(path) if not name.startswith("."))
        except OSError:
            yield path
            continue
        folders.add(real)
        inner = []
        for entry in map(path.joinpath, names):
            if os.path.isdir(entry) and not os.path.islink(entry):
                inner.append(entry)
            else:
                yield entry
        waiting += reversed(inner)


def own_records(store: Store) -> list[Path]:
    """Their folder, if there is one, once those that were deleted have been made again."""
    for journal in store.journals():
        game = None if store.record_path(journal.stem).exists() else store.game(journal.stem)
        if game and not game.unfinished:
            with suppress(Failure):
                remake_record(store, game.id)
    return [folder for folder in [store.record_path("").parent] if folder.exists()]
