"""Ports that cannot be opened, tables that cannot be reached, and a host's refusals."""

from p2p_sequence.network.causes import (
    BadBind,
    CodeNeeded,
    ForeignVersion,
    NoTableFound,
    NotAdmitted,
    NotATable,
    PortInUse,
    Unreachable,
)
from p2p_sequence.presenter.wording.causes import Explanation, wording_of

_ANOTHER = "Ask the host for a new table, or open your own with `p2p-sequence host`."
_DOCTOR = "Check the address in the host's lobby, or run `p2p-sequence doctor` with it."
_REFUSALS = {
    "full": ("That table is full.", "You can follow its game with `p2p-sequence watch`."),
    "started": (
        "The game at that table has already started, with every seat taken.",
        "If you were playing in it, run `p2p-sequence resume`; "
        "if not, `p2p-sequence watch` follows it and shows how to get a seat.",
    ),
    "removed": ("The host has removed you from the table.", _ANOTHER),
    "key": (
        "Someone with your key is already at that table.",
        "If you copied your data folder from another computer, choose another --name.",
    ),
    "guesses": (
        "The table has had too many wrong codes.",
        "Check the code with the host, wait half a minute, and try again.",
    ),
    "no code": (
        "That table has no code, so it may not be the one that you meant.",
        "Leave out --code to join it all the same: a code of six digits is only for phones.",
    ),
    "name": ("That table takes no name that shows nothing.", "Choose another with --name."),
    "crowded": ("That table has as many watchers as it can take.", "Try again when one has gone."),
}
_SIGNS = {
    "other key": "Someone else now answers at {}.",
    "no such name": "No table or computer called {} was found.",
    "refused": "No table is open at {}: the connection was refused.",
    "timeout": "No table answered at {}; a firewall may block it.",
    "other": "No table could be reached at {}.",
}


@wording_of.register
def _bad_bind(_: BadBind) -> Explanation:
    return Explanation(
        "The address given to --bind is not one of this computer's.",
        "Leave --bind out, or run `p2p-sequence doctor` to list the addresses.",
    )


@wording_of.register
def _port_in_use(cause: PortInUse) -> Explanation:
    return Explanation(
        f"Port {cause.port} is already in use, or is not open to you.",
        "Choose another with --port, or --port 0 for any free one.",
    )


@wording_of.register
def _not_admitted(cause: NotAdmitted) -> Explanation:
    return Explanation(*_REFUSALS.get(cause.reason, ("The host would not seat you.", _ANOTHER)))


@wording_of.register
def _code_needed(cause: CodeNeeded) -> Explanation:
    if cause.tried:
        return Explanation(
            "That code is not this table's.",
            "Check it with the host: computers need another code than the six digits for phones.",
        )
    return Explanation(
        "That table is locked with a code.", "Ask the host for it, and add --code CODE."
    )


@wording_of.register
def _unreachable(cause: Unreachable) -> Explanation:
    return Explanation(_SIGNS[cause.sign].format(cause.where), _DOCTOR)


@wording_of.register
def _no_table_found(cause: NoTableFound) -> Explanation:
    if cause.named:
        return Explanation(
            "No table of that name was found.",
            "Run `p2p-sequence join` alone to see the tables, or give the host's address.",
        )
    return Explanation(
        "No table was found on this network.",
        "Give the address in the host's lobby after `join`, or run `p2p-sequence doctor`.",
    )


@wording_of.register
def _not_a_table(cause: NotATable) -> Explanation:
    return Explanation(f"What answers at {cause.where} is not a p2p-sequence table.", _DOCTOR)


@wording_of.register
def _foreign_version(cause: ForeignVersion) -> Explanation:
    table = cause.where or "the table"
    if cause.newer:
        text = f"The host of {table} has a newer p2p-sequence, which cannot play with yours."
        return Explanation(text, "You should upgrade p2p-sequence.")
    text = f"The host of {table} has an older p2p-sequence, which cannot play with yours."
    return Explanation(text, "They should upgrade p2p-sequence.")
