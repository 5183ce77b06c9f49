"""The lobby as its people see it, and the host's checks of what a guest says."""

import pytest
from msgspec.structs import replace

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.network.causes import NotAdmitted
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import causes, commands, events
from p2p_sequence.session.lobby import common
from p2p_sequence.session.lobby.guest_list import CHANGE_RATE
from p2p_sequence.session.options import Setup
from p2p_sequence.session.people import LocalPlayer, number_of
from p2p_sequence.session.seating import Seating
from p2p_sequence.session.state import InLobby, LastGame
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import UnknownTag, encode
from p2p_sequence.wire.fields import ADDRESS, MOST_WATCHERS
from p2p_sequence.wire.link import Ping, Refuse
from p2p_sequence.wire.lobby import (
    Applicant,
    KeepTeam,
    Leave,
    Occupant,
    Overheard,
    Plan,
    Recall,
    Referral,
    Remark,
    Shortage,
    Start2,
    SwitchTeam,
    Unsettled,
)
from p2p_sequence.wire.text import BadText
from tests.session.room import (
    LONG_ADDRESS,
    Computer,
    Room,
    caller,
    key_of,
    party,
    setup_of,
    state_of,
)

ADA, BOB, CY, MAL = map(key_of, ("ada", "bob", "cy", "mal"))
WEAK_KEY = (1).to_bytes(32, "little")


def resumed(room, **more):
    """The host has started again from its saved state, and keeps its guests' seats."""
    room.host = Computer(room.host.state, room.now, run=1, **more)
    room.guests.clear()


def crowd(room, watchers=MOST_WATCHERS):
    for name in (f"w{number}" for number in range(watchers)):
        assert room.knock(key_of(name), party(name, seats=0)) is None


# Who is let in.


def test_a_full_lobby_gives_everyone_the_same_charter():
    room = Room(bots=1)
    bob, cy = room.join("bob"), room.join("cy")
    charter = room.host.seating.charter
    assert bob.seating.charter == cy.seating.charter == charter
    assert (charter.version, lineup_of(charter).settings) == (2, Settings.choose(4))
    assert [it.seating.computer for it in (room.host, bob, cy)] == [0, 1, 2]
    assert len({it.seating.seed for it in (room.host, bob, cy)}) == 3


@pytest.mark.parametrize("key", [WEAK_KEY, ADA], ids=["weak", "the host's"])
def test_a_key_that_cannot_sit_down(key):
    assert Room().knock(key, party("bob")) == Refuse("key")


def test_a_full_table_refuses_until_someone_leaves():
    room = Room(players=("ada", "al"), arranges=True)
    bob = room.join("bob", ("bob", "bea"))
    with pytest.raises(NotAdmitted, match="full"):
        room.join("cy")
    assert room.host.heard[-1] == events.TurnedAway("cy", "full")
    bob.do(commands.Stand("bea"))
    room.settle()
    assert room.join("cy").lobby.seats[3].player == "cy"


def test_a_party_that_is_too_large_is_told_how_many_seats_are_free():
    room = Room(3)
    with pytest.raises(causes.TooFewSeats) as refused:
        room.join("bob", ("bob", "bea", "ben"))
    assert (refused.value.asked, refused.value.free) == (3, 2)
    assert room.names == ["ada", None, None]


def test_a_guest_who_is_called_back_and_asks_for_too_many_seats_gets_none():
    room = Room(3)
    room.join("mal")
    room.host.link_up(MAL, dialled=True)
    room.host.receive(MAL, party("mal", seats=3))
    assert room.host.sent[-1] == (MAL, Shortage(2))
    room.host.work(0)
    assert room.names == ["ada", None, None]


def test_someone_removed_stays_out_and_all_their_seats_are_freed():
    room = Room()
    room.join("bob", ("bob", "bea"))
    room.host.do(commands.Remove(2))
    assert room.names == ["ada", None, None, None]
    assert room.knock(BOB, party("bob")) == Refuse("removed")


def test_what_a_removed_guest_still_says_is_not_heard():
    room = Room()
    room.knock(MAL, party("mal"))
    room.host.do(commands.Remove(1))
    room.host.receive(MAL, party("mal"), Remark(1, None, "still here"), Ping())
    room.settle()
    assert (room.names[1], room.host.chat) == (None, [])


