"""From a plan to the charter that it must become, and a guest's checks of both."""

from collections.abc import Collection, Sequence

from p2p_sequence.session.lobby.seating_plan import is_form_of, is_person
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.log.charter import draft, draft2, settings_of, table_id
from p2p_sequence.table.log.words import words_for
from p2p_sequence.wire.link import Roster, Start, Whereabouts
from p2p_sequence.wire.lobby import Applicant, Member, Occupant, Plan, Start2
from p2p_sequence.wire.signed import VERSION_1_CUSTOMS, AnyCharter, Charter, Computer, Seat, Seat2
from p2p_sequence.wire.text import name_key


def everyone(plan: Plan) -> tuple[Member, ...]:
    return (*plan.members, *plan.watchers)


def charter_of(plan: Plan) -> AnyCharter:
    settings = settings_of(plan.terms)
    if plan.protocol == 1:
        return draft(settings, filter(None, roster_of(plan).seats))
    keys = [member.key for member in plan.members]
    computers = (Computer(member.name, member.key, member.nonce) for member in plan.members)
    seats = (Seat2(it.name, keys.index(it.computer), it.kind) for it in plan.seats if it)
    return draft2(settings, plan.customs, computers, seats)


def start_of(charter: AnyCharter, peers: Sequence[Whereabouts]) -> Start | Start2:
    if isinstance(charter, Charter):
        return Start(charter, tuple(peers))
    return Start2(charter, tuple(peers))


def roster_of(plan: Plan) -> Roster:
    """A version 1 table, as version 1 shows it."""
    nonces = {member.key: member.nonce for member in plan.members}
    seats = (
        Seat(it.name, it.key or it.computer, nonces[it.computer], 0 if it.key else None)
        if it
        else None
        for it in plan.seats
    )
    return Roster(plan.terms, tuple(seats))


def plan_of(roster: Roster, me: bytes, number: int, kind: str) -> Plan:
    """A version 1 host's roster, in which my one player has this number and kind."""
    people = [seat for seat in roster.seats if seat and seat.runner is None]
    if not people or people[0] != roster.seats[0]:
        raise BadCharter("host not in seat 0")
    if any(seat and seat.runner not in (None, 0) for seat in roster.seats):
        raise BadCharter("guest runs a bot")

    def occupant(seat: Seat) -> Occupant:
        if seat.runner is not None:
            return Occupant(people[0].key, 0, seat.name, "bot", seat.key)
        if seat.key == me:
            return Occupant(me, number, seat.name, kind, None)
        return Occupant(seat.key, 0, seat.name, "keyboard", None)

    # A roster does not say what the other guests speak, so only the host is asked to upgrade.
    members = tuple(
        Member(seat.name, seat.key, seat.nonce, 2 if n else 1, True, False)
        for n, seat in enumerate(people)
    )
    seats = tuple(occupant(seat) if seat else None for seat in roster.seats)
    return Plan(1, roster.terms, VERSION_1_CUSTOMS, members, (), seats)


def roster_words(roster: Roster) -> tuple[str, ...]:
    """Once a version 1 table is full, these are the words of the game's own id."""
    return words_for(table_id(draft(settings_of(roster.terms), filter(None, roster.seats))))


def check_plan(plan: Plan, host: bytes, me: Computer, asked: Collection[Applicant]) -> None:
    """The plan must hang together, and hold me as I asked at the table that I dialled."""
    if plan.protocol not in (1, 2):
        raise BadCharter("another version")
    if len(plan.seats) != settings_of(plan.terms).players:
        raise BadCharter("wrong number of seats")
    seats, keys = [seat for seat in plan.seats if seat], [each.key for each in everyone(plan)]
    if len(set(keys)) != len(keys):
        raise BadCharter("one key twice")
    _check_mine(plan, me, asked)
    if not plan.members or keys[0] != host or (plan.seats[0] and seats[0].computer != host):
        raise BadCharter("host not in seat 0")
    if {host, *(seat.computer for seat in seats)} != {member.key for member in plan.members}:
        raise BadCharter("seats and computers differ")
    if any(not is_person(seat) and seat.computer != host for seat in seats):
        raise BadCharter("guest runs a bot")
    for named in (seats, everyone(plan)):
        _check_readings(named)
    # Version 1 protects less, so the players must be shown for whose sake the table falls back.
    needed = any(member.protocol == 1 for member in plan.members)
    if plan.protocol == 1 and not (needed and plan.customs == VERSION_1_CUSTOMS):
        raise BadCharter("another version")


def _check_mine(plan: Plan, me: Computer, asked: Collection[Applicant]) -> None:
    mine = [seat for seat in plan.seats if seat and seat.computer == me.key]
    member = next((each for each in everyone(plan) if each.key == me.key), None)
    # At version 1 a computer has no name but its seat's.
    names = (me.name, *(applicant.name for applicant in asked))
    if not (
        member
        and member.nonce == me.nonce
        and any(is_form_of(member.name, name) for name in names)
        and len({seat.number for seat in mine}) == len(mine)
        and all(any(_is_for(seat, applicant) for applicant in asked) for seat in mine)
    ):
        raise BadCharter("not seated as asked")


def _is_for(seat: Occupant, applicant: Applicant) -> bool:
    same = (seat.number, seat.kind, seat.key) == (applicant.number, applicant.kind, None)
    return same and is_form_of(seat.name, applicant.name)


def _check_readings(named: Sequence[Occupant | Member]) -> None:
    if len({name_key(each.name) for each in named}) != len(named):
        raise BadCharter("names read alike")
