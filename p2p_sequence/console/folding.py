"""Lines for a person, broken between words for a terminal that would break them anywhere."""

import re
import shutil
import sys
import unicodedata
from typing import TextIO

from p2p_sequence.presenter.wording.phrases import plain_text

_NARROWEST = 30

_WHOLE = (
    r"`[^`]*`",
    # A command that is not in backticks stands alone or after a colon, and ends its line.
    r"(?:^|(?<=: ))(?:p2p-sequence|sudo) .*",
    r"(?:(?<=type: )|(?<=as in: ))[^,]*(?=$|,),?",
    r"--[a-z-]+ [A-Z]+\b",
    # A path may hold spaces, so it runs on to the last word that has a separator.
    r"(?<!\S)(?:~?/|[A-Za-z]:\\|\\\\)(?:[^`]*[/\\])?",
)
_PIECE = re.compile(rf"( *)((?:{'|'.join(_WHOLE)}|[^ ])+)")


def say(*lines: str, indent: int = 2) -> None:
    """Print for a person. Nothing that a peer wrote can act on the terminal."""
    for line in lines:
        print(fitted(plain_text(line), sys.stdout, indent), flush=True)


def fitted(text: str, stream: TextIO, indent: int) -> str:
    """Folded for a terminal. A pipe or a file gets each line whole."""
    if not stream.isatty():
        return text
    return folded(text, max(_NARROWEST, shutil.get_terminal_size().columns - 1), indent)


def folded(text: str, width: int, indent: int = 2) -> str:
    """Paths and commands stay whole. The indent tells a line that runs on from a new one."""
    body = text.lstrip(" ")
    lines = [text.removesuffix(body)]
    for gap, piece in _PIECE.findall(body):
        if lines[-1].strip() and _columns(lines[-1] + gap + piece) > width:
            lines.append(" " * indent + piece)
        else:
            lines[-1] += gap + piece
    return "\n".join(lines)


def _columns(text: str) -> int:
    """prompt_toolkit can count these too, but is slow to import."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )
