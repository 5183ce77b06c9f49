"""Why I could not sit down, and what to do about it."""

import socket

from p2p_sequence.errors import CodeNeeded, Failure
from p2p_sequence.network.handshake import OtherKey, OtherVersion
from p2p_sequence.wire.fields import PROTOCOL_VERSION

_ANOTHER = "Ask the host for a new table, or open your own with `p2p-sequence host`."
_REFUSALS = {
    "full": ("That table is full.", _ANOTHER),
    "started": (
        "The game at that table has already started, with every seat taken.",
        "If you were playing in it, run `p2p-sequence resume`; if not, wait for a new table.",
    ),
    "removed": ("The host has removed you from the table.", _ANOTHER),
    "key": (
        "Someone with your key is already at that table.",
        "If you copied your data folder from another computer, choose another --name.",
    ),
    "locked": ("That table is locked with a code.", "Ask the host for it, and add --code CODE."),
    "code": ("That code is not this table's.", "Check it with the host, and try again."),
    "guesses": (
        "The table has had too many wrong codes.",
        "Check the code with the host, wait half a minute, and try again.",
    ),
    "no code": (
        "That table has no code, so it may not be the one that you meant.",
        "Check with the host, and leave out --code to join it all the same.",
    ),
}


class NobodyThere(Failure):
    """Nothing answered. The host may only be late."""


def refusal(reason: str) -> Failure:
    cause, advice = _REFUSALS.get(reason, ("The host would not seat you.", _ANOTHER))
    return (CodeNeeded if reason in ("locked", "code") else Failure)(cause, advice)


def unreachable(where: str, error: Exception) -> Failure:
    doctor = "Check the address in the host's lobby, or run `p2p-sequence doctor` with it."
    match error:
        case OtherVersion(version=version):
            return Failure(
                f"The host of {where} speaks protocol version {version}, "
                f"and you speak version {PROTOCOL_VERSION}.",
                f"{'You' if version > PROTOCOL_VERSION else 'They'} should upgrade p2p-sequence.",
            )
        case OtherKey():
            return NobodyThere(f"Someone else now answers at {where}.", doctor)
        case socket.gaierror():
            return NobodyThere(f"No table or computer called {where} was found.", doctor)
        case ConnectionRefusedError():
            return NobodyThere(f"No table is open at {where}: the connection was refused.", doctor)
        case TimeoutError():
            return NobodyThere(f"No table answered at {where}; a firewall may block it.", doctor)
        case OSError() | EOFError():
            return NobodyThere(f"No table could be reached at {where}.", doctor)
    return Failure(f"What answers at {where} is not a p2p-sequence table.", doctor)
