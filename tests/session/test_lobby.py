"""The lobby's state machines, with their messages carried by hand."""

import pytest
from msgspec.structs import asdict, replace

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.causes import NotAdmitted
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import causes, events
from p2p_sequence.session.lobby import common
from p2p_sequence.session.lobby.charters import charter_of, start_of
from p2p_sequence.session.lobby.common import Newcomer
from p2p_sequence.session.lobby.guests import CHANGE_RATE
from p2p_sequence.session.lobby.hosting import HostLobby
from p2p_sequence.session.lobby.joining import GuestLobby
from p2p_sequence.session.lobby.seating_plan import SeatingPlan
from p2p_sequence.session.options import Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.table.log.charter import lineup_of, table_id
from p2p_sequence.table.log.words import words_for
from p2p_sequence.wire.codec import decode, encode
from p2p_sequence.wire.fields import MOST_WATCHERS
from p2p_sequence.wire.link import Join, Refuse
from p2p_sequence.wire.lobby import (
    Applicant,
    Occupant,
    Overheard,
    Party,
    Plan,
    Remark,
    Shortage,
    SwitchTeam,
)
from p2p_sequence.wire.signed import VERSION_1_CUSTOMS
from tests.session.company import people

WEAK_KEY = (1).to_bytes(32, "little")


def key_of(name):
    return SigningKey(digest("key", name.encode()))


def newcomer(name, players, wait=None):
    seated = people(name) if players is None else people(*players)
    return Newcomer(name, key_of(name), digest(name), dict(enumerate(seated)), wait)


def party(name, seats=1, kind="keyboard"):
    players = tuple(Applicant(n, name, kind) for n in range(seats))
    return Party(name, digest(name), None, players, True, (), 1)


class Room:
    def __init__(self, size=4, bots=0, players=None, wait=None, arranges=False, **terms):
        setup = Setup(Settings.choose(size), **terms)
        me = newcomer("ada", players, wait)
        self.host = HostLobby(me, setup, 0, bots=bots, arranges_teams=arranges)
        self.key = me.key.public
        self.guests, self.protocols, self.deaf = {}, {}, set()
        self.heard, self.sent, self.now = [], [], 0

    def join(self, name, players=None, protocol=2):
        guest = GuestLobby(newcomer(name, players), (self.key, "ada"), self.now)
        key = key_of(name).public
        guest.link_up(self.key, protocol, "", self.now)
        [(_, request)] = guest.output().messages
        if refusal := self.knock(key, request):
            guest.receive(self.key, refusal, self.now)
        self.guests[key] = guest
        self.settle()
        return guest

    def knock(self, key, request):
        if not (refusal := self.host.admit(key, request, self.now)):
            self.host.link_up(key, 1 if isinstance(request, Join) else 2, "", self.now)
            self.host.receive(key, request, self.now)
        self.heard += self.host.output().events if refusal else ()
        return refusal

    def settle(self, seconds=0):
        self.now += seconds
        for _ in range(4):
            self.host.work(self.now)
            messages, news = self.host.output()
            self.heard += news
            self.sent += messages
            for key, message in messages:
                if key in self.guests and key not in self.deaf:
                    self.guests[key].receive(self.key, carried(message), self.now)
            for key, guest in self.guests.items():
                for _, message in guest.output().messages:
                    self.host.receive(key, carried(message), self.now)

    @property
    def names(self):
        return [seat and seat.name for seat in self.host.view.seats]


def carried(message):
    return decode(encode(message), type(message))


@pytest.mark.parametrize("protocol", [1, 2])
def test_a_full_lobby_gives_everyone_the_same_charter(protocol):
    room = Room(bots=1)
    bob, cy = room.join("bob"), room.join("cy", protocol=protocol)
    charter = room.host.launch.charter
    assert bob.launch.charter == cy.launch.charter == charter
    assert (charter.version, lineup_of(charter).settings) == (protocol, Settings.choose(4))
    assert [it.launch.seating.computer for it in (room.host, bob, cy)] == [0, 1, 2]
    assert len({it.launch.seating.seed for it in (room.host, bob, cy)}) == 3
    words = words_for(table_id(charter)) if protocol == 1 else ()
    assert room.host.view.words == bob.view.words == cy.view.words == words


