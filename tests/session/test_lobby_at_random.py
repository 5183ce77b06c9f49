"""Whatever is said or asked, and in whatever order, an evening stays sound."""

import random
from collections import defaultdict
from contextlib import suppress
from copy import deepcopy
from typing import get_args

import pytest
from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.causes import NotAdmitted
from p2p_sequence.network.invitation import PUBLIC_RELAY, Invitation
from p2p_sequence.rules.settings import MAX_PLAYERS, BadSettings, Settings
from p2p_sequence.session import commands
from p2p_sequence.session.lobby.checks import charter_of, check_plan
from p2p_sequence.session.lobby.guest_list import tidy_party
from p2p_sequence.session.options import Setup
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.seating import Seating, everyone, is_person
from p2p_sequence.session.succession import changes_colours, hand_on
from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.log.charter import lineup_of, terms_of
from p2p_sequence.wire.link import Ping
from p2p_sequence.wire.lobby import (
    Applicant,
    Leave,
    Member,
    Occupant,
    Plan,
    Remark,
    Shortage,
    Start2,
    SwitchTeam,
)
from p2p_sequence.wire.text import BadText
from tests.session.company import USUAL_CUSTOMS
from tests.session.room import Room, carried, key_of, party, setup_of

NAMES = ("ada", "ADA", "ada 2", "Bolt", "Nib", "\u0301", " x ", "n" * 20)
KEYS = [key_of(name) for name in ("k", "l", "m", "n")]

# What another computer says.


def any_request(rng):
    players = tuple(
        Applicant(rng.randrange(3), rng.choice(NAMES), rng.choice(("phone", "bot", "cat")))
        for _ in range(rng.choice((0, 1, 1, 1, 2, 3)))
    )
    return replace(party(rng.choice(NAMES)), players=players, ready=rng.random() < 0.9)


def host_acts(rng, host):
    seat, other, player = rng.randrange(-1, 7), rng.randrange(-1, 7), rng.choice(("ada", "p", "q"))
    requests = (
        commands.Swap(seat, other),
        commands.Remove(seat),
        commands.Sit(LocalPlayer(player, rng.choice(NAMES), "phone")),
        commands.Stand(player),
        commands.Rename(player, rng.choice(NAMES)),
        commands.ChangeTeam(player),
        commands.ChangeSetup(setup_of(rng.choice((2, 3, 4, 6)))),
        commands.FillWithBots(),
    )
    with suppress(Failure):
        host.do(rng.choice(requests))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_a_host_only_ever_shows_plans_that_its_guests_would_accept(seed):
    rng, started = random.Random(seed), 0
    for _ in range(25):
        room, asked = Room(6), {key: set() for key in KEYS}
        host = room.host
        for _ in range(60):
            key, request, luck = rng.choice(KEYS), any_request(rng), rng.random()
            if luck < 0.4:
                asked[key].add(tidy_party(request))
                room.knock(key, request) if luck < 0.3 else host.receive(key, request)
            elif luck < 0.6:
                host_acts(rng, host)
            elif luck < 0.65:
                host.link_down(key)
            else:
                said = Ping(), Ping(), Leave(), SwitchTeam(0), Remark(rng.randrange(9), 1, "hi")
                host.receive(key, rng.choice(said))
            settings = host.lobby.setup.settings
            room.settle(0.3)
            if host.seating:
                assert lineup_of(host.seating.charter).settings == settings
                started += 1
                break
            plan = carried(host.plan)
            for member in everyone(plan)[1:]:
                check_plan(plan, room.key, member.key, asked[member.key])
            mine = [seat.player for seat in host.lobby.seats if seat and seat.player]
            assert sorted(mine) == sorted(host.lobby.party)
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
            bob.receive(room.key, plan, Shortage(0))
            assert bob.lobby.computers[bob.lobby.me].name == "bob"
            bob.receive(room.key, Start2(charter_of(plan), ()))
        except Failure:
            outcomes.add("refused")
        else:
            assert bob.seating.charter == charter_of(plan)
            outcomes.add("started")
    assert outcomes == {"refused", "started"}


# A new host.


def every_table():
    for players in range(MAX_PLAYERS + 1):
        for teams in (2, 3):
            with suppress(BadSettings):
                yield pytest.param(Settings.choose(players, teams), id=f"{players} in {teams}")


