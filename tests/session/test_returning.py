"""Coming back to a table between games, and the score of those who missed some."""

from contextlib import closing
from itertools import product

import pytest
from msgspec.structs import replace

from p2p_sequence.session.causes import NeedsVersion2, TableWentOn
from p2p_sequence.session.events import HostChanged
from p2p_sequence.session.launcher import LiveLauncher
from p2p_sequence.session.lobby import joining, loop
from p2p_sequence.session.succession import gives_way
from p2p_sequence.session.views import MOST_GAMES, Outcome, Score
from p2p_sequence.storage.causes import NoSuchGame
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.store import Store
from p2p_sequence.wire.lobby import Played, Recall, Referral
from tests.session.company import HERE, hear, last_words, play, play_out, until
from tests.session.test_evening import ATTENDED, after_a_game, at_one_table, next_game
from tests.session.test_lobby import Room

FORGED = Played(bytes(32), (("ada",), ("bob",)), 0, False)


@pytest.fixture(autouse=True)
def _absences_are_noticed_soon(monkeypatch):
    monkeypatch.setitem(loop.GONE, 2, 0.3)


def link_from(person, other):
    return person.session.course.lobby.mesh.links[other.session.computer.key.public]


async def says(host, guest, *messages):
    """Send these from the host's lobby, and wait until the guest has read them."""
    link_from(host, guest).send(messages)
    heard = len(guest.events)
    host.session.say(None, "after that")
    await until(lambda: any(getattr(it, "text", "") == "after that" for it in guest.events[heard:]))


@pytest.mark.parametrize("way", ["crash", "quit"])
async def test_a_host_comes_back_with_the_score_the_code_its_players_and_its_pages(company, way):
    [host] = await after_a_game(company, size=3, bots=2, code="fox")
    host.session.sit("phone", "pia", "phone")
    host.session.keep("web port", "8052")
    store, score = Store(company.folder / "ada"), host.session.score
    await until(lambda: len(store.games()[0].notes.evening["waiting"] or ()) == 2)
    await getattr(host, way)()

    assert isinstance(await company.resume("ada").failure(), NoSuchGame)
    back = company.resume("ada", **ATTENDED)
    await back.sees("ada", "pia", "Cog")
    lobby = back.session.lobby
    assert (lobby.code, lobby.seats[1].player, back.port) == ("fox", "phone", host.port)
    assert (back.session.score, back.session.kept) == (score, {"web port": "8052"})

    first = back.session.game_id
    await next_game([back])
    with pytest.raises(NoSuchGame, match="over"):
        LiveLauncher(store.data_dir).seats_to_resume(first)


@pytest.mark.slow
async def test_a_host_that_comes_back_joins_the_computer_that_took_over(company):
    host, bob, cy = await after_a_game(company, "bob", "cy", code="fox")
    await host.crash()
    await at_one_table([bob, cy])
    ada = company.resume("ada", **ATTENDED)
    assert await at_one_table([ada, bob, cy]) is bob
    assert ada.heard(HostChanged) == [HostChanged("bob", me=False, found=True)]
    assert ada.session.score == bob.session.score == cy.session.score

    # Ada comes first in the last game, so cy asks her, and is sent on.
    await cy.crash()
    cy = company.resume("cy", **ATTENDED)
    assert await at_one_table([ada, bob, cy]) is bob


@pytest.mark.slow
async def test_everyone_goes_home_and_comes_back_in_the_opposite_order(company):
    everyone = await after_a_game(company, "bob", "cy")
    for person in everyone:
        await person.quit()
    back = []
    for name in ("cy", "bob", "ada"):
        back.append(company.resume(name, **ATTENDED))
        await back[-1].finishes()
        await at_one_table(back)
    await next_game(back)


@pytest.mark.slow
async def test_one_who_comes_back_does_not_wait_for_ever_for_a_host_that_is_silent(
    company, monkeypatch
):
    monkeypatch.setattr(joining, "LOOK_ELSEWHERE", 0.5)
    monkeypatch.setitem(loop.GONE, 2, 3600)
    host, bob = await after_a_game(company, "bob")
    for person in (bob, host):
        await person.crash()
    bob = company.resume("bob", **ATTENDED)
    assert await bob.hears(HostChanged) == HostChanged("bob", me=True)
    await bob.sees("bob", "ada")


@pytest.mark.slow
async def test_one_who_has_missed_a_game_is_told_so_and_afterwards_gets_its_result(company):
    host, bob = await after_a_game(company, "bob", code="fox")
    await bob.quit()
    await host.sees("ada", None)
    host.session.fill_with_bots()
    await next_game([host])
    early = company.resume("bob", **ATTENDED)
    assert isinstance(await early.failure(), TableWentOn)
    await early.quit()
    await play_out([host])
    bob = company.resume("bob", **ATTENDED)
    await bob.finishes()
    await at_one_table([host, bob])
    assert bob.session.score == host.session.score
    assert [game.verified for game in bob.session.score.games] == [True, False]


