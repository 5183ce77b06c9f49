"""What a command hands to an `Evening`, and what it gets back."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from p2p_sequence.session.options import Setup
from p2p_sequence.table.events import Audit


class Opening(NamedTuple):
    command: Literal["menu", "host", "solo", "join", "watch", "resume", "replay"]
    setup: Setup | None = None
    """For `host` and `solo`."""
    bots: int = 0
    where: str | None = None
    """What followed `join`, `watch` or `resume`."""
    audit: Audit | None = None
    """For `replay`."""
    seats: int = 1
    """How many people share the keyboard, or how many seats the program answers for."""
    web: bool = False
    """Serve the pages for phones from the start."""
    reader: Literal["person", "pipe", "program"] = "person"
    """Who gives the input. A `pipe` is plain mode without a terminal: it is asked for no code, its
    search has a time limit, and a full table starts unasked. A `program` is `--json`."""


class Parting(NamedTuple):
    """How things stood when the evening ended, however it ended."""

    result: Callable[[], str] | None = None
    """Gives the last game's result in a sentence, if it came to one."""
    record: Path | None = None
    cheated: bool = False
    """That game was stopped by a cheat."""
    unfinished: str | None = None
    """The id of a saved game that `resume` would return to."""
