"""Why the table refuses something, as values that the presenter puts into words."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.wire.record import BadRecord

FoulCode: TypeAlias = Literal[
    "malformed",
    "commitment",
    "key proof",
    "shuffle proof",
    "share proof",
    "not held",
    "wrong opening",
    "wrong card",
    "illegal move",
    "recast proof",
    "blind proof",
    "fork",
]


class Offence(Struct, frozen=True):
    """What a cheat did. The codes are the specification's."""

    code: FoulCode
    details: tuple[str, ...] = ()
    """The phase for `malformed`, the true and the named card for `wrong card`, and the move for
    `illegal move`."""


CharterFlaw: TypeAlias = Literal[
    "another version",
    "another board",
    "no such table",
    "wrong number of seats",
    "unsound key",
    "one key twice",
    "one name twice",
    "bot run by nobody",
    "seats and computers differ",
    "clock too short",
    # These are found by a guest, who compares the charter with the lobby.
    "not seated as asked",
    "one person twice",
    "names read alike",
    "host not in seat 0",
    "guest runs a bot",
    "not the lobby's table",
    "before any seat",
]


@dataclass(eq=False)
class BadCharter(Failure):
    flaw: CharterFlaw


Rejection: TypeAlias = Literal[
    "encoding",
    "charter",
    "signature",
    "vote",
    "order",
    "not due",
    "incomplete",
    "unplayable",
    "no proof",
    "aside",
]


@dataclass(eq=False)
class BadLog(Failure):
    """Saved steps that no honest peer could have accepted. The codes are the specification's."""

    code: Rejection | FoulCode
    step: int | None = None
    reason: BadRecord | BadCharter | Offence | None = None
    seat: int | None = None
    """Whose offence it is."""


@dataclass(eq=False)
class NotAllowed(Failure):
    """This computer asked its own peer for something that it cannot do now."""

    reason: Literal[
        "not my seat",
        "needs version 2",
        "too fast",
        "no hints",
        "nobody to nudge",
        "nothing to undo",
        "out of the game",
    ]
