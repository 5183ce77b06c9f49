"""Why I could not listen, reach a table, or sit down at it."""

import socket
from dataclasses import dataclass
from typing import Literal

from p2p_sequence.errors import Failure
from p2p_sequence.network.handshake import NobodyWaiting, OtherKey, OtherVersion
from p2p_sequence.network.invitation import spell_relay
from p2p_sequence.network.transit import RelayDown


class BadBind(Failure):
    """The address to listen on is not one of this computer's."""


@dataclass(eq=False)
class PortInUse(Failure):
    port: int


@dataclass(eq=False)
class NotAdmitted(Failure):
    reason: str
    """As the host gave it, so it may be anything."""


@dataclass(eq=False)
class CodeNeeded(Failure):
    """The table is locked, and its code was missing or mistyped. Another try may work."""

    tried: bool


class NobodyThere(Failure):
    """Nothing answered. The host may only be late."""


@dataclass(eq=False)
class Unreachable(NobodyThere):
    where: str
    sign: Literal["other key", "no such name", "refused", "timeout", "other"]


@dataclass(eq=False)
class NoTableFound(NobodyThere):
    named: bool


@dataclass(eq=False)
class RelayUnreachable(NobodyThere):
    relay: str


class NobodyAtTheDoor(NobodyThere):
    """The invitation is sound and the relay works, but no table waits there."""


class NoWayThrough(NobodyThere):
    """The relay has paired my calls, but with nobody who holds the invitation."""


@dataclass(eq=False)
class NotATable(Failure):
    where: str


@dataclass(eq=False)
class ForeignVersion(Failure):
    """The other side speaks a version that this program does not."""

    newer: bool


def refusal(reason: str) -> Failure:
    """What the reason in a host's `Refuse` means."""
    return CodeNeeded(reason == "code") if reason in ("locked", "code") else NotAdmitted(reason)


def not_through(error: Exception) -> Failure:
    """What an error in calling through a relay means."""
    match error:
        case OtherVersion(newer=newer):
            return ForeignVersion(newer)
        case RelayDown(relay=relay):
            return RelayUnreachable(spell_relay(relay))
        case NobodyWaiting() | OtherKey():
            return NobodyAtTheDoor()
    return NoWayThrough()


def unreachable(where: str, error: Exception) -> Failure:
    """What an error in dialling or knocking means."""
    match error:
        case OtherVersion(newer=newer):
            return ForeignVersion(newer)
        case OtherKey():
            return Unreachable(where, "other key")
        case socket.gaierror():
            return Unreachable(where, "no such name")
        case ConnectionRefusedError():
            return Unreachable(where, "refused")
        case TimeoutError():
            return Unreachable(where, "timeout")
        case OSError() | EOFError():
            return Unreachable(where, "other")
    return NotATable(where)
