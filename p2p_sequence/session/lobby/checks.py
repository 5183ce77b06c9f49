"""From a plan to the charter that it must become, and a guest's checks of a plan."""

from collections.abc import Collection, Sequence

from p2p_sequence.rules.settings import MAX_PLAYERS, is_a_length
from p2p_sequence.session.seating import everyone, is_form_of, is_person
from p2p_sequence.table.causes import BadCharter
from p2p_sequence.table.log.charter import SHORTEST_CLOCK, draft2, settings_of
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import PROTOCOL_VERSION
from p2p_sequence.wire.lobby import Applicant, Member, Occupant, Party, Plan, Played
from p2p_sequence.wire.signed import Charter2, Computer, Seat2
from p2p_sequence.wire.text import name_key


def charter_of(plan: Plan) -> Charter2:
    keys = [member.key for member in plan.members]
    computers = (Computer(member.name, member.key, member.nonce) for member in plan.members)
    seats = (Seat2(it.name, keys.index(it.computer), it.kind) for it in plan.seats if it)
    return draft2(settings_of(plan.terms), plan.customs, computers, seats)


def check_plan(plan: Plan, host: bytes, me: bytes, asked: Collection[Party]) -> None:
    """The plan must hang together, and hold me as I asked at the table that I dialled.

    All of it matters, since I may have to host the next lobby from it.
    """
    if plan.protocol != PROTOCOL_VERSION:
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
    numbers = [(seat.computer, seat.number) for seat in seats if is_person(seat)]
    if len(set(numbers)) != len(numbers):
        raise BadCharter("one person twice")
    if plan.customs.clock is not None and plan.customs.clock < SHORTEST_CLOCK:
        raise BadCharter("clock too short")
    if not is_a_length(plan.best_of):
        raise Malformed("no such match")
    for named in (seats, everyone(plan)):
        _check_readings(named)


def _check_mine(plan: Plan, me: bytes, asked: Collection[Party]) -> None:
    mine = [seat for seat in plan.seats if seat and seat.computer == me]
    member = next((each for each in everyone(plan) if each.key == me), None)
    applicants = {applicant for party in asked for applicant in party.players}
    if not (
        member
        and any(member.nonce == it.nonce and is_form_of(member.name, it.name) for it in asked)
        and all(any(_is_for(seat, applicant) for applicant in applicants) for seat in mine)
    ):
        raise BadCharter("not seated as asked")


def _is_for(seat: Occupant, applicant: Applicant) -> bool:
    same = (seat.number, seat.kind, seat.key) == (applicant.number, applicant.kind, None)
    return same and is_form_of(seat.name, applicant.name)


def _check_readings(named: Sequence[Occupant | Member]) -> None:
    if len({name_key(each.name) for each in named}) != len(named):
        raise BadCharter("names read alike")


def check_played(game: Played) -> None:
    if len(game.teams) < 2 or (game.winner is not None and game.winner >= len(game.teams)):
        raise Malformed("no such team")
    if sum(map(len, game.teams)) > MAX_PLAYERS:
        raise Malformed("too many players")
    if not is_a_length(game.best_of):
        raise Malformed("no such match")
