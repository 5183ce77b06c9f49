"""Why a valid record does not count."""

from dataclasses import dataclass
from typing import Literal

from p2p_sequence.errors import Failure


@dataclass(eq=False)
class NotCounted(Failure):
    why: Literal[
        "unfinished",
        "one computer",
        "early",
        "outranked",
        "contested",
        "disputed",
        "cheat",
        "link",
        "special file",
    ]


@dataclass(eq=False)
class NotFound(Failure):
    """Nothing is at a path that was named."""
