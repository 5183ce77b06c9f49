"""Finding the data folder, making a private folder, and making a write outlast a power cut."""

import os
import sys
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from platformdirs import user_data_path


def path_of(text: str) -> Path:
    """Shells leave a tilde alone in `--data-dir=~/games`, and Windows always does."""
    return Path(os.path.expanduser(text)).absolute()


def data_dir_of(typed: str) -> Path:
    return path_of(typed) if typed else usual_data_dir()


def usual_data_dir() -> Path:
    return user_data_path("p2p-sequence", appauthor=False)


def make_folder(folder: Path) -> None:
    """With any parents that are missing, which `mkdir` by itself would leave open to all."""
    missing = list(takewhile(lambda each: not each.is_dir(), (folder, *folder.parents)))
    for each in reversed(missing):
        each.mkdir(mode=0o700, exist_ok=True)
        # The parent may be somebody else's, and not mine to open.
        with suppress(OSError):
            sync_folder(each.parent)


def sync_file(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # Here `fsync` stops at the drive's cache, but it is all that a network share offers.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """A new name is on disk only once its folder is. Windows cannot open a folder to sync it."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
