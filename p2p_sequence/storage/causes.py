"""What can go wrong with the data folder and with records."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from p2p_sequence.errors import Failure

Trouble: TypeAlias = Literal["full", "gone", "busy", "other"]
"""The disk is full, the folder was deleted, another process holds the file, or none of these."""

Task: TypeAlias = Literal["key", "lock", "new game", "game", "record"]
"""What was being written."""


@dataclass(eq=False)
class NotWritten(Failure):
    task: Task
    path: Path
    """A file in one of the data folder's own folders."""
    trouble: Trouble
    detail: str
    """What the system said."""


@dataclass(eq=False)
class DamagedKey(Failure):
    path: Path


@dataclass(eq=False)
class GameInUse(Failure):
    """Another process holds this game's lock."""

    game: str


@dataclass(eq=False)
class ReusedTableId(Failure):
    """A new game would take the place of a saved one."""


@dataclass(eq=False)
class UnusableJournal(Failure):
    path: Path


@dataclass(eq=False)
class Damaged(UnusableJournal):
    """The file was opened and read, and is not as it was written."""


@dataclass(eq=False)
class FromLaterRelease(UnusableJournal):
    pass


@dataclass(eq=False)
class NotOpened(UnusableJournal):
    """Nothing is known about what the file holds."""

    detail: str


@dataclass(eq=False)
class NoSuchGame(Failure):
    """No saved game is the one that was asked for, or can serve its purpose."""

    why: Literal[
        "none unfinished",
        "none finished",
        "unknown",
        "several",
        "over",
        "left",
        "unfinished",
        "never began",
    ]
    data_dir: Path


@dataclass(eq=False)
class NoSuchRecord(Failure):
    typed: str
    data_dir: Path


@dataclass(eq=False)
class UnreadableRecord(Failure):
    detail: str


@dataclass(eq=False)
class InvalidRecord(Failure):
    rejection: str
    """Its name in the specification."""
    error: Failure
    """What the referee raised."""
    kind: Literal["damaged", "no record", "later", "line ends", "final newline", "text"]
    """What the file seems to be, or to have been through."""
