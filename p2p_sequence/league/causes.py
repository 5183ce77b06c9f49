"""Why a valid record does not count, and a folder that cannot be looked into."""

from dataclasses import dataclass
from typing import Literal

from p2p_sequence.errors import Failure


@dataclass(eq=False)
class NotCounted(Failure):
    why: Literal["unfinished", "one computer", "outranked", "contested", "disputed", "cheat"]


@dataclass(eq=False)
class NotFound(Failure):
    """Nothing is at a path that was named."""
