"""Runs the bots of this computer, without holding up its event loop.

`hard` searches in another process: a busy thread would fight every curve multiplication for the
GIL. That process is a plain child on two pipes. It inherits nothing else, and it ends when its
input does, which the operating system sees to however the parent dies.
"""

import asyncio
import pickle
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from p2p_sequence.bots import levels
from p2p_sequence.bots.reasons import Reason
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

THINK_MS = 500

CHILD_FLAG = "--be-the-thinker"
"""The single executable runs no Python but its own, and is asked for `serve` by this."""

# The child takes our import path, so that it runs this very copy of the package.
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Thinker:
    def __init__(self, think_ms: int = THINK_MS) -> None:
        self._think_ms = think_ms
        # One thread makes each exchange whole, so a cancelled caller's answer reaches nobody else.
        self._queue = ThreadPoolExecutor(1, "thinker")
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()

    async def choose(self, view: View, level: str) -> Move:
        if level == "hard":
            move, _ = await self.advise(view)
            return move
        return levels.choose(view, level, random.getrandbits(64), lambda: True)

    async def advise(self, view: View) -> tuple[Move, Reason]:
        """The move that `hard` would make, and its reason."""
        if not self._closed:
            loop = asyncio.get_running_loop()
            if answer := await loop.run_in_executor(self._queue, self._ask, view):
                return answer
        # A lost child must not cost the game, and a move without search is still a good one.
        return _think(view, 0)

    def close(self) -> None:
        with self._starting:
            self._closed = True
            if child := self._child:
                child.kill()
        self._queue.shutdown()
        self._bury()

    def _ask(self, view: View) -> tuple[Move, Reason] | None:
        try:
            with self._starting:
                if self._closed:
                    return None
                child = self._child = self._child or _start_child()
            assert child.stdin and child.stdout
            pickle.dump((view, self._think_ms), child.stdin)
            child.stdin.flush()
            answer: tuple[Move, Reason] = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._bury()
            return None
        return answer

    def _bury(self) -> None:
        child, self._child = self._child, None
        if child:
            # Leaving the block closes the pipes, which may be broken, and reaps the process.
            with suppress(OSError), child:
                child.kill()


def _start_child() -> "subprocess.Popen[bytes]":
    # Outside the terminal's process group, Ctrl-C reaches the parent alone.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    arguments = [CHILD_FLAG] if hasattr(sys, "frozen") else ["-c", _CHILD, *sys.path]
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )


def _think(view: View, think_ms: int) -> tuple[Move, Reason]:
    deadline = time.perf_counter() + think_ms / 1000
    return levels.advise(view, random.getrandbits(64), lambda: time.perf_counter() >= deadline)


def serve() -> None:
    with suppress(EOFError, OSError):
        while True:
            pickle.dump(_think(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
