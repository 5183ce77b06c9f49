import pytest

from p2p_sequence.network.finder import knock
from p2p_sequence.network.link import frame
from p2p_sequence.session.events import Notice, Seated
from p2p_sequence.session.lobby import host as host_room
from p2p_sequence.table.events import Started
from p2p_sequence.wire.fields import FRAME_SIZE, MOST_ADDRESSES
from p2p_sequence.wire.link import Attend, ChangeTeam, Ping, Refuse, Roster, Start, Want
from tests.session.company import HERE, NEVER, hear, last_words, play


async def seat(company, host, *names, **changes):
    guests = []
    for name in names:
        guests.append(company.join(host, name, **changes))
        await guests[-1].hears(Seated)
    return guests


async def test_someone_who_leaves_the_lobby_frees_the_seat(company):
    host = await company.host(4)
    bob, cy = await seat(company, host, "bob", "cy")
    await bob.quit()
    await cy.sees("ada", None, "cy", None)
    assert (await knock(HERE, host.port)).taken == 2
    assert Notice("bob has left the table.") in cy.events
    await seat(company, host, "di")
    await cy.sees("ada", "di", "cy", None)
    assert cy.session.lobby.words == host.session.lobby.words


async def test_a_guest_who_falls_silent_loses_the_seat(company, monkeypatch):
    monkeypatch.setattr(host_room, "PING", 0.02)
    host, puppet = await company.host(3), company.puppet()
    link = await puppet.dial(host.port, puppet.join())
    await hear(link, Ping)
    assert host.names == ["ada", "mal", None]
    monkeypatch.setattr(host_room, "SILENCE", 0.1)
    await last_words(link)
    await host.sees("ada", None, None)


async def test_a_guest_who_dials_again_takes_over_their_own_seat(company):
    host, puppet = await company.host(3), company.puppet()
    first = await puppet.dial(host.port, puppet.join("old"))
    await hear(first, Roster)
    await hear(await puppet.dial(host.port, puppet.join("new")), Roster)
    assert host.names == ["ada", "new", None]
    assert (await last_words(first))[-1] == Refuse("key")


async def test_the_lobby_knows_a_name_that_nobody_chose(company):
    host = await company.host(4, name=None)
    [bob] = await seat(company, host, "bob")
    assert (host.session.lobby.unnamed, bob.session.lobby.unnamed) == (True, False)


@pytest.mark.parametrize(
    ("code", "typed"), [("otter-maple-fox", " OTTERmaple  Fox"), ("my-code-7", "My  code–7 ")]
)
async def test_a_guest_sees_the_code_in_its_tidy_form(company, code, typed):
    [bob] = await seat(company, await company.host(3, code=code), "bob", code=typed)
    assert bob.session.lobby.code == code


async def test_a_name_that_is_taken_gets_a_number(company):
    host = await company.host(3)
    await company.join(host, name="ADA").sees("ada", "ADA 2", None)


@pytest.mark.parametrize(
    "data",
    [(FRAME_SIZE + 1).to_bytes(4), bytes(4), b"\0\0\0\1\xc1", frame(Want(0, ()))],
    ids=["oversized", "empty", "not msgpack", "out of place"],
)
async def test_a_bad_frame_closes_that_link_alone(company, data):
    host, puppet = await company.host(4), company.puppet()
    [bob] = await seat(company, host, "bob")
    link = await puppet.dial(host.port, puppet.join())
    await bob.sees("ada", "bob", "mal", None)
    link._writer.write(data)
    await last_words(link)
    await bob.sees("ada", "bob", None, None)


async def test_a_lobby_knows_no_game_to_attend(company):
    host = await company.host()
    link = await company.puppet().dial(host.port, Attend(bytes(32)))
    assert await last_words(link) == [Refuse("unknown")]


async def test_a_full_table_and_a_started_game_are_told_apart(company):
    host = await company.host(4, bots=2, arranges_teams=True)
    await seat(company, host, "bob")
    assert (await company.join(host, "cy").failure()).cause == "That table is full."
    host.session.begin()
    await host.hears(Started)
    assert "already started" in (await company.join(host, "cy").failure()).cause