TABLES = list(every_table())


def any_seats(rng, settings):
    """The first key hosts. Others may hold any number of seats, or none."""

    def occupant(place):
        luck = rng.random()
        if luck < 0.15:
            return None
        if luck < 0.3:
            return Occupant(KEYS[0], 0, f"bot {place}", "bot", None)
        return Occupant(rng.choice(KEYS) if place else KEYS[0], place, f"p{place}", "phone", None)

    return [occupant(place) for place in range(settings.players)]


def teams_of(seats, settings, computers=KEYS):
    teams = defaultdict(set)
    for place, seat in enumerate(seats):
        if is_person(seat) and seat.computer in computers:
            teams[settings.team(place)].add((seat.computer, seat.number, seat.name))
    return teams


def partners(teams):
    return set(map(frozenset, teams.values()))


def assert_hosted_by(host, seats):
    holds_a_person = any(is_person(seat) and seat.computer == host for seat in seats)
    assert seats[0].computer == host if seats[0] else not holds_a_person
    assert all(is_person(seat) or seat.computer == host for seat in seats if seat)


@pytest.mark.parametrize("settings", TABLES)
def test_a_new_host_turns_the_table_round_rather_than_change_anyones_partners(settings):
    rng, turned = random.Random(f"{settings.players} {settings.teams}"), set()
    for _ in range(200):
        seats = any_seats(rng, settings)
        holders = list(dict.fromkeys((KEYS[0], *(seat.computer for seat in seats if seat))))
        members = tuple(Member(key.hex()[:8], key, bytes(32), 2, True, False) for key in holders)
        plan = Plan(2, terms_of(settings), USUAL_CUSTOMS, members, (), tuple(seats))
        line = rng.sample(holders, rng.randint(1, len(holders)))
        after = hand_on(plan, line, rng.choice(line), {})
        was, now = teams_of(seats, settings, line), teams_of(after.seats, settings)
        assert partners(now) == partners(was)
        assert changes_colours(plan, after) == (now != was)
        assert after.members[0].key == line[0]
        assert_hosted_by(line[0], after.seats)
        turned.add(now != was)
    assert turned == {True, False}


@pytest.mark.parametrize("settings", TABLES)
def test_nobody_gets_other_partners_when_the_host_must_be_given_seat_0(settings):
    rng, turned = random.Random(f"{settings.players} {settings.teams}"), set()
    for _ in range(200):
        seats = any_seats(rng, settings)
        # One with no people of its own can host a table that has an empty seat or a bot's.
        hosts = [seat.computer for seat in seats if is_person(seat)]
        host = rng.choice(hosts if all(map(is_person, seats)) else KEYS)
        seating, was = Seating(Setup.usual(settings), host, seats), teams_of(seats, settings)
        assert partners(teams_of(seating.seats, settings)) == partners(was)
        assert_hosted_by(host, seating.seats)
        turned.add(teams_of(seating.seats, settings) != was)

        # The same holds when the host's player in seat 0 stands up.
        others = seating.seats[1:]
        was = teams_of([None, *others], settings)
        staying = [it for it in others if is_person(it) and it.computer == host]
        seating.seat(host, [Applicant(it.number, it.name, it.kind) for it in staying])
        assert partners(teams_of(seating.seats, settings)) == partners(was)
        assert_hosted_by(host, seating.seats)
    assert turned == {True, False}


# What a person asks.

TEXTS = (*NAMES, "", "wendy", "\x1b[2J")


