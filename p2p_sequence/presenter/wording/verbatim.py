"""Commands and paths inside sentences: spelled so that they can be pasted, and never broken."""

import re
import shlex
import sys
from pathlib import Path
from typing import Self

from p2p_sequence.filesystem import usual_data_dir

PROGRAM = "p2p-sequence"

_SAFE_ON_WINDOWS = re.compile(r"[\w.:\\/-]+")


class Verbatim(str):
    """A line that knows which of its parts may not be broken. Anywhere else it is a plain string.

    Text between backticks is never broken either, so a command written that way needs no more.
    """

    whole: tuple[str, ...]

    def __new__(cls, text: str, *whole: object) -> Self:
        line = super().__new__(cls, text)
        line.whole = tuple(map(str, whole))
        return line


def whole_parts(text: str) -> tuple[str, ...]:
    return text.whole if isinstance(text, Verbatim) else ()


def joined(*sentences: str) -> Verbatim:
    parts = (part for sentence in sentences for part in whole_parts(sentence))
    return Verbatim(" ".join(filter(None, sentences)), *parts)


def command(*words: object, data_dir: Path | None = None) -> str:
    """One of our own command lines. It names a data folder unless that is the usual one."""
    if data_dir is not None and data_dir != usual_data_dir():
        words = (*words, "--data-dir", data_dir)
    return " ".join((PROGRAM, *(quoted(str(word)) for word in words)))


def quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    # Double quotes are the only kind that both cmd and PowerShell read. No path holds one.
    return word if _SAFE_ON_WINDOWS.fullmatch(word) else f'"{word}"'
