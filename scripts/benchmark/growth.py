"""What must not grow: memory with the games of an evening, and waits with the games saved."""

import os
import secrets
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from p2p_sequence.storage import evenings
from p2p_sequence.storage.recency import mark_played
from p2p_sequence.storage.store import Store, game_id
from scripts.benchmark.processes import LIMIT, PROGRAM

CHECKPOINTS = (10, 50, 100)
SAVED = (2000, 20)

_LOOPBACK = "--bind", "127.0.0.1", "--no-discovery"
_LAST_OF_THE_MENU = b"Quit"


def memory():
    """For a host and for its guest, the resident bytes after each game, by its number."""
    games = CHECKPOINTS[-1]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:

        def attend(name, *address):
            program = sys.executable, "-m", "scripts.benchmark.attendee"
            command = [*program, Path(folder, name), str(games), *address]
            lines = stack.enter_context(_running(command, stdout=subprocess.PIPE)).stdout
            return lines, int(lines.readline())

        host, port = attend("host")
        guest, _ = attend("guest", f"127.0.0.1:{port}")
        return {
            who: {game: int(lines.readline()) for game in range(1, games + 1)}
            for who, lines in (("host", host), ("guest", guest))
        }


@contextmanager
def data_folders():
    """One for each of `SAVED`. The latest game in each is the same unfinished one."""
    with tempfile.TemporaryDirectory() as root:
        sample, quiet = Path(root, "sample"), {"input": b"", "capture_output": True}
        solo = [*PROGRAM, "solo", "--json", "--data-dir", sample]
        subprocess.run([*solo, "--auto", "normal"], check=True, **quiet)
        # It saves the game and fails when its input ends.
        subprocess.run(solo, check=False, **quiet)
        folders = [shutil.copytree(sample, Path(root, str(count))) for count in SAVED]
        for folder, count in zip(folders, SAVED, strict=True):
            _fill(Store(folder), count)
        os.sync()
        yield folders


def _fill(store, count):
    """Every copy of the finished game has an evening of its own, which is the most there can be."""
    unfinished, finished = store.games()
    for _ in range(count - 2):
        game, evening = game_id(secrets.token_bytes(32), 0), f"table-{secrets.token_hex(4)}"
        for old, new in ((finished.id, game), (finished.notes.evening, evening)):
            for folder in ("games", "records", "evenings"):
                for suffix in (".sqlite", ".sqlite-journal", ".record", ".evening", ".lock"):
                    if (path := store.data_dir / folder / f"{old}{suffix}").exists():
                        shutil.copyfile(path, path.with_stem(new))
        saved = evenings.path_of(store.data_dir, evening)
        saved.write_bytes(saved.read_bytes().replace(finished.id.encode(), game.encode()))
        _put_first(store, game, evening)
    _put_first(store, unfinished.id, unfinished.notes.evening)


def _put_first(store, game, evening):
    mark_played(store.journal_path(game))
    mark_played(evenings.path_of(store.data_dir, evening))


def menu(folder):
    """Seconds from the launch of the bare command in a terminal until it has drawn its menu."""
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (30, 100))
    command = [*PROGRAM, *_LOOPBACK, "--data-dir", folder]
    streams = {"stdin": terminal, "stdout": terminal, "env": {**os.environ, "TERM": "xterm"}}
    start, drawn = time.perf_counter(), b""
    with open(screen, "rb", 0) as output, _running(command, **streams):
        os.close(terminal)
        while _LAST_OF_THE_MENU not in drawn:
            if not select.select([output], [], [], LIMIT)[0]:
                raise TimeoutError(f"The menu did not come: {drawn!r}")
            drawn += output.read(1 << 16)
        return time.perf_counter() - start


def resume(folder):
    """Seconds from the launch of `resume` until it asks for a move."""
    command = [*PROGRAM, "resume", "--json", *_LOOPBACK, "--data-dir", folder]
    start = time.perf_counter()
    with _running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        next(line for line in process.stdout if b'"event": "turn"' in line)
        return time.perf_counter() - start


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()