def test_a_guest_who_falls_silent_is_shown_as_away_and_if_removed_may_come_back():
    room = Room()
    room.join("bob")
    room.deaf.add(BOB)
    room.settle(common.AWAY + 1)
    assert room.host.heard[-1] == events.Away("bob", True)
    room.host.do(commands.Remove(1))
    assert room.knock(BOB, party("bob")) is None


def test_a_guest_who_is_removed_while_its_link_is_down_may_come_back():
    room = Room()
    room.join("bob")
    room.host.link_down(BOB)
    room.host.do(commands.Remove(1))
    assert room.knock(BOB, party("bob")) is None


def test_a_guest_who_answers_pings_is_never_away():
    room = Room()
    room.join("bob")
    for _ in range(10):
        room.settle(2)
    assert events.Away("bob", True) not in room.host.heard


def test_of_two_computers_that_share_a_key_the_first_is_put_off_for_good():
    room = Room()
    room.join("bob")
    twin = caller("bob", run=1)
    assert room.knock(BOB, twin.sent[0][1]) is None
    assert (room.host.sent_to(BOB, Refuse), room.host.hung_up) == ([Refuse("key")], [BOB])


@pytest.mark.parametrize("restarted", [False, True])
def test_a_guest_who_calls_again_is_not_taken_for_a_second_computer(restarted):
    room = Room()
    room.join("bob")
    if restarted:
        room.host.link_down(BOB)
    room.join("bob", run=int(restarted))
    assert (room.host.sent_to(BOB, Refuse), room.names[1]) == ([], "bob")


def test_a_guest_finds_its_seat_kept_at_a_host_that_has_restarted():
    room = Room()
    room.join("bob")
    room.host.do(commands.Swap(1, 3))
    resumed(room)
    assert room.join("bob").lobby.place_of("bob") == 3


def test_nobody_is_seated_once_the_game_has_started():
    room = Room(2)
    room.join("bob")
    charter = room.host.seating.charter
    with pytest.raises(NotAdmitted, match="started"):
        room.join("cy")
    assert room.join("wendy", ()).stage == "watching"
    assert room.host.seating.charter == charter


def test_the_watchers_are_limited_but_one_of_them_may_still_change_its_name():
    room = Room()
    crowd(room)
    assert room.knock(MAL, party("mal", seats=0)) == Refuse("crowded")
    room.host.receive(key_of("w0"), party("wendy", seats=0))
    assert room.host.lobby.watchers[0] == "wendy"
    assert room.knock(MAL, party("mal")) is None


def test_asking_for_too_many_seats_is_no_way_past_the_limit_on_watchers():
    """A plan with one watcher too many is malformed, and would break every guest's link."""
    room = Room()
    room.join("bob")
    room.knock(MAL, party("mal"))
    crowd(room)
    greedy = party("mal", seats=6)
    room.host.receive(MAL, replace(greedy, players=greedy.players[1:]))
    room.settle()
    assert len(room.host.plan.watchers) == MOST_WATCHERS
    assert (MAL, Refuse("crowded")) in room.host.sent
    assert room.names == ["ada", "bob", None, None]


def test_a_guest_brings_no_bot_and_no_player_twice():
    room, asked = Room(), party("mal", kind="bot")
    repeated = replace(asked, players=asked.players * 9)
    assert room.knock(MAL, repeated) is None
    room.settle()
    assert [seat and seat.kind for seat in room.host.lobby.seats[1:]] == ["program", None, None]


def test_a_player_of_an_unknown_kind_is_shown_as_a_program():
    room = Room()
    room.knock(MAL, party("mal", kind="cat"))
    assert room.host.lobby.seats[1].kind == "program"


def test_only_addresses_that_can_be_dialled_are_kept():
    room = Room()
    asked = replace(party("mal"), addresses=("example.test", "0.0.0.0", "127.0.0.3"), port=7)
    room.knock(MAL, asked, remote="127.0.0.2")
    assert room.host.state.addresses[MAL] == [("127.0.0.2", 7), ("127.0.0.3", 7)]


