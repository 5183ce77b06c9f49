"""A guest's checks of what its host says."""

import pytest
from msgspec.structs import asdict, replace

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.network.causes import CodeNeeded, NotAdmitted
from p2p_sequence.rules.settings import MAX_PLAYERS, Settings
from p2p_sequence.session import causes, commands, events
from p2p_sequence.session.events import HostChanged
from p2p_sequence.session.lobby.checks import charter_of
from p2p_sequence.session.lobby.common import AWAY
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.score import MOST_GAMES, Outcome, Score
from p2p_sequence.session.state import InLobby, LastGame
from p2p_sequence.table.log.charter import draft, table_id
from p2p_sequence.wire.codec import Malformed, UnknownTag, encode
from p2p_sequence.wire.fields import ADDRESS, MOST_ADDRESSES
from p2p_sequence.wire.link import Going, Ping, Refuse, Whereabouts
from p2p_sequence.wire.lobby import (
    Leave,
    Overheard,
    Played,
    Recall,
    Referral,
    Remark,
    Start2,
)
from p2p_sequence.wire.signed import VERSION_1_CUSTOMS, Seat
from tests.session.room import (
    IN_THE_ROOM,
    LONG_ADDRESS,
    Computer,
    Room,
    caller,
    carried,
    key_of,
    party,
    state_of,
)

ADA, BOB, CY, EVE = map(key_of, ("ada", "bob", "cy", "eve"))
LAST_TABLE, OTHER_TABLE = digest("last table"), digest("other table")


@pytest.fixture
def waiting():
    """The plan of a full table that its host has yet to start, and a guest who has heard it."""
    room = Room(bots=1, arranges=True, clock=30)
    bob, _ = room.join("bob"), room.join("cy")
    return room.host.plan, bob


def last_game(*names):
    computers = {key_of(name): name for name in names}
    return LastGame(LAST_TABLE, computers, list(computers), played=True)


def start_of(plan, peers=()):
    return Start2(charter_of(plan), peers)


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


def with_eve_for(plan, number):
    return seat(member(plan, number, key=EVE), number, computer=EVE)


# The plan.

NOT_MINE = "not seated as asked"
BAD_PLANS = {
    "a later version": (lambda p: replace(p, protocol=3), "another version"),
    "version 1": (lambda p: replace(p, protocol=1), "another version"),
    "version 1 with its customs, for a guest of that version": (
        lambda p: replace(member(p, 2, protocol=1), protocol=1, customs=VERSION_1_CUSTOMS),
        "another version",
    ),
    "no such rules": (lambda p: replace(p, terms=replace(p.terms, teams=5)), "no such table"),
    "too few seats": (lambda p: replace(p, seats=p.seats[:3]), "wrong number of seats"),
    "one key twice": (lambda p: replace(p, watchers=p.members[2:]), "one key twice"),
    "an old nonce of mine": (lambda p: member(p, 1, nonce=bytes(32)), NOT_MINE),
    "another name for my computer": (lambda p: member(p, 1, name="fool"), NOT_MINE),
    "another name for me": (lambda p: seat(p, 1, name="fool"), NOT_MINE),
    "another number for me": (lambda p: seat(p, 1, number=5), NOT_MINE),
    "me as a bot": (lambda p: seat(p, 1, kind="bot"), NOT_MINE),
    "a key for my seat": (lambda p: seat(p, 1, key=bytes(32)), NOT_MINE),
    "a seat too many": (lambda p: seat(p, 3, computer=BOB, number=5), NOT_MINE),
    "me twice": (
        lambda p: seat(p, 3, **{**asdict(p.seats[1]), "name": "bob 2"}),
        "one person twice",
    ),
    "a short clock": (lambda p: replace(p, customs=replace(p.customs, clock=1)), "clock too short"),
    "me left out": (lambda p: member(p, 1, key=b"\7" * 32), NOT_MINE),
    "another host": (lambda p: replace(p, members=swapped(p.members)), "host not in seat 0"),
    "a host that only watches": (
        lambda p: replace(p, members=(), watchers=p.members),
        "host not in seat 0",
    ),
    "a guest in seat 0": (lambda p: replace(p, seats=swapped(p.seats)), "host not in seat 0"),
    "nobody's seat": (lambda p: seat(p, 3, computer=EVE), "seats and computers differ"),
    "a member with no seat": (lambda p: seat(p, 2, computer=ADA), "seats and computers differ"),
    "a guest's bot": (lambda p: seat(p, 2, kind="bot"), "guest runs a bot"),
    "a computer named like mine": (lambda p: member(p, 2, name="BOB"), "names read alike"),
    "a watcher named like me": (
        lambda p: replace(p, watchers=(replace(p.members[1], key=EVE),)),
        "names read alike",
    ),
    "a name with a space": (lambda p: seat(p, 0, name="bob "), "names read alike"),
    "a name in capitals": (lambda p: seat(p, 0, name="Bob"), "names read alike"),
    "a name with a joiner": (lambda p: seat(p, 0, name="bob\u200d"), "names read alike"),
}


