"""What is news between one plan and the next."""

from collections.abc import Iterator

from p2p_sequence.session.events import (
    Arrived,
    Away,
    Departed,
    FellBack,
    LobbyEvent,
    Onlooker,
    Readied,
    Renamed,
    SetupChanged,
)
from p2p_sequence.session.lobby.charters import everyone
from p2p_sequence.session.lobby.seating_plan import is_person
from p2p_sequence.session.options import Setup
from p2p_sequence.table.log.charter import settings_of
from p2p_sequence.wire.lobby import Occupant, Plan


def setup_of(plan: Plan) -> Setup:
    customs = plan.customs
    return Setup(settings_of(plan.terms), customs.stand_ins, customs.clock, customs.hints)


def outdated(plan: Plan) -> tuple[str, ...]:
    """The computers that speak only version 1."""
    return tuple(member.name for member in plan.members if member.protocol == 1)


def changes(before: Plan | None, plan: Plan, me: bytes, removed: set[str]) -> Iterator[LobbyEvent]:
    """`removed` are the names of those whom the host put out. A plan does not say."""
    if before:
        yield from _people(before, plan, removed)
        yield from _computers(before, plan, me)
        same_version = before.protocol == plan.protocol
        if before.terms != plan.terms or (same_version and before.customs != plan.customs):
            yield SetupChanged(setup_of(plan))
    if plan.protocol == 1 and not (before and before.protocol == 1):
        yield FellBack(outdated(plan))


def _people(before: Plan, plan: Plan, removed: set[str]) -> Iterator[LobbyEvent]:
    were, are = _by_identity(before), _by_identity(plan)
    # A computer that has started again gives its people new numbers.
    stayed = {(seat.computer, seat.name) for seat in were.values()}
    stayed &= {(seat.computer, seat.name) for seat in are.values()}
    for who, seat in were.items():
        if who not in are and (seat.computer, seat.name) not in stayed:
            yield Departed(seat.name, seat.name in removed)
    for who, seat in are.items():
        if (seat.computer, seat.name) in stayed:
            continue
        if who in were:
            yield Renamed(were[who].name, seat.name)
        else:
            place = plan.seats.index(seat)
            last = before.seats[place] if place < len(before.seats) else None
            yield Arrived(seat.name, last.name if last and not is_person(last) else None)


def _computers(before: Plan, plan: Plan, me: bytes) -> Iterator[LobbyEvent]:
    were = {member.key: member for member in everyone(before)}
    keys = {member.key for member in everyone(plan)}
    for watcher in before.watchers:
        if watcher.key not in keys:
            yield Onlooker(watcher.name, watching=False)
    for watcher in plan.watchers:
        if watcher.key not in were:
            yield Onlooker(watcher.name, watching=True)
    for member in plan.members:
        if member.key != me and (was := were.get(member.key)):
            if was.away != member.away:
                yield Away(member.name, member.away)
            if was.ready != member.ready and was in before.members:
                yield Readied(member.name, member.ready)


def _by_identity(plan: Plan) -> dict[tuple[bytes, int], Occupant]:
    return {(seat.computer, seat.number): seat for seat in plan.seats if seat and is_person(seat)}
