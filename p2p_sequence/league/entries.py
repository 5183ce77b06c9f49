"""The little that a league needs of one record."""

import os
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.league.causes import NotCounted, NotFound
from p2p_sequence.storage.records import audit_file
from p2p_sequence.table.events import Audit, Signature
from p2p_sequence.table.outcomes import SeatOutcome, seat_outcome

Ending: TypeAlias = Literal["played out", "claim", "disputed", "cheat", "unfinished"]


class Entrant(Struct, frozen=True, order=True):
    name: str
    key: bytes
    """That of the computer which held the seat."""
    bot: bool = False


class Entry(Struct, frozen=True):
    table: bytes
    ending: Ending
    results: tuple[tuple[Entrant, SeatOutcome], ...]
    """By seat."""
    computers: dict[int, Entrant]
    cheats: tuple[Entrant, ...] = ()
    signed: tuple[Signature, ...] = ()


def check(path: Path) -> Entry | Failure:
    if not os.path.lexists(path):
        return NotFound()
    if os.path.islink(path) and os.path.isdir(path):
        return NotCounted("link")
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        # Reading a pipe or a device might never end.
        return NotCounted("special file")
    try:
        return entry_of(audit_file(path))
    except Failure as failure:
        return failure


def entry_of(audit: Audit) -> Entry:
    verdict, players = audit.verdict, audit.players
    # At version 1 a bot has a key of its own, but its computer answers for it.
    keys = {it.computer: key for it, key in reversed([*zip(players, audit.keys, strict=True)])}
    keys |= {it.computer: audit.keys[n] for n, it in enumerate(players) if it.kind != "bot"}
    results = tuple(
        (
            Entrant(player.name, keys[player.computer], player.kind == "bot"),
            seat_outcome(verdict, players, audit.settings, seat),
        )
        for seat, player in enumerate(players)
    )
    computers = {n: Entrant(audit.computers[n], key) for n, key in keys.items()}
    cheats = tuple(computers[n] for n in audit.cheating_computers)
    ending: Ending
    match verdict.result and verdict.result.reason:
        case None:
            ending = "unfinished"
        case "cheat" | "disputed" as reason:
            ending = reason
        case _:
            ending = "claim" if verdict.is_claim else "played out"
    return Entry(audit.table, ending, results, computers, cheats, audit.signed)