@pytest.mark.parametrize("fault", BAD_PLANS)
def test_a_plan_that_a_guest_refuses(waiting, fault):
    (plan, bob), (spoil, flaw) = waiting, BAD_PLANS[fault]
    with pytest.raises(causes.UntrustedCharter, match=flaw):
        bob.receive(ADA, spoil(plan))
    assert bob.plan == plan


def test_a_plan_may_still_show_a_player_who_has_just_stood_up():
    room = Room(arranges=True)
    bob = room.join("bob", ("bob", "bea"))
    bob.do(commands.Stand("bea"))
    room.host.do(commands.Swap(2, 3))
    bob.receive(ADA, room.host.plan)
    assert [seat and seat.player for seat in bob.lobby.seats] == [None, "bob", None, None]
    assert events.Seated(3, "bea") not in bob.heard


# The start.


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (lambda p: seat(p, 3, name="stranger"), "not the lobby's table"),
        (lambda p: replace(p, terms=replace(p.terms, target=4)), "not the lobby's table"),
        (lambda p: replace(p, customs=replace(p.customs, clock=5)), "not the lobby's table"),
        (lambda p: with_eve_for(p, 1), NOT_MINE),
    ],
    ids=["seats", "terms", "customs", "without me"],
)
def test_the_game_must_be_the_one_that_the_lobby_showed(waiting, spoil, flaw):
    plan, bob = waiting
    with pytest.raises(causes.UntrustedCharter, match=flaw):
        bob.receive(ADA, start_of(spoil(plan)))
    assert bob.stage == "joining"


def test_the_game_that_the_lobby_showed_is_played(waiting):
    plan, bob = waiting
    bob.receive(ADA, start_of(plan))
    assert bob.seating.charter == charter_of(plan)
    assert bob.machine.view().seated[1].name == "bob"


def test_a_plan_with_an_empty_seat_starts_nothing(waiting):
    plan, bob = waiting
    bob.receive(ADA, plan := replace(plan, seats=(*plan.seats[:3], None)))
    with pytest.raises(causes.UntrustedCharter, match="wrong number of seats"):
        bob.receive(ADA, start_of(plan))


@pytest.mark.parametrize("saved", [False, True], ids=["no plan", "only a saved plan"])
def test_no_game_is_signed_before_the_host_has_shown_a_plan(waiting, saved):
    """A saved plan has a nonce of an earlier run, whose charter may have been signed already."""
    plan, _ = waiting
    bob = Computer(state_of("bob", stage=InLobby(ADA, plan if saved else None)), run=1)
    bob.link_up(ADA)
    with pytest.raises(causes.UntrustedCharter, match="before any seat"):
        bob.receive(ADA, start_of(plan))


