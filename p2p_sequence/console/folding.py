"""Lines for a person, broken between words for a terminal that would break them anywhere."""

import re
import shutil
import sys
from collections.abc import Iterable
from typing import TextIO

from p2p_sequence.console.columns import columns
from p2p_sequence.presenter.wording.phrases import plain_text
from p2p_sequence.presenter.wording.verbatim import whole_parts

_NARROWEST = 30
_IN_BACKTICKS = r"`[^`]*`"


def say(*lines: str, label: str = "") -> None:
    """Print for a person, each line after the label and folded beneath it."""
    for line in lines:
        print(fitted(line, sys.stdout, label, len(label) or 2), flush=True)


def fitted(line: str, stream: TextIO, label: str = "", indent: int = 0) -> str:
    """Folded for a terminal, and unable to act on it. A pipe or a file gets the line whole."""
    text = label + plain_text(line)
    if not stream.isatty():
        return text
    width = max(_NARROWEST, shutil.get_terminal_size().columns - 1)
    return folded(text, width, indent, map(plain_text, whole_parts(line)))


def folded(text: str, width: int, indent: int = 2, whole: Iterable[str] = ()) -> str:
    """The parts in `whole` and text in backticks are never broken.

    The indent tells a line that runs on from a new one.
    """
    longest_first = sorted(filter(None, whole), key=len, reverse=True)
    unbroken = "|".join((_IN_BACKTICKS, *map(re.escape, longest_first), "[^ ]"))
    body = text.lstrip(" ")
    lines = [text.removesuffix(body)]
    for gap, piece in re.findall(rf"( *)((?:{unbroken})+)", body):
        if lines[-1].strip() and columns(lines[-1] + gap + piece) > width:
            lines.append(" " * indent + piece)
        else:
            lines[-1] += gap + piece
    return "\n".join(lines)
