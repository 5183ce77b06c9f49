"""Lines from standard input, for an event loop, on every platform.

Windows cannot poll a console or a pipe, so a thread does the reading. No buffered stream lies
between it and the input: a thread that is blocked inside one aborts Python at exit.
"""

import asyncio
import io
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache

MAX_LINE = 4096
"""In characters. The rest of a longer line is dropped, and its start ends in `CUT`."""
CUT = "…"


class _Source(io.RawIOBase):
    """A stream of whatever `read_bytes` gives, up to its first empty answer."""

    name = "<input>"

    def __init__(self, read_bytes: Callable[[], bytes]) -> None:
        # A terminal can be read again after Ctrl-D, but the iterator stays at its end.
        self._chunks = iter(read_bytes, b"")

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        return next(self._chunks, b"")


class Lines:
    """Reads only when asked, so that a flood of input waits in the pipe and not in memory."""

    def __init__(self, read_bytes: Callable[[], bytes], interactive: bool) -> None:
        self.interactive = interactive
        """A person is typing, as opposed to a pipe or a file that may run ahead of the game."""
        self._text = io.TextIOWrapper(_Source(read_bytes), encoding="utf-8-sig", errors="replace")
        self._coming: Future[str | None] | None = None

    async def read(self) -> str | None:
        """The next line, or None at the end of input. Cancelling this loses no line."""
        if self._coming is None:
            coming = self._coming = Future()
            coming.set_running_or_notify_cancel()
            threading.Thread(target=lambda: coming.set_result(self._line()), daemon=True).start()
        line = await asyncio.wrap_future(self._coming)
        self._coming = None
        return line

    def _line(self) -> str | None:
        line = self._text.readline(MAX_LINE + 1)
        if line.endswith("\n") or len(line) <= MAX_LINE:
            return line.removesuffix("\n") if line else None
        while (rest := self._text.readline(MAX_LINE)) and not rest.endswith("\n"):
            pass
        return line[:MAX_LINE] + CUT


@cache
def standard_input() -> Lines:
    """One for the process, since a line that is on its way belongs to whoever asks next."""
    buffer = sys.stdin.buffer
    stream = buffer.raw if isinstance(buffer, io.BufferedReader) else buffer

    def read_bytes() -> bytes:
        try:
            # None means that another program left the stream non-blocking.
            while (chunk := stream.read(MAX_LINE)) is None:
                time.sleep(0.02)
        except (OSError, ValueError):  # The terminal hung up, or the stream was closed.
            return b""
        return chunk

    return Lines(read_bytes, sys.stdin.isatty())
