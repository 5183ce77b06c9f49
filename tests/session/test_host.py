"""A real host's lobby, with real guests and with puppets."""

import shutil

import pytest

from p2p_sequence.network import endpoint, mesh
from p2p_sequence.network.finder import knock
from p2p_sequence.network.link import frame
from p2p_sequence.network.mdns import MdnsPortHeld
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import causes
from p2p_sequence.session.events import (
    Arrived,
    Changed,
    Departed,
    KeyChanged,
    Remarked,
    Seated,
    TurnedAway,
)
from p2p_sequence.session.lobby import guests, roll_call
from p2p_sequence.session.options import Setup
from p2p_sequence.table.events import Started
from p2p_sequence.wire.fields import FRAME_SIZE, MOST_ADDRESSES
from p2p_sequence.wire.link import Attend, ChangeTeam, Going, Ping, Refuse, Roster, Start, Want
from p2p_sequence.wire.text import BadText
from tests.session.company import HERE, hear, last_words, people, play


async def test_someone_who_leaves_the_lobby_frees_the_seat(company):
    host = await company.host(4)
    bob, cy = await company.seat(host, "bob", "cy")
    await bob.quit()
    await cy.sees("ada", None, "cy", None)
    assert (await knock(HERE, host.port)).taken == 2
    assert Departed("bob") in cy.events
    await company.seat(host, "di")
    await cy.sees("ada", "di", "cy", None)
    assert cy.session.lobby.seats[1].computer == host.session.lobby.seats[1].computer


async def test_a_version_1_guest_who_falls_silent_loses_the_seat(company, monkeypatch):
    monkeypatch.setattr(roll_call, "PING", 0.02)
    host, puppet = await company.host(3), company.puppet()
    link = await puppet.dial(host.port, puppet.join())
    await hear(link, Ping)
    assert host.names == ["ada", "mal", None]
    monkeypatch.setattr(mesh, "SILENCE", 0.1)
    await last_words(link)
    await host.sees("ada", None, None)


async def test_a_guest_who_dials_again_takes_over_their_own_seat(company):
    host, puppet = await company.host(3), company.puppet()
    first = await puppet.dial(host.port, puppet.join("old"))
    await hear(first, Roster)
    await hear(await puppet.dial(host.port, puppet.join("new")), Roster)
    assert host.names == ["ada", "new", None]
    assert (await last_words(first))[-1] == Refuse("key")


async def test_a_second_computer_with_a_guests_key_puts_the_first_out_and_says_why(
    company, tmp_path
):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    shutil.copytree(tmp_path / "bob", tmp_path / "copy")
    copy = company.join(host, "copy", name="bob")
    assert "with your key" in await bob.cause()
    await copy.sees("ada", "bob", None)


async def test_the_lobby_knows_a_name_that_nobody_chose(company):
    host = await company.host(4, name=None)
    [bob] = await company.seat(host, "bob")
    assert (host.session.lobby.unnamed, bob.session.lobby.unnamed) == (True, False)


@pytest.mark.parametrize(
    ("code", "typed"), [("otter-maple-fox", " OTTERmaple  Fox"), ("my-code-7", "My  code–7 ")]
)
async def test_a_guest_sees_the_code_in_its_tidy_form(company, code, typed):
    [bob] = await company.seat(await company.host(3, code=code), "bob", code=typed)
    assert bob.session.lobby.code == code


async def test_a_name_that_is_taken_gets_a_number(company):
    host = await company.host(3)
    guest = company.join(host, name="ADA")
    await guest.sees("ada", "ADA 2", None)
    assert [computer.name for computer in guest.session.lobby.computers] == ["ada", "ADA 2"]


@pytest.mark.parametrize(
    "data",
    [(FRAME_SIZE + 1).to_bytes(4), bytes(4), b"\0\0\0\1\xc1", frame(Want(0, ()))],
    ids=["oversized", "empty", "not msgpack", "out of place"],
)
async def test_a_bad_frame_closes_that_link_alone(company, data):
    host, puppet = await company.host(4), company.puppet()
    [bob] = await company.seat(host, "bob")
    link = await puppet.dial(host.port, puppet.join())
    await bob.sees("ada", "bob", "mal", None)
    link._writer.write(data)
    await last_words(link)
    await bob.sees("ada", "bob", None, None)