@pytest.mark.parametrize("key", [WEAK_KEY, key_of("ada").public], ids=["weak", "the host's"])
def test_a_key_that_cannot_sit_down(key):
    assert Room().knock(key, party("bob")) == Refuse("key")


def test_a_full_table_refuses_until_someone_leaves():
    room = Room(players=("ada", "al"), arranges=True)
    room.join("bob", ("bob", "bea"))
    with pytest.raises(NotAdmitted, match="full"):
        room.join("cy")
    room.guests[key_of("bob").public].stand("bea")
    room.settle()
    assert room.join("cy").view.seats[3].player == "cy"


def test_someone_removed_stays_out_and_all_their_seats_are_freed():
    room = Room()
    room.join("bob", ("bob", "bea"))
    room.host.remove(2)
    assert room.names == ["ada", None, None, None]
    assert room.knock(key_of("bob").public, party("bob")) == Refuse("removed")


def test_a_guest_who_falls_silent_is_shown_as_away_and_if_removed_may_come_back():
    room = Room()
    room.join("bob")
    room.deaf.add(key := key_of("bob").public)
    room.settle(common.AWAY + 1)
    assert room.heard[-1] == events.Away("bob", True)
    room.host.remove(1)
    assert room.knock(key, party("bob")) is None


def test_seats_are_kept_under_distinct_names_with_the_host_in_the_first():
    plan, host, other = SeatingPlan(Settings.choose(3), b"h"), b"h", b"g"
    plan.reserve(
        [Occupant(key, n, "ada", "phone", None) for n, key in enumerate((other, other, host))]
    )
    assert [(it.computer, it.name) for it in plan.seats] == [
        (host, "ada 3"),
        (other, "ada 2"),
        (other, "ada"),
    ]


def test_the_first_seat_is_kept_for_the_host_even_when_its_owner_stands():
    room = Room(2, players=())
    room.join("bob")
    assert room.knock(key_of("cy").public, party("cy")) == Refuse("full")
    room = Room(players=("ada", "al", "amy"))
    room.host.stand("ada")
    assert room.names == ["amy", "al", None, None]


def test_changing_team_takes_an_empty_seat_or_a_bots_but_never_a_persons():
    room = Room(arranges=True)
    bob, *_ = (room.join(name) for name in ("bob", "cy", "di"))
    room.host.receive(key_of("bob").public, SwitchTeam(0), 0)
    room.settle()
    assert room.names == ["ada", "bob", "cy", "di"]

    def change():
        bob.change_team("bob")
        room.settle()
        return room.names

    room.host.gone(key_of("cy").public)
    room.host.fill_with_bots()
    room.settle()
    assert change() == ["ada", "Cog", "bob", "di"]
    room.host.gone(key_of("di").public)
    assert change() == ["ada", "Cog", None, "bob"]
    assert change() == ["ada", "Cog", "bob", None]


def test_a_guest_cannot_move_or_speak_for_anyone_elses_player():
    room = Room(6)
    room.join("bob", ("bob", "bea"))
    room.join("mal")
    for message in (SwitchTeam(1), Remark(1, 1, "I am bea")):
        room.host.receive(key_of("mal").public, message, 0)
    room.settle()
    assert room.names[:4] == ["ada", "bob", "bea", "mal"]
    assert room.heard[-1] == events.Remarked("mal", "I am bea", mine=False)


def test_a_computer_that_is_named_like_anothers_player_does_not_chat_as_them():
    room = Room()
    room.join("bob", ("bob", "bea"))
    room.knock(key_of("mal").public, party("bea", seats=0))
    room.host.receive(key_of("mal").public, Remark(1, None, "I am bea"), 0)
    room.settle()
    assert events.Remarked("bea 2", "I am bea", mine=False) in room.heard


def test_asking_for_too_many_seats_is_no_way_past_the_limit_on_watchers():
    """A plan with one watcher too many is malformed, and would break every guest's link."""
    room, mal = Room(), key_of("mal").public
    room.join("bob")
    room.knock(mal, party("mal"))
    for number in range(MOST_WATCHERS):
        room.knock(key_of(f"w{number}").public, party(f"w{number}", seats=0))
    greedy = party("mal", seats=6)
    room.host.receive(mal, replace(greedy, players=greedy.players[1:]), 0)
    room.settle()
    assert len(room.host.plan.watchers) == MOST_WATCHERS
    assert (mal, Refuse("crowded")) in room.sent