def test_a_guests_long_address_does_not_spoil_the_start():
    room = Room(2)
    room.knock(MAL, party("mal"), remote=LONG_ADDRESS)
    room.settle()
    room.host.receive(MAL, Ping())
    room.settle()
    [start] = room.host.sent_to(MAL, Start2)
    assert start.peers[1].addresses == (LONG_ADDRESS[: ADDRESS.most],)


def test_only_a_guests_messages_belong_on_a_guests_link():
    room = Room()
    room.join("bob")
    join = b"\x95\xa4join\xa3bob\xc4\x20" + bytes(32) + b"\x90\x01"
    hosts = room.host.plan, Overheard(1, ADA, "ada", "hello"), Refuse("full")
    for frame in (*map(encode, hosts), join, b"\x91\xabchange team"):
        with pytest.raises(UnknownTag):
            room.host.read(BOB, frame)


# Seats and names.


def test_seats_are_kept_under_distinct_names_with_the_host_in_the_first():
    seats = [Occupant(key, n, "ada", "phone", None) for n, key in enumerate((BOB, BOB, ADA))]
    assert [
        (it.computer, it.name) for it in Seating(Setup.usual(Settings.choose(3)), ADA, seats).seats
    ] == [
        (ADA, "ada 3"),
        (BOB, "ada"),
        (BOB, "ada 2"),
    ]


def test_a_computer_with_a_name_that_is_taken_gets_a_number_and_keeps_it():
    room = Room()
    for key, name in ((BOB, "ADA"), (CY, "mal"), (MAL, "mal")):
        room.knock(key, party(name))
    assert [it.name for it in room.host.lobby.computers] == ["ada", "ADA 2", "mal", "mal 2"]
    room.host.receive(CY, Leave())
    room.host.receive(MAL, party("mal"))
    assert [it.name for it in room.host.lobby.computers] == ["ada", "ADA 2", "mal 2"]


def test_two_computers_cannot_both_have_the_name_of_one_that_has_given_none():
    room = Room()
    for key in (BOB, MAL):
        room.knock(key, party("?"))
    assert [it.name for it in room.host.lobby.computers] == ["ada", "?", "? 2"]


def test_a_host_that_takes_a_guests_name_gets_a_number():
    room = Room()
    bob = room.join("bob")
    room.host.do(commands.Rename("ada", "bob"))
    room.settle()
    assert [it.name for it in bob.lobby.computers] == room.names[:2] == ["bob 2", "bob"]


def test_a_newcomer_cannot_claim_a_seat_of_the_last_game_by_its_number():
    room = after_a_game()
    room.knock(MAL, replace(party("mal"), players=(Applicant(1, "mal", "keyboard"),)))
    assert room.host.lobby.seats[1].last_seat is None


def test_a_bot_gives_up_its_name_to_a_person():
    room = Room(bots=1, arranges=True)
    name = room.names[3]
    guest = room.join("bob", (name,))
    assert room.names == ["ada", name, None, "Fuse"]
    guest.do(commands.Rename(name, "FUSE"))
    room.settle()
    assert room.names == ["ada", "FUSE", None, name]


def test_the_first_seat_is_kept_for_the_host_even_when_its_owner_stands():
    room = Room(2, players=())
    room.join("bob")
    assert room.knock(CY, party("cy")) == Refuse("full")
    room = Room(players=("ada", "al", "amy"))
    room.host.do(commands.Stand("ada"))
    assert room.names == ["amy", "al", None, None]


@pytest.mark.parametrize("blank", ["\u3164", "\u2800 \uffa0", "\u115f\u1160", "\u200d"])
def test_a_name_that_shows_nothing_is_refused_whether_typed_or_sent(blank):
    room = Room()
    with pytest.raises(BadText):
        room.host.do(commands.Rename("ada", blank))
    assert room.knock(CY, replace(party(blank), name="cy")) == Refuse("name")
    assert room.knock(CY, replace(party("cy"), name=blank)) == Refuse("name")


def test_a_guest_takes_back_only_its_own_wish_for_another_team():
    room = Room(arranges=True)
    bob, *_ = (room.join(name) for name in ("bob", "cy", "di"))
    bob.do(commands.ChangeTeam("bob"))
    room.settle()
    for key, wishes in ((CY, True), (BOB, False)):
        room.host.receive(key, KeepTeam(number_of("bob")))
        room.settle()
        assert bob.machine.view().lobby.seats[1].would_swap == wishes


