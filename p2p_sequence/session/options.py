"""What the user asked for, however they asked."""

from pathlib import Path

from msgspec import Struct

from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.players import LocalPlayer


class Options(Struct, frozen=True):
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
    players: tuple[LocalPlayer, ...] = (LocalPlayer("owner", "", "keyboard"),)
    """Who sits down at this computer when it hosts, joins or plays solo. It may be nobody."""


class Setup(Struct, frozen=True):
    """The table that a host asks for."""

    settings: Settings
    stand_ins: bool | None = None
    """None leaves it open: on for an attended host, unless a version 1 guest sits down."""
    clock: int | None = None
    """Seconds for a turn."""
    hints: bool = True