def test_one_who_asked_for_a_seat_is_not_made_to_watch(waiting):
    with pytest.raises(causes.UntrustedCharter, match=NOT_MINE):
        caller("eve").receive(ADA, start_of(waiting[0]))


def test_a_watcher_who_reaches_for_a_seat_as_the_game_starts_watches_it():
    room = Room(bots=2, arranges=True)
    room.join("bob")
    wendy = room.join("wendy", ())
    wendy.do(commands.Sit(LocalPlayer("phone", "pat", "phone")))
    wendy.receive(ADA, start_of(room.host.plan))
    assert wendy.stage == "watching"


def test_one_who_comes_back_to_watch_is_not_made_to_play(waiting):
    bob = caller("bob", ())
    bob.receive(ADA, start_of(waiting[0]))
    assert bob.stage == "watching"


def test_no_game_is_signed_that_i_never_said_that_i_was_ready_for():
    room, bob = Room(2), caller("bob", ready=False)
    bob.unsent = [(key, replace(asked, ready=True)) for key, asked in bob.unsent]
    with pytest.raises(causes.UntrustedCharter, match=NOT_MINE):
        room.connect(bob)


def test_a_start_that_crosses_my_change_of_mind_stands(waiting):
    plan, bob = waiting
    bob.do(commands.Ready(False))
    bob.receive(ADA, start_of(plan))
    assert bob.stage == "playing"


def test_a_watcher_follows_only_a_game_of_the_computer_that_it_called(waiting):
    with pytest.raises(causes.UntrustedCharter):
        caller("wendy", (), host="eve").receive(EVE, start_of(waiting[0]))


def test_the_whereabouts_of_a_computer_that_is_not_in_the_charter_are_ignored(waiting):
    plan, bob = waiting
    peers = Whereabouts(2, ("127.0.0.2",), 7), Whereabouts(3, ("127.0.0.3",), 7)
    bob.receive(ADA, start_of(plan, peers))
    assert (bob.stage, bob.state.addresses) == ("playing", {CY: [("127.0.0.2", 7)]})


@pytest.fixture(params=[None, ()], ids=["a player", "a watcher"])
def guest(request):
    """One who is in a lobby that is full, or would be with a bot."""
    room = Room(bots=2, arranges=True)
    room.join("cy")
    return room.join("bob", request.param)


def version_1_charter(plan):
    seats = (Seat(it.name, it.key, it.nonce, None) for it in (*plan.members, *plan.watchers))
    return draft(Settings.choose(3), seats)


@pytest.mark.parametrize("tag", ["start", "roster"])
def test_a_version_1_frame_starts_nothing(guest, tag):
    plan, charter = guest.plan, version_1_charter(guest.plan)
    frames = {
        "start": b"\x93\xa5start" + encode(charter) + b"\x90",
        "roster": b"\x93\xa6roster"
        + encode(charter.terms)
        + b"\x93"
        + b"".join(map(encode, charter.seats)),
    }
    with pytest.raises(UnknownTag):
        guest.read(ADA, frames[tag])
    guest.work(0)
    assert (guest.stage, guest.plan) == ("joining", plan)


def test_a_version_1_charter_cannot_be_put_in_a_start(guest):
    with pytest.raises(Malformed):
        guest.read(ADA, encode(Start2(version_1_charter(guest.plan), ())))
    assert guest.stage == "joining"


def test_a_charter_that_says_version_1_starts_nothing(guest):
    charter = replace(charter_of(guest.plan), version=1)
    with pytest.raises(causes.UntrustedCharter, match="another version"):
        guest.receive(ADA, Start2(charter, ()))
    assert guest.stage == "joining"


def test_only_a_hosts_messages_belong_on_the_hosts_link(guest):
    for message in (party("ada"), Remark(1, None, "hello")):
        with pytest.raises(UnknownTag):
            guest.read(ADA, encode(message))


# Chat.