async def test_a_lobby_knows_no_game_to_attend(company):
    host = await company.host()
    link = await company.puppet().dial(host.port, Attend(bytes(32)))
    assert await last_words(link) == [Refuse("unknown")]


async def test_a_full_table_and_a_started_game_are_told_apart_and_the_host_hears(company):
    host = await company.host(4, arranges_teams=True, players=people("ada", "al", "amy"))
    await company.seat(host, "bob")
    assert await company.join(host, "cy").cause() == "That table is full."
    host.session.begin()
    await host.hears(Started)
    assert "already started" in await company.join(host, "di").cause()
    assert host.heard(TurnedAway) == [TurnedAway("cy", "full"), TurnedAway("di", "started")]


async def test_a_person_who_knocks_at_a_table_that_bots_have_filled_gets_a_bots_seat(company):
    host = await company.host(4, bots=2, arranges_teams=True)
    await company.seat(host, "bob")
    assert (await knock(HERE, host.port)).taken == 3
    await company.join(host, "cy").sees("ada", "bob", "cy", "Dot")
    assert host.heard(Arrived)[-1] == Arrived("cy", in_place_of="Cog")


async def test_a_guest_who_asks_for_too_many_seats_is_told_how_many_are_free(company):
    host = await company.host(3)
    guest = company.join(host, players=people("bob", "bea", "bo"))
    assert await guest.cause() == "You asked for 3 seats, and only 2 are free."
    assert host.names == ["ada", None, None]


async def test_a_seat_does_not_change_hands_once_the_game_is_called(company):
    host, puppet = await company.host(4, bots=2, arranges_teams=True), company.puppet()
    join = puppet.join()
    link = await puppet.dial(host.port, join)
    await hear(link, Roster)
    late = await puppet.dial(host.port)
    host.session.begin()
    late.send([puppet.join()])
    assert (await hear(link, Start)).charter.seats[1].nonce == join.nonce
    assert [type(message) for message in await last_words(late)] == [Going]


async def test_a_lobby_that_has_closed_seats_nobody(company):
    host, puppet = await company.host(3), company.puppet()
    link = await puppet.dial(host.port)
    host.task.cancel()
    await host.until(host.task.done)
    link.send([puppet.join()])
    assert isinstance(await hear(link, Refuse, Roster), Refuse)


async def test_a_guest_who_is_removed_is_told_and_stays_out(company):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    host.session.remove(1)
    assert "removed you" in await bob.cause()
    assert host.names == ["ada", None, None]
    assert host.heard(Departed) == [Departed("bob", removed=True)]
    await bob.quit()
    assert "removed you" in await company.join(host, "bob").cause()


