"""Ports that cannot be opened, tables that cannot be reached, and a host's refusals."""

from p2p_sequence.language import Phrase, tr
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

_ANOTHER = Phrase("Ask the host for a new table, or open your own with `p2p-sequence host`.")
_DOCTOR = Phrase("Check the address in the host's lobby, or run `p2p-sequence doctor` with it.")
_REFUSED = Phrase("The host would not seat you.")
_REFUSALS = {
    "full": (
        Phrase("That table is full."),
        Phrase("You can follow its game with `p2p-sequence watch`."),
    ),
    "started": (
        Phrase("The game at that table has already started, with every seat taken."),
        Phrase(
            "If you were playing in it, run `p2p-sequence resume`; if not, `p2p-sequence "
            "watch` follows it and shows how to get a seat."
        ),
    ),
    "removed": (Phrase("The host has removed you from the table."), _ANOTHER),
    "key": (
        Phrase("Someone with your key is already at that table."),
        Phrase("If you copied your data folder from another computer, choose another --name."),
    ),
    "guesses": (
        Phrase("The table has had too many wrong codes."),
        Phrase("Check the code with the host, wait half a minute, and try again."),
    ),
    "no code": (
        Phrase("That table has no code, so it may not be the one that you meant."),
        Phrase(
            "Leave out --code to join it all the same: a code of six digits is only for phones."
        ),
    ),
    "name": (
        Phrase("That table takes no name that shows nothing."),
        Phrase("Give another --name."),
    ),
    "crowded": (
        Phrase("That table has as many watchers as it can take."),
        Phrase("Try again when one has gone."),
    ),
}
_SIGNS = {
    "other key": Phrase("Someone else now answers at {where}."),
    "no such name": Phrase("No table or computer called {where} was found."),
    "refused": Phrase("No table is open at {where}: the connection was refused."),
    "timeout": Phrase("No table answered at {where}; a firewall may block it."),
    "other": Phrase("No table could be reached at {where}."),
}


@wording_of.register
def _bad_bind(_: BadBind) -> Explanation:
    return Explanation(
        tr("The address given to --bind is not one of this computer's."),
        tr("Leave --bind out, or run `p2p-sequence doctor` to list the addresses."),
    )


@wording_of.register
def _port_in_use(cause: PortInUse) -> Explanation:
    return Explanation(
        tr("Port {port} is already in use, or is not open to you.", port=cause.port),
        tr("Choose another with --port, or --port 0 for any free one."),
    )


@wording_of.register
def _not_admitted(cause: NotAdmitted) -> Explanation:
    return Explanation.of(*_REFUSALS.get(cause.reason, (_REFUSED, _ANOTHER)))


@wording_of.register
def _code_needed(cause: CodeNeeded) -> Explanation:
    if cause.tried:
        return Explanation(
            tr("That code is not this table's."),
            tr(
                "Check it with the host: computers need another code than the six digits for "
                "phones."
            ),
        )
    return Explanation(
        tr("That table is locked with a code."), tr("Ask the host for it, and add --code CODE.")
    )


@wording_of.register
def _unreachable(cause: Unreachable) -> Explanation:
    return Explanation.of(_SIGNS[cause.sign], _DOCTOR, where=cause.where)


@wording_of.register
def _no_table_found(cause: NoTableFound) -> Explanation:
    if cause.named:
        return Explanation(
            tr("No table of that name was found."),
            tr("Run `p2p-sequence join` alone to see the tables, or give the host's address."),
        )
    return Explanation(
        tr("No open table was found."),
        tr("Give the address in the host's lobby after `join`, or run `p2p-sequence doctor`."),
    )


@wording_of.register
def _not_a_table(cause: NotATable) -> Explanation:
    return Explanation(
        tr("What answers at {where} is not a p2p-sequence table.", where=cause.where), _DOCTOR()
    )


@wording_of.register
def _foreign_version(cause: ForeignVersion) -> Explanation:
    if cause.newer:
        text = tr("The host has a newer p2p-sequence, which cannot play with yours.")
        return Explanation(text, tr("You should upgrade p2p-sequence."))
    text = tr("The host has an older p2p-sequence, which cannot play with yours.")
    return Explanation(text, tr("They should upgrade p2p-sequence."))