def any_command(rng, view):
    seat, other, flag = rng.randrange(-1, 7), rng.randrange(-1, 7), rng.random() < 0.5
    player, text = rng.choice(("p", "q", *view.players)), rng.choice(TEXTS)
    newcomer = LocalPlayer(player, text, rng.choice(("phone", "keyboard")))
    turn = view.table.view if view.table else None
    if turn and flag:
        seat = turn.seat
    anywhere = (
        commands.Say(rng.choice((player, player, None)), text),
        commands.Stand(player, flag),
        *[commands.TakeSeat(seat, newcomer)] * 2,
        commands.SendAway(rng.choice((text, "wendy"))),
        *[commands.LetIn(rng.choice((text, "wendy")))] * 2,
        commands.GoOnline(),
    )
    in_a_lobby = (
        *[commands.Sit(newcomer)] * 2,
        commands.Rename(player, text),
        commands.ChangeTeam(player, rng.random() < 0.8),
        commands.ShuffleTeams(rng.randrange(99)),
        commands.Ready(flag),
        commands.Swap(seat, other),
        commands.Remove(seat),
        commands.FillWithBots(),
        commands.ChangeSetup(setup_of(rng.choice((2, 3, 4, 6)), rng.choice((None, 1, 30)))),
        commands.Begin(),
    )
    in_a_game = (
        *[commands.Play(seat, rng.choice(turn.legal) if turn else None)] * 3,
        commands.TakeHint(seat),
        commands.Rest(player, flag),
        commands.Nudge(player),
        commands.Vote(flag),
        commands.Undo(),
        commands.Resign() if view.lobby else commands.Nudge(player),
    )
    likely, unlikely = (in_a_lobby, in_a_game) if view.lobby else (in_a_game, in_a_lobby)
    return rng.choice(unlikely if rng.random() < 0.15 else (*anywhere, *likely))


def ask(computer, command):
    """True if it was carried out. Otherwise nothing may have come of it."""
    machine, before = computer.machine, deepcopy(computer.state)
    view, told = machine.view(), (len(computer.sent), len(computer.heard))
    objection = commands.objection(command, view)
    try:
        machine.do(command)
    except Failure as failure:
        too_fast = isinstance(failure, NotAllowed) and failure.reason == "too fast"
        if objection:
            assert type(failure) is type(objection), command
        else:
            assert too_fast or isinstance(failure, BadText), command
        computer.collect()
        assert (computer.state, machine.view()) == (before, view), command
        assert (len(computer.sent), len(computer.heard)) == told, command
        return False
    assert objection is None
    computer.collect()
    return True


def ask_at_random(rng, room, times):
    """The kinds of command that were carried out, until the host's stage ended."""
    done, stage = set(), room.host.stage
    for _ in range(times):
        computer = rng.choice([room.host, room.host, *room.guests.values()])
        command = any_command(rng, computer.machine.view())
        if ask(computer, command):
            done.add(type(command))
        if (turn := computer.output.bot_turn) and rng.random() < 0.5:
            computer.machine.play_for_bot(turn, turn.view.legal[0])
        try:
            if rng.random() < 0.5:
                room.settle(0.3) if stage == "hosting" else room.deal(0.3)
        except NotAdmitted as refusal:
            assert refusal.reason == "removed"
            room.guests = {key: it for key, it in room.guests.items() if not it.machine.result}
        if stage != room.host.stage:
            break
    return done


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_a_command_in_a_lobby_is_carried_out_unless_there_is_an_objection(seed):
    rng, done = random.Random(seed), set()
    for number in range(25):
        room = Room(6, arranges=True, port=1 if number % 5 else None)
        for name, players in (("bob", ("bob", "bea")), ("wendy", ())) if number % 5 else ():
            room.join(name, players)
        done |= ask_at_random(rng, room, 60)
    assert done == {*get_args(commands.AnyTime), *get_args(commands.ForALobby)}


@pytest.mark.parametrize("seed", range(1))
@pytest.mark.slow
def test_a_command_in_a_game_is_carried_out_unless_there_is_an_objection(seed):
    rng, done = random.Random(seed), set()
    for guests in ("none", "present", "away"):
        solo = guests == "none"
        room = Room(4, bots=2 if solo else 1, players=("ada", "al"), port=None if solo else 1)
        if not solo:
            room.join("wendy", ())
            room.join("bob")
        room.deal()
        room.host.state.invitation = str(Invitation.make(b"", PUBLIC_RELAY))
        room.host.collect()
        if guests == "away":
            room.host.link_down(room.guests.pop(key_of("bob")).key)
            for _ in range(70):
                room.deal(2)
        done |= ask_at_random(rng, room, 300)
        if room.host.stage == "playing" and not room.host.machine.view().table.verdict:
            assert ask(room.host, commands.Resign())
            done.add(commands.Resign)
    assert done == {*get_args(commands.AnyTime), *get_args(commands.ForAGame)}