def test_a_guest_hears_each_line_once_and_none_in_its_own_name(waiting):
    _, bob = waiting
    line, bob.heard = Overheard(1, ADA, "ada", "hello"), []
    bob.receive(ADA, line, line, Overheard(2, BOB, "bob", "I am a fool"))
    assert bob.heard == [events.Chatted("ada", "hello", 0, line=1)]


def test_a_host_that_has_restarted_counts_its_lines_afresh(waiting):
    plan, bob = waiting
    bob.receive(ADA, Overheard(1, ADA, "ada", "one"), member(plan, 0, nonce=bytes(32)))
    bob.receive(ADA, Overheard(1, ADA, "ada", "two"))
    assert bob.chat == [("ada", "one"), ("ada", "two")]


def test_a_line_in_a_bots_name_is_given_to_no_seat(waiting):
    plan, bob = waiting
    bob.receive(ADA, Overheard(1, ADA, plan.seats[3].name, "beep"))
    assert bob.heard[-1] == events.Chatted(plan.seats[3].name, "beep", None, line=1)


def test_no_chat_is_heard_before_the_plan():
    bob = caller("bob")
    bob.receive(ADA, Overheard(1, ADA, "ada", "too soon"))
    assert bob.chat == []


# The score.


def played(number=0, teams=(("ada",), ("cy",)), winner=0):
    return Played(digest("table", number), teams, winner, claimed=False)


@pytest.mark.parametrize(
    ("game", "flaw"),
    [
        (played(winner=2), "no such team"),
        (played(teams=(("ada",) * MAX_PLAYERS, ("cy",))), "too many players"),
        (played(teams=(("ada",),)), "no such team"),
        (replace(played(), best_of=2), "no such match"),
    ],
    ids=["its winner", "its players", "its teams", "its match"],
)
def test_a_game_that_nobody_could_have_played_closes_the_link(waiting, game, flaw):
    _, bob = waiting
    with pytest.raises(Malformed, match=flaw):
        bob.receive(ADA, game)
    bob.receive(ADA, Ping())
    assert bob.state.score.games == ()


def test_a_match_of_an_even_length_closes_the_link(waiting):
    plan, bob = waiting
    with pytest.raises(Malformed, match="no such match"):
        bob.receive(ADA, replace(plan, best_of=0))


def test_a_player_goes_by_the_plans_match_and_not_the_starts(waiting):
    plan, bob = waiting
    bob.receive(ADA, replace(start_of(plan), best_of=3))
    assert (bob.stage, bob.state.best_of) == ("playing", 1)


def test_a_watcher_in_mid_game_takes_no_match_of_an_even_length(waiting):
    plan, _ = waiting
    wendy = Computer(state_of("wendy", players=(), stage=InLobby(ADA, None)))
    wendy.link_up(ADA)
    with pytest.raises(Malformed, match="no such match"):
        wendy.receive(ADA, replace(start_of(plan), best_of=2))


def test_a_newcomer_takes_the_latest_of_the_score_on_the_hosts_word(waiting):
    _, bob = waiting
    games = [played(number, winner=None if number % 2 else 1) for number in range(MOST_GAMES + 1)]
    bob.receive(ADA, *games, Ping())
    assert [(it.table, it.winner, it.verified) for it in bob.state.score.games] == [
        (it.table, it.winner, False) for it in games[1:]
    ]


def test_the_score_is_not_taken_before_the_plan(waiting):
    bob = Computer(state_of("bob", stage=InLobby(ADA, waiting[0])))
    bob.link_up(ADA)
    bob.receive(ADA, played(), Ping())
    assert bob.state.score.games == ()
    bob.receive(ADA, waiting[0])
    assert len(bob.state.score.games) == 1


def test_one_who_never_left_the_table_takes_no_score_from_the_host(waiting):
    plan, bob = waiting
    bob.receive(ADA, start_of(plan), Recall(table_id(charter_of(plan)), has_guests=False))
    bob.link_up(ADA)
    bob.receive(ADA, played(), member(renumbered(plan), 1, nonce=bob.sent[-1][1].nonce), Ping())
    assert (bob.stage, bob.state.score.games) == ("joining", ())


