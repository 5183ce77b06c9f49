"""The charter, the host's seating plan, and a guest's checks of both."""

import pytest

from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.log.charter import BadCharter, check_charter, table_id
from p2p_sequence.table.log.words import WORDS, words_for
from p2p_sequence.table.seating_plan import Lobby, Refused, check_seated, check_start, roster_words
from p2p_sequence.wire.codec import changed
from tests.table.seating import charter_for, seat_for

SETTINGS = Settings.choose(4)
CHARTER = charter_for(SETTINGS)
HOST, GUEST, THIRD, FOURTH = CHARTER.seats
WEAK_KEY = (1).to_bytes(32, "little")


def with_last(**changes):
    return changed(CHARTER, seats=(HOST, GUEST, THIRD, changed(FOURTH, **changes)))


def full_lobby():
    lobby = Lobby(SETTINGS, HOST)
    for seat in CHARTER.seats[1:]:
        lobby.admit(seat)
    return lobby


@pytest.mark.parametrize(
    ("charter", "reason"),
    [
        (changed(CHARTER, version=2), "another version"),
        (changed(CHARTER, board=bytes(32)), "another board"),
        (changed(CHARTER, terms=changed(CHARTER.terms, teams=3)), "no such table"),
        (changed(CHARTER, seats=CHARTER.seats[:3]), "number of seats"),
        (with_last(key=WEAK_KEY), "unsound key"),
        (with_last(key=HOST.key), "one key"),
        (with_last(name=HOST.name), "one name"),
        (with_last(runner=3), "run by nobody"),
        (with_last(runner=9), "run by nobody"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_charter(charter, reason):
    with pytest.raises(BadCharter, match=reason):
        check_charter(charter)


def test_a_full_lobby_makes_the_charter_whose_words_it_showed():
    lobby = full_lobby()
    assert (lobby.charter, check_charter(lobby.charter)) == (CHARTER, SETTINGS)
    assert roster_words(SETTINGS, lobby.seats) == words_for(table_id(CHARTER))
    assert len(set(WORDS)) == 256


@pytest.mark.parametrize("key", [WEAK_KEY, HOST.key], ids=["weak", "seated"])
def test_a_key_that_cannot_sit_down(key):
    with pytest.raises(Refused, match="key"):
        Lobby(SETTINGS, HOST).admit(changed(GUEST, key=key))


def test_a_full_table_refuses_until_someone_leaves():
    lobby = full_lobby()
    with pytest.raises(Refused, match="full"):
        lobby.admit(seat_for(4))
    lobby.vacate(2)
    assert lobby.admit(THIRD) == 2


def test_someone_removed_stays_out():
    lobby = full_lobby()
    lobby.vacate(2, for_good=True)
    with pytest.raises(Refused, match="removed"):
        lobby.admit(THIRD)


def test_a_wish_cannot_take_an_occupied_seat():
    lobby = Lobby(SETTINGS, HOST)
    assert [lobby.admit(GUEST, wish=3), lobby.admit(THIRD, wish=3)] == [3, 1]


def test_a_name_that_looks_taken_gets_a_number():
    lobby = Lobby(SETTINGS, HOST)
    guest = changed(GUEST, name=HOST.name.upper())
    place = lobby.admit(guest)
    assert lobby.seats[place].name == "PLAYER 0 2"
    assert check_seated(lobby.seats, guest, HOST.key) == place


def test_the_host_stays_in_seat_0():
    lobby = full_lobby()
    lobby.vacate(0)
    lobby.swap(0, 1)
    assert lobby.charter == CHARTER


def test_changing_team_takes_an_empty_seat_or_a_bots_but_never_a_persons():
    lobby = full_lobby()
    lobby.change_team(1)
    assert lobby.charter == CHARTER
    bot = lobby.seats[2] = changed(THIRD, runner=0)
    lobby.change_team(1)
    assert lobby.seats == [HOST, bot, GUEST, FOURTH]
    lobby.vacate(3)
    lobby.change_team(2)
    assert lobby.seats == [HOST, bot, None, GUEST]
    lobby.change_team(3)
    assert lobby.seats == [HOST, bot, GUEST, None]


@pytest.mark.parametrize(
    ("seats", "reason"),
    [
        ((HOST, None, THIRD), "as I asked"),
        ((HOST, changed(GUEST, nonce=bytes(32))), "as I asked"),
        ((HOST, changed(GUEST, name="fool")), "as I asked"),
        ((HOST, changed(GUEST, runner=0)), "as I asked"),
        ((THIRD, GUEST, HOST), "not in seat 0"),
        ((HOST, GUEST, changed(THIRD, runner=1)), "guest run a bot"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_roster_that_a_guest_refuses(seats, reason):
    with pytest.raises(BadCharter, match=reason):
        check_seated(seats, GUEST, HOST.key)


@pytest.mark.parametrize(
    ("charter", "reason"),
    [
        (with_last(name="stranger"), "the lobby showed"),
        (changed(CHARTER, terms=changed(CHARTER.terms, target=4)), "the lobby showed"),
        (changed(CHARTER, board=bytes(32)), "another board"),
    ],
    ids=["seats", "terms", "board"],
)
def test_the_game_must_be_the_one_that_the_lobby_showed(charter, reason):
    roster = full_lobby().roster
    check_start(CHARTER, roster)
    with pytest.raises(BadCharter, match=reason):
        check_start(charter, roster)