def test_a_guest_keeps_nothing_of_an_unsettled_but_the_terms_and_people_that_it_knows():
    room = Room(bots=1)
    bob = room.join("bob")
    bob.receive(ADA, Unsettled(("players", "the weather"), (2, 3, 11)))
    lobby = bob.machine.view().lobby
    assert lobby.setup.leeway == {"players"}
    assert not any(seat and seat.would_swap for seat in lobby.seats)


def test_a_flood_of_second_thoughts_is_limited_like_any_other_change():
    room = Room(arranges=True)
    for name in ("bob", "cy", "di"):
        room.join(name)
    room.host.receive(BOB, SwitchTeam(number_of("bob")), *[KeepTeam(0)] * CHANGE_RATE[1])
    room.host.receive(BOB, KeepTeam(number_of("bob")))
    room.settle()
    assert room.host.machine.view().lobby.seats[1].would_swap


def test_changing_team_takes_an_empty_seat_or_a_bots_but_never_a_persons():
    room = Room(arranges=True)
    bob, *_ = (room.join(name) for name in ("bob", "cy", "di"))
    bob.do(commands.ChangeTeam("bob"))
    room.host.receive(BOB, SwitchTeam(number_of("bob")))
    room.settle()
    assert room.names == ["ada", "bob", "cy", "di"]
    bob.do(commands.ChangeTeam("bob", wanted=False))
    room.settle()

    def change():
        bob.do(commands.ChangeTeam("bob"))
        room.settle()
        return room.names

    def leave(name):
        room.host.receive(room.guests.pop(key_of(name)).key, Leave())
        room.settle()

    leave("cy")
    room.host.do(commands.FillWithBots())
    room.settle()
    assert change() == ["ada", "Cog", "bob", "di"]
    leave("di")
    assert change() == ["ada", "Cog", None, "bob"]
    assert change() == ["ada", "Cog", "bob", None]


def test_the_last_seat_goes_to_one_of_two_who_reach_for_it():
    room = Room(arranges=True)
    bob, cy = room.join("bob"), room.join("cy")
    for guest in (bob, cy):
        guest.do(commands.Sit(LocalPlayer("phone", "pat", "phone")))
    room.settle()
    assert room.names == ["ada", "bob", "cy", "pat"]
    assert (CY, Shortage(1)) in room.host.sent
    assert [guest.lobby.party for guest in (bob, cy)] == [{"bob", "phone"}, {"cy"}]
    assert events.TurnedAway("pat", "full") in cy.heard


def test_a_watcher_who_reaches_for_a_seat_that_has_gone_goes_on_watching():
    room = Room(2, players=())
    wendy, walt = room.join("wendy", ()), room.join("walt", ())
    for guest in (wendy, walt):
        guest.do(commands.Sit(LocalPlayer("phone", "", "phone")))
    room.settle()
    assert (room.names, walt.lobby.watchers) == ([None, "wendy"], ("walt",))


def test_a_smaller_table_keeps_the_people_and_drops_the_bots():
    room = Room(6, bots=2, arranges=True)
    room.join("bob", ("bob", "bea"))
    room.host.do(commands.Swap(1, 5))
    with pytest.raises(causes.TooManyPeople):
        room.host.do(commands.ChangeSetup(setup_of(2)))
    room.host.do(commands.ChangeSetup(setup_of(3)))
    assert room.names == ["ada", "bob", "bea"]


# Speaking for others, and saying too much.


def test_a_guest_cannot_move_or_speak_for_anyone_elses_player():
    room = Room(6)
    room.join("bob", ("bob", "bea"))
    room.join("mal")
    room.host.receive(MAL, SwitchTeam(number_of("bea")), Remark(1, number_of("bea"), "I am bea"))
    room.settle()
    assert room.names[:4] == ["ada", "bob", "bea", "mal"]
    assert room.host.heard[-1] == events.Chatted("mal", "I am bea", 3, line=1)