def test_a_guest_brings_no_bot_and_no_player_twice():
    room, asked = Room(), party("mal", kind="bot")
    room.knock(key_of("mal").public, replace(asked, players=asked.players * 2))
    room.settle()
    assert [seat and seat.kind for seat in room.host.view.seats[1:]] == ["program", None, None]


def test_a_flood_of_changes_or_of_chat_is_slowed_and_the_last_change_stands():
    room, mal = Room(), key_of("mal").public
    room.join("mal")
    del room.guests[mal]
    for n in range(1, 200):
        renamed = replace(party("mal"), players=(Applicant(0, f"mal {n}x", "keyboard"),))
        for message in (renamed, Remark(n, None, "spam"), Remark(n, None, "again")):
            room.host.receive(mal, message, 0)
        room.settle()
    said = [event.text for event in room.heard if isinstance(event, events.Remarked)]
    assert said == ["spam"] * 2 * common.CHAT_RATE[1]
    assert sum(isinstance(event, events.Renamed) for event in room.heard) < 20
    room.settle(1)
    assert room.names[1] == "mal 199x"


def test_a_flood_of_changes_of_team_is_cut_short():
    room, mal = Room(), key_of("mal").public
    room.join("mal")
    for _ in range(100):
        room.host.receive(mal, SwitchTeam(0), 0)
        room.settle()
    plans = [message for _, message in room.sent if isinstance(message, Plan)]
    assert len(plans) == 1 + CHANGE_RATE[1]


def test_no_game_starts_while_a_guests_change_of_mind_waits_its_turn():
    room, mal = Room(2), key_of("mal").public
    room.host.ready(False)
    room.join("mal")
    nonce = room.host.plan.members[1].nonce
    for ready in [True] * CHANGE_RATE[1] + [False]:
        room.host.receive(mal, replace(party("mal"), nonce=nonce, ready=ready), 0)
    room.host.ready(True)
    room.settle()
    assert room.host.launch is None


def test_nobody_is_let_in_once_the_game_has_started():
    room = Room(2)
    room.join("bob")
    assert room.knock(key_of("wendy").public, party("wendy", seats=0)) == Refuse("started")


def test_a_guest_hears_each_line_once_and_none_in_its_own_name():
    room = Room()
    bob = room.join("bob")
    line = Overheard(1, room.key, "ada", "hello")
    for message in (line, line, Overheard(2, key_of("bob").public, "bob", "I am a fool")):
        bob.receive(room.key, message, 0)
    assert bob.output().events == [events.Remarked("ada", "hello", mine=False)]


def test_the_last_seat_goes_to_one_of_two_who_reach_for_it():
    room = Room(arranges=True)
    bob, cy = room.join("bob"), room.join("cy")
    for guest in (bob, cy):
        guest.sit(LocalPlayer("phone", "pat", "phone"))
    room.settle()
    assert room.names == ["ada", "bob", "cy", "pat"]
    assert (key_of("cy").public, Shortage(1)) in room.sent
    assert [len(guest.players) for guest in (bob, cy)] == [2, 1]


def test_a_smaller_table_keeps_the_people_and_drops_the_bots():
    room = Room(6, bots=2, arranges=True)
    room.join("bob", ("bob", "bea"))
    room.host.swap(1, 5)
    with pytest.raises(causes.TooManyPeople):
        room.host.change_setup(Setup(Settings.choose(2)))
    room.host.change_setup(Setup(Settings.choose(3)))
    assert room.names == ["ada", "bob", "bea"]


def test_no_game_starts_until_a_guest_who_may_be_offline_has_answered():
    room = Room(3)
    bob = room.join("bob")
    room.deaf.add(key := key_of("bob").public)
    room.join("cy")
    assert room.host.launch is None
    room.host.link_down(key, room.now)
    room.settle(600)
    assert room.host.launch is None
    assert [computer.away for computer in room.host.view.computers] == [False, True, False]
    room.deaf.clear()
    bob.link_up(room.key, 2, "", room.now)
    room.knock(key, bob.output().messages[0][1])
    room.settle()
    assert bob.launch.charter == room.host.launch.charter


def test_a_program_gives_up_on_a_guest_who_is_away_for_its_wait():
    room = Room(wait=60)
    room.join("bob")
    room.host.link_down(key_of("bob").public, 0)
    room.settle(59)
    assert room.names[1] == "bob"
    room.settle(2)
    assert room.names[1] is None