def renumbered(plan):
    """After a game, a person's number is their seat's."""
    seats = (replace(it, number=place) for place, it in enumerate(plan.seats))
    return replace(plan, seats=tuple(seats))


# Being turned away, or sent elsewhere.


def test_a_refusal_ends_the_evening(waiting):
    with pytest.raises(NotAdmitted, match="removed"):
        waiting[1].receive(ADA, Refuse("removed"))


def test_a_host_that_says_goodbye_closes_a_first_lobby(waiting):
    with pytest.raises(causes.TableClosed):
        waiting[1].receive(ADA, Leave())


def test_another_guests_goodbye_does_not_close_the_table(waiting):
    _, bob = waiting
    bob.machine.stage.gone(CY)
    bob.work(0)
    assert (bob.stage, bob.state.stage.host) == ("joining", ADA)


def test_a_host_that_is_silent_is_shown_as_unheard_until_it_pings(waiting):
    _, bob = waiting
    bob.work(AWAY + 1)
    with pytest.raises(causes.HostUnheard):
        bob.do(commands.Rename("bob", "rob"))
    bob.receive(ADA, Ping())
    assert bob.lobby.connected


def test_a_host_that_has_forgotten_me_is_shown_the_code_once():
    bob = caller("bob", code="apple", last=last_game("ada", "bob"))
    assert [call.code for call in bob.output.links.values()] == [None]
    bob.receive(ADA, Refuse("locked"))
    assert ([call.code for call in bob.output.links.values()], bob.hung_up) == (["apple"], [ADA])
    with pytest.raises(CodeNeeded):
        bob.receive(ADA, Refuse("locked"))


@pytest.mark.parametrize("code", [{}, {"code": "apple", "code_is_shared": False}])
def test_a_locked_table_needs_a_code_that_i_was_given(code):
    with pytest.raises(CodeNeeded):
        caller("bob", last=last_game("ada", "bob"), **code).receive(ADA, Refuse("locked"))


@pytest.mark.parametrize(
    ("computers", "table", "earlier"),
    [
        (("ada", "bob"), LAST_TABLE, ()),
        (("ada", "bob"), OTHER_TABLE, (Outcome(OTHER_TABLE, (), None),)),
        (("ada", "cy"), OTHER_TABLE, ()),
    ],
    ids=["my last game", "an earlier game", "any game, for a watcher"],
)
def test_a_computer_that_is_still_at_a_game_is_called_again(computers, table, earlier):
    bob = caller("bob", last=last_game(*computers), score=Score(earlier))
    bob.receive(ADA, Going(table))
    assert (bob.stage, bob.hung_up) == ("joining", [ADA])


def test_a_table_that_has_gone_on_to_another_game_is_not_waited_for():
    with pytest.raises(causes.TableWentOn):
        caller("bob", last=last_game("ada", "bob")).receive(ADA, Going(OTHER_TABLE))


def test_nor_does_a_watcher_wait_once_it_has_seen_the_lobby():
    wendy = Room().join("wendy", (), last=last_game("ada", "bob"))
    with pytest.raises(causes.TableWentOn):
        wendy.receive(ADA, Going(OTHER_TABLE))


@pytest.mark.parametrize(
    ("named", "host"),
    [(CY, CY), (EVE, BOB), (ADA, BOB)],
    ids=["one who stayed", "a stranger", "itself"],
)
def test_a_referral_is_followed_only_to_another_computer_of_the_last_game(named, host):
    room = Room(6)
    bob = room.join("bob", last=last_game("ada", "bob", "cy"))
    room.join("cy")
    bob.receive(ADA, Referral(named, ("127.0.0.2",), 7))
    assert bob.state.stage.host == host
    assert list(bob.state.addresses) == ([CY] if named == CY else [])