def test_a_computer_that_is_named_like_anothers_player_does_not_chat_as_them():
    room = Room()
    room.join("bob", ("bob", "bea"))
    room.knock(MAL, party("bea", seats=0))
    room.host.do(commands.LetIn("bea"))
    room.host.receive(MAL, Remark(1, None, "I am bea"))
    assert room.host.heard[-1] == events.Chatted("bea 2", "I am bea", None, watching=True, line=1)


def test_a_line_comes_from_the_seat_that_its_speaker_has_just_moved_to():
    room, number = Room(), number_of("mal")
    room.knock(MAL, party("mal"))
    room.host.receive(MAL, SwitchTeam(number), Remark(1, number, "hello"))
    assert room.host.heard[-1] == events.Chatted("mal", "hello", 2, line=1)


def test_a_guest_who_is_called_back_cannot_chat_before_it_says_who_it_is():
    room = Room()
    room.join("mal")
    resumed(room)
    room.host.link_up(MAL, dialled=True)
    room.host.receive(MAL, Remark(1, None, "too soon"), party("mal"), Remark(2, None, "hello"))
    assert room.host.chat == [("mal", "hello")]


def test_a_guest_who_is_called_back_hears_no_chat_before_it_is_let_in():
    room = Room()
    room.join("mal")
    resumed(room)
    room.host.link_up(MAL, dialled=True)
    room.host.do(commands.Say("ada", "hello"))
    room.settle(3)
    assert room.host.sent == [(MAL, Recall(None, has_guests=False))]
    room.host.receive(MAL, party("mal"))
    assert room.host.sent_to(MAL, Overheard) == [Overheard(1, ADA, "ada", "hello")]


def test_a_line_that_comes_again_is_shown_once_but_a_restarted_guest_counts_afresh():
    room = Room()
    bob = room.join("bob")
    bob.do(commands.Say("bob", "one"))
    room.settle()
    bob.link_up(ADA)
    room.connect(bob)
    assert len(bob.sent_to(ADA, Remark)) == 2
    room.host.link_down(BOB)
    room.join("bob", run=1).do(commands.Say("bob", "two"))
    room.settle()
    assert room.host.chat == [("bob", "one"), ("bob", "two")]


def test_a_flood_of_changes_or_of_chat_is_slowed_and_the_last_change_stands():
    room = Room()
    room.knock(MAL, party("mal"))
    for n in range(1, 200):
        player = Applicant(number_of("mal"), f"mal {n}x", "keyboard")
        renamed = replace(party("mal"), players=(player,))
        room.host.receive(MAL, renamed, Remark(n, None, "spam"), Remark(n, None, "again"))
        room.settle()
    assert [text for _, text in room.host.chat] == ["spam"] * 2 * common.CHAT_RATE[1]
    assert sum(isinstance(event, events.Renamed) for event in room.host.heard) == CHANGE_RATE[1]
    room.settle(1)
    assert room.names[1] == "mal 199x"


def test_a_flood_of_changes_of_team_is_cut_short():
    room = Room()
    room.join("mal")
    for _ in range(100):
        room.host.receive(MAL, SwitchTeam(number_of("mal")))
        room.settle()
    assert len(room.host.sent_to(MAL, Plan)) == 1 + CHANGE_RATE[1]


# When the game starts.


def test_no_game_starts_until_every_guest_is_ready():
    room = Room(2)
    bob = room.join("bob", ready=False)
    assert room.host.stage == "hosting"
    bob.do(commands.Ready(True))
    room.settle()
    assert bob.stage == "playing"


def test_no_game_starts_while_a_guests_change_of_mind_waits_its_turn():
    room = Room(2)
    room.host.do(commands.Ready(False))
    asked = room.join("mal").sent[0][1]
    for ready in [True] * CHANGE_RATE[1] + [False]:
        room.host.receive(MAL, replace(asked, ready=ready))
    room.host.do(commands.Ready(True))
    room.settle()
    assert room.host.stage == "hosting"


def test_no_game_starts_until_a_guest_who_may_be_offline_has_answered():
    room = Room(3)
    bob = room.join("bob")
    room.deaf.add(BOB)
    room.join("cy")
    assert room.host.stage == "hosting"
    room.host.link_down(BOB)
    room.settle(600)
    assert [computer.away for computer in room.host.lobby.computers] == [False, True, False]
    room.deaf.clear()
    bob.link_up(ADA)
    room.connect(bob)
    assert bob.seating.charter == room.host.seating.charter


