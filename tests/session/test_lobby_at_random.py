"""Whatever the other side says, and in whatever order, a lobby stays sound."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.lobby.charters import charter_of, check_plan, everyone, start_of
from p2p_sequence.session.lobby.guests import as_party
from p2p_sequence.session.options import Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.link import Join, Ping
from p2p_sequence.wire.lobby import Applicant, Leave, Remark, Shortage, SwitchTeam
from p2p_sequence.wire.signed import Computer
from tests.session.test_lobby import Room, carried, key_of, party

NAMES = ("ada", "ADA", "ada 2", "Bolt", "Nib", "\u0301", " x ", "n" * 20)
KEYS = [key_of(name).public for name in ("k", "l", "m", "n")]


def any_request(rng):
    if rng.random() < 0.15:
        return Join(rng.choice(NAMES), bytes(32), (), 0)
    players = tuple(
        Applicant(rng.randrange(3), rng.choice(NAMES), rng.choice(("phone", "bot", "cat")))
        for _ in range(rng.choice((0, 1, 1, 1, 2, 3)))
    )
    return replace(party(rng.choice(NAMES)), players=players, ready=rng.random() < 0.9)


def host_acts(rng, host):
    seat, other, player = rng.randrange(-1, 7), rng.randrange(-1, 7), rng.choice(("ada", "p", "q"))
    requests = (
        lambda: host.swap(seat, other),
        lambda: host.remove(seat),
        lambda: host.sit(LocalPlayer(player, rng.choice(NAMES), "phone")),
        lambda: host.stand(player),
        lambda: host.change_team(player),
        lambda: host.change_setup(Setup(Settings.choose(rng.choice((2, 3, 4, 6))))),
        host.fill_with_bots,
    )
    with suppress(Failure):
        rng.choice(requests)()


@pytest.mark.parametrize("seed", range(2))
def test_a_host_only_ever_shows_plans_that_its_guests_would_accept(seed):
    rng, started = random.Random(seed), 0
    for _ in range(25):
        room, asked = Room(6), {key: set() for key in KEYS}
        host = room.host
        for _ in range(60):
            key, request, luck = rng.choice(KEYS), any_request(rng), rng.random()
            asked[key] |= {*as_party(request).players, Applicant(99, request.name, "phone")}
            if luck < 0.3:
                room.knock(key, request)
            elif luck < 0.55:
                host_acts(rng, host)
            elif luck < 0.6:
                host.link_down(key, room.now)
            else:
                said = Ping(), Ping(), Leave(), SwitchTeam(0), Remark(rng.randrange(9), 1, "hi")
                host.receive(key, rng.choice(said), room.now)
            room.settle(0.3)
            plan = carried(host.plan)
            for member in everyone(plan)[1:]:
                me = Computer(member.name, member.key, member.nonce)
                check_plan(plan, room.key, me, asked[member.key])
            assert len([seat for seat in host.view.seats if seat and seat.player]) == len(
                host.players
            )
            if host.launch:
                assert lineup_of(host.launch.charter).settings == host.setup.settings
                started += 1
                break
    assert started


@pytest.mark.parametrize("seed", range(2))
def test_a_guest_refuses_a_spoilt_plan_or_can_show_it_and_start_from_it(seed):
    rng, outcomes = random.Random(seed), set()
    for _ in range(100):
        room = Room(bots=1, arranges=True)
        bob, _ = room.join("bob"), room.join("cy")
        plan = room.host.plan
        field = rng.choice(("members", "watchers", "seats", "protocol"))
        pool = {"seats": (*plan.seats, None), "protocol": None}.get(field, plan.members)
        value = tuple(rng.choices(pool, k=rng.randrange(5))) if pool else rng.randrange(3)
        plan = replace(plan, **{field: value})
        try:
            for message in (plan, Shortage(0)):
                bob.receive(room.key, message, 0)
            assert bob.view.computers[bob.view.me].name == "bob"
            bob.receive(room.key, start_of(charter_of(plan), ()), 0)
        except Failure:
            outcomes.add("refused")
        else:
            assert bob.launch.charter == charter_of(plan)
            outcomes.add("started")
    assert outcomes == {"refused", "started"}