async def test_a_seat_does_not_change_hands_once_the_game_is_called(company, monkeypatch):
    host, puppet = await company.host(4, bots=2, arranges_teams=True), company.puppet()
    join, welcome = puppet.join(), host_room.HostRoom._admit
    link = await puppet.dial(host.port, join)
    await hear(link, Roster)

    def begin_first(room, *caller):
        room.begin()
        welcome(room, *caller)

    monkeypatch.setattr(host_room.HostRoom, "_admit", begin_first)
    assert await last_words(await puppet.dial(host.port, puppet.join())) == [Refuse("started")]
    assert (await hear(link, Start)).charter.seats[1].nonce == join.nonce


async def test_a_lobby_that_has_closed_seats_nobody(company):
    host, puppet = await company.host(3), company.puppet()
    link = await puppet.dial(host.port)
    host.task.cancel()
    await host.until(host.task.done)
    link.send([puppet.join()])
    assert isinstance(await hear(link, Refuse, Roster), Refuse)


async def test_a_guest_who_is_removed_is_told_and_stays_out(company):
    host = await company.host(3)
    [bob] = await seat(company, host, "bob")
    host.session.remove(0)
    host.session.remove(1)
    assert "removed you" in (await bob.failure()).cause
    assert host.names == ["ada", None, None]
    assert host.heard(Notice)[-1].text == "bob was removed from the table."
    await bob.quit()
    assert "removed you" in (await company.join(host, "bob").failure()).cause


async def test_guests_are_told_when_the_host_closes_the_table(company):
    host = await company.host(3)
    [bob] = await seat(company, host, "bob")
    await host.quit()
    assert "The host closed the table" in (await bob.failure()).cause


async def test_teams_are_arranged_and_bots_fill_the_rest(company):
    host = await company.host(4, arranges_teams=True)
    [bob] = await seat(company, host, "bob")
    assert host.session.lobby.waits_for_host
    bob.session.change_team()
    await bob.sees("ada", None, "bob", None)
    host.session.swap_seats(2, 3)
    await bob.sees("ada", None, None, "bob")
    host.session.begin()
    host.session.fill_with_bots()
    await bob.sees("ada", "Bolt", "Cog", "bob")
    host.session.remove(1)
    await bob.sees("ada", None, "Cog", "bob")
    host.session.fill_with_bots()
    host.session.swap_seats(2, 3)
    await bob.sees("ada", "Bolt", "bob", "Cog")
    words = bob.session.lobby.words
    host.session.begin()
    await play([host, bob], 4)
    assert [event.seat for event in bob.heard(Seated)] == [1, 2, 3, 2]
    assert [player.runner for player in bob.session.table.players] == [None, 0, None, 0]
    assert bob.session.table.words == words


async def test_a_change_of_team_that_comes_too_late_changes_nothing(company):
    host, puppet = await company.host(4, bots=2), company.puppet()
    link = await puppet.dial(host.port, puppet.join(), ChangeTeam(), Ping())
    assert (await hear(link, Start)).charter.seats[1].key == puppet.key.public


async def test_a_flood_of_team_changes_is_taken_one_at_a_time(company, monkeypatch):
    monkeypatch.setattr(host_room, "CHANGE_PAUSE", NEVER)
    host, puppet = await company.host(4), company.puppet()
    await puppet.dial(host.port, puppet.join(), ChangeTeam(), ChangeTeam())
    await host.sees("ada", None, "mal", None)


async def test_a_guest_with_the_most_addresses_does_not_spoil_the_start(company):
    host, puppet = await company.host(), company.puppet()
    addresses = tuple(f"192.0.2.{n}" for n in range(MOST_ADDRESSES))
    link = await puppet.dial(host.port, puppet.join(addresses=addresses))
    assert (await hear(link, Start)).peers[1].addresses == (HERE, *addresses[:-1])


async def test_a_known_name_with_a_new_key_gets_a_warning(company, tmp_path):
    async def warnings(folder):
        host = await company.host()
        guest = company.join(host, folder, name="Bob")
        await host.hears(Started)
        await host.quit()
        await guest.quit()
        return [event.text for event in host.events + guest.events if getattr(event, "warning", 0)]

    assert await warnings("laptop") == []
    assert await warnings("laptop") == []
    [warning] = await warnings("impostor")
    assert warning.startswith("Bob has a different key")
    (tmp_path / "ada" / "memory.sqlite").write_bytes(b"junk" * 1000)
    assert await warnings("another impostor") == [warning]