def test_an_answer_does_not_count_for_a_plan_that_came_after_it():
    room = Room(2)
    room.knock(MAL, party("mal"))
    room.settle()
    room.host.do(commands.ChangeSetup(setup_of(2, clock=30)))
    room.host.receive(MAL, Ping())
    room.settle()
    assert room.host.stage == "hosting"
    room.host.receive(MAL, Ping())
    room.settle()
    assert room.host.stage == "playing"


def test_a_guest_must_answer_again_on_a_new_link():
    room = Room(2)
    room.knock(MAL, party("mal"))
    room.settle()
    room.knock(MAL, party("mal"))
    room.settle()
    assert room.host.stage == "hosting"
    room.host.receive(MAL, Ping())
    room.settle()
    assert room.host.stage == "playing"


# Guests who go.


def test_a_watcher_whose_link_breaks_has_gone_but_a_player_is_waited_for():
    room = Room()
    for guest in (room.join("bob"), room.join("wendy", ())):
        room.host.link_down(room.guests.pop(guest.key).key)
    room.settle()
    assert [computer.name for computer in room.host.lobby.computers] == ["ada", "bob"]


def test_a_program_does_not_give_up_on_a_guest_whose_link_is_up():
    room = Room(wait=1)
    room.join("bob")
    room.settle(2)
    assert room.names[1] == "bob"


def test_a_program_gives_up_on_a_guest_who_is_away_for_its_wait():
    room = Room(wait=60)
    room.knock(BOB, party("bob"))
    room.host.link_down(BOB)
    room.settle(59)
    assert room.names[1] == "bob"
    room.settle(2)
    assert room.names[1] is None


@pytest.mark.parametrize(
    ("wait", "error", "seat"),
    [
        (None, ConnectionRefusedError(), "bob"),
        (60, ConnectionRefusedError(), None),
        (60, TimeoutError(), "bob"),
    ],
    ids=["a person keeps it", "a program frees it", "silence is no crash"],
)
def test_the_seat_of_a_computer_that_has_crashed(wait, error, seat):
    room = Room(wait=wait)
    room.knock(BOB, party("bob"))
    room.host.link_down(BOB)
    room.host.call_failed(BOB, error)
    room.settle(common.STOPPED / 2)
    assert room.names[1] == "bob"
    room.settle(common.STOPPED)
    assert room.names[1] == seat


# Two lobbies after one game.

LAST_TABLE = digest("last table")


def after_a_game(*, stayers=("bob", "ada", "cy")):
    names = {key_of(name): name for name in stayers}
    return Room(6, last=LastGame(LAST_TABLE, names, list(names), played=True))


def old_hand(name):
    return replace(party(name), after=LAST_TABLE)


def test_a_host_gives_way_to_a_lower_computer_and_sends_its_guests_on():
    room = after_a_game()
    room.knock(CY, old_hand("cy"))
    room.host.receive(CY, Referral(BOB, ("127.0.0.2",), 7))
    assert (room.host.stage, room.host.state.stage.host) == ("joining", BOB)
    assert room.host.sent[-1] == (CY, Referral(BOB, ("127.0.0.2",), 7))


@pytest.mark.parametrize(
    ("guest", "named"),
    [(old_hand("cy"), MAL), (old_hand("cy"), CY), (old_hand("cy"), ADA), (party("cy"), BOB)],
    ids=["a stranger", "a higher computer", "myself", "with a newcomer here"],
)
def test_a_referral_that_takes_no_guests_from_a_host(guest, named):
    room = after_a_game()
    room.knock(CY, guest)
    room.host.receive(CY, Referral(named, (), 7))
    assert room.host.state.stage.host == ADA
    assert room.host.sent_to(CY, Referral) == []


def test_a_saved_lobby_keeps_its_guests_seats_and_forgets_its_watchers():
    room = Room()
    room.join("bob")
    room.join("wendy", ())
    host = Computer(state_of("ada", stage=InLobby(ADA, room.host.plan)), run=1)
    assert [computer.name for computer in host.lobby.computers] == ["ada", "bob"]
    assert [route.key for route in host.output.links] == [BOB]