async def test_a_latecomer_gets_the_score_and_one_who_was_there_takes_nothing_on_trust(company):
    host, bob = await after_a_game(company, "bob", size=3, bots=1)
    [cy] = await company.seat(host, "cy", **ATTENDED)
    score = host.session.score
    assert cy.session.score == bob.session.score == score != Score()
    await says(host, bob, FORGED)
    assert bob.session.score == score

    link = link_from(host, cy)
    link.send([Played(bytes(32), (("ada",),), 1, False)])
    await until(lambda: link not in host.session.course.lobby.mesh.links.values())
    assert cy.session.score == score


async def test_a_game_with_more_players_than_a_table_has_is_not_taken_into_the_score(company):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    link, links = link_from(host, bob), host.session.course.lobby.mesh.links.values()
    link.send([Played(bytes(32), (("ada",) * 12, ("bob",)), 0, False)])
    await until(lambda: bob.session.score.games or link not in links)
    assert bob.session.score.games == ()


def test_hearsay_never_replaces_a_verified_result_and_cannot_grow_for_ever():
    mine = Outcome("01", (("ada",), ("bob",)), 1)
    told = replace(mine, table="00", verified=False)
    score = Score((mine,)).with_hearsay(told).with_hearsay(replace(told, table="01", winner=0))
    assert score.games == (told, mine)
    assert score.with_hearsay(replace(told, winner=0)).games[-1].winner == 0
    for number in range(2 * MOST_GAMES):
        score = score.with_hearsay(replace(told, table=f"1{number}"))
    assert len(score.games) == MOST_GAMES


def test_of_two_lobbies_exactly_one_gives_way_unless_it_has_newcomers():
    for lower, higher in product(("nobody", "old hands"), repeat=2):
        assert gives_way(lower, higher != "nobody", False) != gives_way(
            higher, lower != "nobody", True
        )
    assert not gives_way("old hands", rival_has_guests=True, rival_is_lower=False)
    assert not gives_way("newcomers", rival_has_guests=True, rival_is_lower=True)


async def test_neither_a_stranger_nor_a_guest_can_take_the_table_away(company):
    host, bob = await after_a_game(company, "bob")
    lobby, stranger = host.session.course.lobby, company.puppet(2)
    elsewhere = Referral(stranger.key.public, (HERE,), stranger.port)
    assert await last_words(await stranger.dial(host.port, Recall(bytes(32), True))) == []
    link_from(bob, host).send([elsewhere, Referral(bob.session.computer.key.public, (), 0)])
    bob.session.ready(True)
    await host.until(lambda: host.session.lobby.computers[1].ready)
    assert host.session.course.lobby is lobby

    # Nor is a guest sent to someone who was not in the game. An empty lobby stays put too.
    link_from(host, bob).send([elsewhere])
    assert await bob.hears(HostChanged) == HostChanged("bob", me=True)
    await host.quit()
    lobby = bob.session.course.lobby
    link = await stranger.dial(bob.port, Recall(bob.game.lineup.table, True))
    assert (await hear(link, Referral)).host == bob.session.computer.key.public
    assert bob.session.course.lobby is lobby and not lobby.closed


@pytest.mark.slow
async def test_the_lobby_after_a_journal_of_the_first_release_is_locked(company):
    host = await company.host(3, bots=1, code="fox", **ATTENDED)
    [bob] = await company.seat(host, "bob", code="fox", **ATTENDED)
    await play([host, bob], 1)
    for person in (host, bob):
        await person.quit()
        with closing(Journal(person.game.journal.path)) as journal:
            journal.notes.evening = {}
            journal.sync()
    host, bob = (company.resume(name, **ATTENDED) for name in ("ada", "bob"))
    await play_out([host, bob])
    await at_one_table([host, bob])
    assert "locked" in await company.join(host, "eve").cause()
    assert bob.session.lobby.code is None
    await company.seat(host, "cy", code=host.session.lobby.code)


async def test_the_level_of_the_last_table_is_remembered_only_for_a_person(company):
    for level, attended in (("easy", True), ("hard", False)):
        solo = company.solo(level=level, attended=attended)
        await solo.until(lambda: solo.session.table)  # noqa: B023
        await solo.quit()
    assert Store(company.folder / "ada").last_level() == "easy"


@pytest.mark.parametrize("move", [lambda it: it.swap(0, 3), lambda it: it.change_team("ada")])
def test_the_host_keeps_the_first_seat_at_a_version_1_table(move):
    room = Room(bots=2, arranges=True)
    room.join("bob", protocol=1)
    with pytest.raises(NeedsVersion2):
        move(room.host)
    assert room.names[0] == "ada"


async def test_a_lobby_never_gives_way_to_someone_whom_it_has_put_out(company):
    host, bob = await after_a_game(company, "bob")
    credentials, lobby = bob.session.computer.endpoint.credentials, host.session.course.lobby
    host.session.remove(1)
    await bob.failure()
    puppet = company.puppet(2)
    puppet.credentials = credentials
    link = await puppet.dial(host.port, Recall(host.game.lineup.table, True))
    assert (await hear(link, Referral)).host == host.session.computer.key.public
    assert host.session.course.lobby is lobby and not lobby.closed