@pytest.mark.parametrize(
    ("request_", "arguments", "cause"),
    [
        ("swap_seats", (-4, 1), causes.NoSuchSeat),
        ("swap_seats", (1, 4), causes.NoSuchSeat),
        ("swap_seats", (0, 1), causes.HostsSeat),
        ("swap_seats", (2, 0), causes.HostsSeat),
        ("remove", (9,), causes.NoSuchSeat),
        ("remove", (-3,), causes.NoSuchSeat),
        ("remove", (0,), causes.HostsSeat),
        ("remove", (2,), causes.EmptySeat),
        ("begin", (), causes.SeatsEmpty),
        ("send_away", ("bob",), causes.NoSuchWatcher),
        ("sit", ("owner", "al", "phone"), causes.AlreadySeated),
        ("sit", ("phone", "a\n\x1b", "phone"), BadText),
        ("stand", ("nobody",), causes.NotSeated),
        ("rename", ("owner", "x" * 21), BadText),
        ("change_team", ("owner",), causes.NoRoomOnTeams),
        ("change_setup", (Setup(Settings.choose(4), clock=4),), causes.BadClock),
        ("say", ("nobody", "hello"), causes.NotSeated),
        ("vote", (True,), causes.WrongStage),
        ("resign", (), causes.WrongStage),
        ("undo", (), causes.CannotUndo),
        ("play", (0, None), IllegalMove),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_request_is_refused_and_changes_nothing(company, request_, arguments, cause):
    host = await company.host(4)
    await company.seat(host, "bob")
    before = host.session.lobby
    with pytest.raises(cause) as caught:
        getattr(host.session, request_)(*arguments)
    assert explain(caught.value).cause.endswith(".")
    assert host.session.lobby == before


async def test_only_the_host_arranges_the_table(company):
    [bob] = await company.seat(await company.host(4), "bob")
    session = bob.session
    for request in (session.begin, session.fill_with_bots, lambda: session.remove(1)):
        with pytest.raises(causes.HostOnly):
            request()


async def test_guests_are_told_when_the_host_closes_the_table(company):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    await host.quit()
    assert "The host closed the table" in await bob.cause()


async def test_teams_are_arranged_and_bots_fill_the_rest(company):
    host = await company.host(4, arranges_teams=True)
    [bob] = await company.seat(host, "bob")
    assert host.session.lobby.waits_for_host
    bob.session.change_team("owner")
    await bob.sees("ada", None, "bob", None)
    host.session.swap_seats(2, 3)
    await bob.sees("ada", None, None, "bob")
    host.session.fill_with_bots()
    await bob.sees("ada", "Bolt", "Cog", "bob")
    host.session.remove(1)
    await bob.sees("ada", None, "Cog", "bob")
    host.session.fill_with_bots()
    host.session.swap_seats(2, 3)
    await bob.sees("ada", "Bolt", "bob", "Cog")
    host.session.begin()
    await play([host, bob], 4)
    assert [event.seat for event in bob.heard(Seated)] == [1, 2, 3, 2]
    table = bob.session.table
    assert [(it.computer, it.kind == "bot") for it in table.players[1:3]] == [(0, True), (1, False)]
    assert table.words == host.session.table.words != ()


async def test_a_change_of_team_that_comes_too_late_changes_nothing(company):
    host, puppet = await company.host(4, bots=2), company.puppet()
    link = await puppet.dial(host.port, puppet.join(), ChangeTeam(), Ping())
    assert (await hear(link, Start)).charter.seats[1].key == puppet.key.public


async def test_a_flood_of_team_changes_is_taken_one_at_a_time(company, monkeypatch):
    monkeypatch.setattr(guests, "CHANGE_RATE", (0, 1))
    host, puppet = await company.host(4), company.puppet()
    await puppet.dial(host.port, puppet.join(), ChangeTeam(), ChangeTeam())
    await host.sees("ada", None, "mal", None)


async def test_a_guest_with_the_most_addresses_does_not_spoil_the_start(company):
    host, puppet = await company.host(), company.puppet()
    addresses = tuple(f"192.0.2.{n}" for n in range(MOST_ADDRESSES))
    link = await puppet.dial(host.port, puppet.join(addresses=addresses))
    assert (await hear(link, Start)).peers[1].addresses == (HERE, *addresses[:-1])


async def test_the_lobby_has_chat_also_for_an_owner_with_no_seat(company):
    host = await company.host(3, players=())
    [bob] = await company.seat(host, "bob", players=people("bea"))
    bob.session.say("bea", "hello")
    assert await host.hears(Remarked) == Remarked("bea", "hello", mine=False)
    host.session.say(None, "welcome")
    await bob.until(lambda: len(bob.heard(Remarked)) == 2)
    assert bob.heard(Remarked) == [
        Remarked("bea", "hello", True),
        Remarked("ada", "welcome", False),
    ]


async def test_the_hosts_view_follows_its_addresses_and_says_when_it_cannot_be_found(
    company, monkeypatch
):
    monkeypatch.setattr(endpoint, "REFRESH", 0.01)
    host = await company.host()
    assert host.session.lobby.addresses == (f"{HERE}:{host.port}",)
    host.events.clear()
    monkeypatch.setattr(endpoint, "own_addresses", lambda _: ["127.0.0.9"])
    monkeypatch.setattr(endpoint.Endpoint, "trouble", trouble := MdnsPortHeld())
    await host.until(lambda: host.heard(Changed) and "127.0.0.9" in host.session.lobby.addresses[0])
    assert host.session.lobby.undiscoverable is trouble


async def test_a_known_name_with_a_new_key_gets_a_warning(company, tmp_path):
    async def warnings(folder):
        host = await company.host()
        guest = company.join(host, folder, name="Bob")
        await host.hears(Started)
        await host.quit()
        await guest.quit()
        return host.heard(KeyChanged) + guest.heard(KeyChanged)

    assert await warnings("laptop") == []
    assert await warnings("laptop") == []
    assert await warnings("impostor") == [KeyChanged("Bob")]
    (tmp_path / "ada" / "memory.sqlite").write_bytes(b"junk" * 1000)
    assert await warnings("another impostor") == [KeyChanged("Bob")]
