"""Lines from standard input, for an event loop, on every platform.

Windows cannot poll a console or a pipe, so a thread does the reading. It reads the unbuffered
stream: a thread that is blocked inside a buffered one aborts Python at exit.
"""

import asyncio
import codecs
import io
import locale
import re
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache

MAX_LINE = 4096
"""In bytes. The rest of a longer line is dropped, and its start ends in `CUT`."""
CUT = "…"

_LINE_END = re.compile(rb"\r\n?|\n")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Lines:
    """Reads only when asked, so that a flood of input waits in the pipe and not in memory."""

    def __init__(self, read_bytes: Callable[[], bytes], interactive: bool) -> None:
        self.interactive = interactive
        """A person is typing, as opposed to a pipe or a file that may run ahead of the game."""
        self._read_bytes = read_bytes
        self._buffer = b""
        self._after_return = False
        self._fresh = True
        self._ended = False
        self._utf16: codecs.IncrementalDecoder | None = None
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
        line = b""
        while self._buffer or self._fill():
            end = _LINE_END.search(self._buffer)
            if end is None:
                line, self._buffer = (line + self._buffer)[: MAX_LINE + 1], b""
                continue
            line += self._buffer[: end.start()]
            self._buffer = self._buffer[end.end() :]
            self._after_return = end[0] == b"\r" and not self._buffer
            return _decode(line)
        return _decode(line) if line else None

    def _fill(self) -> bool:
        while not (self._buffer or self._ended):
            chunk = self._read_bytes()
            self._ended = not chunk
            # Windows PowerShell saves text as UTF-16.
            if self._fresh and chunk.startswith(_UTF16_MARKS):
                self._utf16 = codecs.getincrementaldecoder("utf-16")("replace")
            if self._utf16:
                chunk = self._utf16.decode(chunk).encode()
            self._buffer = chunk.removeprefix(b"\n") if self._after_return else chunk
            self._fresh = self._after_return = False
        return bool(self._buffer)


def _decode(line: bytes) -> str:
    if len(line) > MAX_LINE:
        return line[:MAX_LINE].decode(errors="replace") + CUT
    try:
        return line.decode("utf-8-sig")
    except UnicodeError:
        return line.decode(locale.getencoding(), errors="replace")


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