def test_a_table_falls_back_while_a_version_1_guest_is_at_it():
    room = Room(6)
    bob = room.join("bob")
    assert bob.view.setup.stand_ins
    room.join("old", protocol=1)
    assert events.FellBack(("old",)) in room.heard
    assert (bob.view.protocol, bob.view.setup.stand_ins) == (1, False)
    for request in (
        lambda: bob.sit(LocalPlayer("phone", "pat", "phone")),
        lambda: room.host.stand("ada"),
        lambda: room.host.change_setup(Setup(Settings.choose(6), clock=30)),
    ):
        with pytest.raises(causes.NeedsVersion2, match="old"):
            request()
    for seats in (0, 2):
        assert room.knock(key_of("cy").public, party("cy", seats)) == Refuse("version")
    room.host.link_down(key_of("old").public, 0)
    room.settle()
    assert (bob.view.protocol, bob.view.setup.stand_ins) == (2, True)


@pytest.mark.parametrize(
    ("table", "guest", "lacking"),
    [
        ({"clock": 30}, None, "clock"),
        ({"hints": False}, None, "no hints"),
        ({"stand_ins": True}, None, "stand-ins"),
        ({"players": ("ada", "al")}, None, "seats"),
        ({"players": ()}, None, "seats"),
        ({}, ("bob", "bea"), "seats"),
        ({}, (), "watchers"),
    ],
)
def test_a_version_1_guest_is_refused_and_the_host_told_why(table, guest, lacking):
    room = Room(6, **table)
    room.join("bob", guest)
    with pytest.raises(NotAdmitted):
        room.join("old", protocol=1)
    assert room.heard[-1] == events.TurnedAway("old", "version", lacking)
    assert room.host.view.protocol == 2


@pytest.mark.parametrize("seats", [0, 2])
def test_a_guest_who_calls_again_in_version_1_cannot_spoil_the_plan_for_others(seats):
    room, key = Room(6), key_of("eve").public
    bob = room.join("bob")
    room.knock(key, party("eve", seats))
    for _ in range(CHANGE_RATE[1]):
        room.host.receive(key, party("eve", seats), 0)
    assert room.knock(key, Join("eve", digest("eve"), (), 1)) is None
    room.settle()
    assert bob.view.protocol == 1
    assert [name for name in room.names if name] == ["ada", "bob", "eve"]


def test_a_table_does_not_start_while_a_version_1_caller_is_half_way_in():
    room, key = Room(2), key_of("old").public
    assert room.host.admit(key, Join("old", digest("old"), (), 1), 0) is None
    room.host.fill_with_bots()
    assert not room.host.can_start
    room.host.link_down(key, 0)
    assert room.host.can_start


@pytest.mark.parametrize("players", [(), ("bob", "bea")])
def test_a_version_1_host_is_not_asked_for_what_it_cannot_give(players):
    with pytest.raises(causes.NeedsVersion2, match="ada"):
        Room().join("bob", players, protocol=1)


def seat(plan, place, **changes):
    seats = list(plan.seats)
    seats[place] = replace(seats[place], **changes)
    return replace(plan, seats=tuple(seats))


def member(plan, number, **changes):
    members = list(plan.members)
    members[number] = replace(members[number], **changes)
    return replace(plan, members=tuple(members))


def swapped(items):
    return (items[2], items[1], items[0], *items[3:])


