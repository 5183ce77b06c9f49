"""What the user asked for, however they asked."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_PORT = 47474
HOST_PORTS = range(DEFAULT_PORT, DEFAULT_PORT + 4)
"""What a host tries in turn before it takes any free port."""


@dataclass(frozen=True, slots=True)
class Options:
    data_dir: Path
    name: str | None = None
    code: str | None = None
    """On a host, the empty string asks for a code to be made up."""
    port: int | None = None
    bind: str | None = None
    discovery: bool = True
    wait: float = 60
    auto: str | None = None
    """The level of the bot that plays my seat, if one does."""
    level: str = "normal"
    attended: bool = False
    """A person is watching: they vote, bots move slowly, and a search has no time limit."""
    arranges_teams: bool = False
    """The host can rearrange a full table, so a game of teams waits for `Session.begin`."""
