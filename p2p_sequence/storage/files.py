"""Files that only their owner can read, that appear whole, and that one process holds."""

import errno
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from p2p_sequence.filesystem import make_folder, sync_file, sync_folder
from p2p_sequence.storage.causes import NotWritten, Task, Trouble

_TROUBLES: dict[int | None, Trouble] = {
    errno.ENOSPC: "full",
    errno.EDQUOT: "full",
    errno.ENOENT: "gone",
}


@contextmanager
def writing(task: Task, path: Path) -> Iterator[None]:
    """Turn the system's refusal to write this file into a cause."""
    try:
        yield
    except OSError as error:
        trouble = _TROUBLES.get(error.errno, "other")
        raise NotWritten(task, path, trouble, error.strerror or type(error).__name__) from error


@contextmanager
def staged(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """An empty private file, which takes the place of `path` once it has been filled."""
    make_folder(path.parent)
    descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with open(descriptor, "rb+") as file:
            yield Path(name)
            if durable:
                sync_file(file.fileno())
        os.replace(name, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(name)
    if durable:
        sync_folder(path.parent)


def write_whole(path: Path, data: bytes, *, durable: bool = True) -> None:
    with staged(path, durable=durable) as part:
        part.write_bytes(data)


class Lock:
    """Held until released or until the process dies, however it dies."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor: int | None = descriptor

    @staticmethod
    def take(path: Path) -> "Lock | None":
        make_folder(path.parent)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            os.close(descriptor)
            return None
        return Lock(descriptor)

    @staticmethod
    def is_held(path: Path) -> bool:
        with suppress(OSError):
            if (lock := Lock.take(path)) is None:
                return True
            lock.release()
        return False

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
