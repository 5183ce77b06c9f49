"""The standard streams, which may be closed, narrow in their encoding, or not a terminal."""

import io
import os
import sys
from typing import TextIO


def prepare_streams() -> None:
    """Make sure that all three streams exist, and that no name is too exotic to print."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: SIM115
        elif mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def discard(stream: TextIO) -> None:
    """Send a broken stream's unwritten text nowhere, or Python tries again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def shows_suits() -> bool:
    try:
        "♠♥♦♣".encode(sys.stdout.encoding)
    except UnicodeError:
        return False
    return True


def has_screen() -> bool:
    """Whether a full-screen console would work here."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    if sys.platform == "win32":
        from prompt_toolkit.output import create_output
        from prompt_toolkit.output.win32 import NoConsoleScreenBufferError

        try:
            create_output()
        except NoConsoleScreenBufferError:  # Git Bash
            return False
    return os.environ.get("TERM", "").lower() not in ("dumb", "unknown")