NOT_MINE = "not seated as asked"
BAD_PLANS = {
    "a later version": (lambda p: replace(p, protocol=3), "another version"),
    "version 1 with a clock": (
        lambda p: replace(member(p, 2, protocol=1), protocol=1),
        "another version",
    ),
    "version 1 for nobody's sake": (
        lambda p: replace(p, protocol=1, customs=VERSION_1_CUSTOMS),
        "another version",
    ),
    "no such rules": (lambda p: replace(p, terms=replace(p.terms, teams=5)), "no such table"),
    "too few seats": (lambda p: replace(p, seats=p.seats[:3]), "wrong number of seats"),
    "one key twice": (lambda p: replace(p, watchers=p.members[2:]), "one key twice"),
    "an old nonce of mine": (lambda p: member(p, 1, nonce=bytes(32)), NOT_MINE),
    "another name for my computer": (lambda p: member(p, 1, name="fool"), NOT_MINE),
    "another name for me": (lambda p: seat(p, 1, name="fool"), NOT_MINE),
    "me as a bot": (lambda p: seat(p, 1, kind="bot"), NOT_MINE),
    "a key for my seat": (lambda p: seat(p, 1, key=bytes(32)), NOT_MINE),
    "a seat too many": (lambda p: seat(p, 3, computer=p.members[1].key, number=5), NOT_MINE),
    "me twice": (lambda p: seat(p, 3, **{**asdict(p.seats[1]), "name": "bob 2"}), NOT_MINE),
    "me left out": (lambda p: member(p, 1, key=b"\7" * 32), NOT_MINE),
    "another host": (lambda p: replace(p, members=swapped(p.members)), "host not in seat 0"),
    "a guest in seat 0": (lambda p: replace(p, seats=swapped(p.seats)), "host not in seat 0"),
    "nobody's seat": (lambda p: seat(p, 2, computer=bytes(32)), "seats and computers differ"),
    "a guest's bot": (lambda p: seat(p, 2, kind="bot"), "guest runs a bot"),
    "a computer named like mine": (lambda p: member(p, 2, name="BOB"), "names read alike"),
    "a name with a space": (lambda p: seat(p, 0, name="bob "), "names read alike"),
    "a name in capitals": (lambda p: seat(p, 0, name="Bob"), "names read alike"),
    "a name with a joiner": (lambda p: seat(p, 0, name="bob\u200d"), "names read alike"),
}


@pytest.fixture
def waiting():
    room = Room(bots=1, arranges=True, clock=30)
    bob, _ = room.join("bob"), room.join("cy")
    return room, bob


@pytest.mark.parametrize("fault", BAD_PLANS)
def test_a_plan_that_a_guest_refuses(waiting, fault):
    (room, bob), (spoil, flaw) = waiting, BAD_PLANS[fault]
    with pytest.raises(causes.UntrustedCharter, match=flaw):
        bob.receive(room.key, spoil(room.host.plan), 0)


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (lambda p: seat(p, 3, name="stranger"), "not the lobby's table"),
        (lambda p: replace(p, terms=replace(p.terms, target=4)), "not the lobby's table"),
        (lambda p: replace(p, customs=replace(p.customs, clock=5)), "not the lobby's table"),
        (
            lambda p: replace(p, protocol=1, seats=seat(p, 3, key=key_of("bot").public).seats),
            "not the lobby's table",
        ),
        (
            lambda p: seat(
                member(p, 1, key=key_of("eve").public), 1, computer=key_of("eve").public
            ),
            NOT_MINE,
        ),
    ],
    ids=["seats", "terms", "customs", "version", "without me"],
)
def test_the_game_must_be_the_one_that_the_lobby_showed(waiting, spoil, flaw):
    room, bob = waiting
    with pytest.raises(causes.UntrustedCharter, match=flaw):
        bob.receive(room.key, start_of(charter_of(spoil(room.host.plan)), ()), 0)
    bob.receive(room.key, start_of(charter_of(room.host.plan), ()), 0)
    assert bob.launch.players[1].name == "bob"


def test_no_game_is_signed_that_i_never_said_that_i_was_ready_for():
    room, key = Room(2), key_of("bob").public
    bob = GuestLobby(newcomer("bob", None), (room.key, "ada"), 0)
    bob.is_ready = False
    bob.link_up(room.key, 2, "", 0)
    room.knock(key, replace(bob.output().messages[0][1], ready=True))
    room.guests[key] = bob
    with pytest.raises(causes.UntrustedCharter, match=NOT_MINE):
        room.settle()


def test_a_watcher_follows_only_a_game_of_the_computer_that_it_called(waiting):
    room, _ = waiting
    wendy = GuestLobby(newcomer("wendy", ()), (key_of("eve").public, "eve"), 0)
    with pytest.raises(causes.UntrustedCharter):
        wendy.receive(wendy.host, start_of(charter_of(room.host.plan), ()), 0)


def test_a_watcher_follows_no_game_of_version_1():
    room = Room(2)
    room.join("bob", protocol=1)
    wendy = GuestLobby(newcomer("wendy", ()), (room.key, "ada"), 0)
    with pytest.raises(causes.UntrustedCharter):
        wendy.receive(room.key, start_of(room.host.launch.charter, ()), 0)