@pytest.mark.parametrize("named", [EVE, ADA, BOB], ids=["a stranger", "itself", "me"])
def test_before_a_first_game_a_referral_is_followed_only_to_another_member(named):
    room = Room(6)
    bob, di = room.join("bob"), room.join("di")
    room.join("cy")
    di.receive(ADA, Referral(CY, ("127.0.0.2",), 7))
    assert (di.state.stage.host, list(di.state.addresses)) == (CY, [CY])
    with pytest.raises(causes.TableClosed):
        bob.receive(ADA, Referral(named, ("127.0.0.2",), 7))


def test_two_hosts_cannot_send_a_guest_back_and_forth():
    room = Room(6)
    bob = room.join("bob")
    room.join("cy")
    bob.receive(ADA, Referral(CY, (), 0))
    bob.link_up(CY)
    bob.receive(CY, Referral(ADA, (), 0))
    assert bob.state.stage.host == CY


@pytest.mark.parametrize(
    ("key", "given_up", "told"), [(CY, True, Referral), (EVE, True, Going), (CY, False, Going)]
)
def test_the_way_is_told_to_one_who_may_have_missed_a_start_that_was_given_up(key, given_up, told):
    last = replace(last_game("ada", "bob", "cy"), again=given_up)
    bob = Room().join("bob", last=last).machine
    assert type(bob.answer(key, party("cy"), vouched=False).reply[0]) is told
    assert type(bob.reception.refuse_code(key)[0]) is told


def test_one_who_may_have_missed_the_start_is_left_to_call_again_until_the_way_is_known():
    bob = caller("bob", last=replace(last_game("ada", "bob", "cy"), again=True)).machine
    assert bob.answer(CY, party("cy"), vouched=False).reply == bob.reception.refuse_code(CY) == []


@pytest.mark.parametrize("given_up", [False, True], ids=["a first lobby", "after a false start"])
@pytest.mark.parametrize("asks", [False, True])
def test_a_person_who_is_sent_to_another_host_is_told_and_asked_again(given_up, asks):
    room, last = Room(6), replace(last_game("ada", "bob", "cy", "di"), again=True)
    bob = room.join("bob", last=last if given_up else None)
    bob.machine.here.options = replace(bob.machine.here.options, asks=asks)
    room.join("cy"), room.join("di")
    assert bob.state.stage.ready
    bob.receive(ADA, Referral(CY, (), 0))
    bob.link_up(CY)
    bob.receive(CY, Referral(key_of("di"), (), 0))
    assert [it.name for it in bob.heard if isinstance(it, HostChanged)] == ["cy", "di"]
    assert bob.state.stage.ready is not asks


def way_from(guest):
    """What it first tells a watcher who has called it by mistake."""
    return carried(guest.machine.answer(EVE, party("eve", seats=0), vouched=False).reply[0])


@pytest.mark.parametrize(
    "lose",
    [lambda bob: bob.work(AWAY + 1), lambda bob: bob.link_down(ADA)],
    ids=["silence", "a broken link"],
)
def test_a_guest_tells_the_way_only_to_a_host_that_it_hears(lose):
    bob = caller("bob")
    assert way_from(bob) == Refuse("unknown")
    Room().connect(bob)
    assert way_from(bob) == Referral(ADA, (IN_THE_ROOM,), 0)
    lose(bob)
    assert way_from(bob) == Refuse("unknown")


def test_the_way_to_the_host_fits_on_the_wire(waiting):
    _, bob = waiting
    bob.state.learn(ADA, (f"127.0.1.{n}" for n in range(MOST_ADDRESSES)), 7)
    bob.link_up(ADA, LONG_ADDRESS)
    first, *rest = way_from(bob).addresses
    assert (first, len(rest)) == (LONG_ADDRESS[: ADDRESS.most], MOST_ADDRESSES - 1)
