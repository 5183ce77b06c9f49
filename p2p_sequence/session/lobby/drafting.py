"""The plan that the host's seats, guests and setup make."""

from msgspec.structs import replace

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.session.lobby.common import Newcomer
from p2p_sequence.session.lobby.guests import GuestList
from p2p_sequence.session.lobby.seating_plan import SeatingPlan, is_person
from p2p_sequence.session.options import Setup
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire.lobby import Member, Plan
from p2p_sequence.wire.signed import VERSION_1_CUSTOMS, Customs


def draft_plan(
    host: Newcomer,
    setup: Setup,
    seating: SeatingPlan,
    guests: GuestList,
    now: float,
    *,
    ready: bool,
) -> Plan:
    protocol = guests.protocol
    stand_ins = host.wait is None if setup.stand_ins is None else setup.stand_ins
    bots = bot_keys(host, seating) if protocol == 1 else {}
    me = Member(host.name, host.key.public, host.nonce, 2, ready, False)
    return Plan(
        protocol,
        terms_of(setup.settings),
        VERSION_1_CUSTOMS if protocol == 1 else Customs(stand_ins, setup.clock, setup.hints),
        (me, *(guest.member(now) for guest in guests.seated)),
        tuple(guest.member(now) for guest in guests.watchers),
        tuple(
            replace(seat, key=bots[place].public) if seat and place in bots else seat
            for place, seat in enumerate(seating.seats)
        ),
    )


def bot_keys(host: Newcomer, seating: SeatingPlan) -> dict[int, SigningKey]:
    """Version 1 gives each bot a key."""
    return {
        place: SigningKey(digest("secret", host.secret, b"bot", bytes([place])))
        for place, seat in enumerate(seating.seats)
        if seat and not is_person(seat)
    }
