"""Coming back to a table between games, and the score of those who missed some."""

import shutil
from contextlib import closing
from itertools import product

import pytest
from msgspec.structs import replace

from p2p_sequence.network.routes import Route
from p2p_sequence.session import causes
from p2p_sequence.session.commands import FillWithBots, Ready, Remove, Say, Sit
from p2p_sequence.session.events import Arrived, Departed, HostChanged
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.saved import to_resume
from p2p_sequence.session.score import MOST_GAMES, Outcome, Score
from p2p_sequence.session.succession import gives_way
from p2p_sequence.storage.causes import NoSuchGame
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.notes import Carried
from p2p_sequence.storage.store import Store
from p2p_sequence.wire.lobby import Leave, Party, Played, Recall, Referral
from tests.session.company import HERE, NEVER, hear, last_words, play, play_out, until
from tests.session.test_evening import ATTENDED, after_a_game, at_one_table, next_game

pytestmark = pytest.mark.slow

FORGED = Played(bytes(32), (("ada",), ("bob",)), 0, False)


def link_from(person, other):
    return person.links[other.key.public]


async def says(host, guest, *messages):
    """Send these from the host's lobby, and wait until the guest has read them."""
    link_from(host, guest).send(messages)
    heard = len(guest.events)
    host.do(Say(None, "after that"))
    await until(lambda: any(getattr(it, "text", "") == "after that" for it in guest.events[heard:]))


@pytest.mark.parametrize("way", ["crash", "quit"])
async def test_a_host_comes_back_with_the_score_the_code_its_players_and_its_pages(company, way):
    [host] = await after_a_game(company, size=3, bots=2, code="fox")
    host.do(Sit(LocalPlayer("phone", "pia", "phone")))
    host.session.keep({"web port": "8052"})
    await host.hears(Arrived)
    score = host.view.score
    await getattr(host, way)()

    with pytest.raises(NoSuchGame):
        company.resume("ada")
    back = company.resume("ada", **ATTENDED)
    await back.sees("ada", "pia", "Cog")
    lobby = back.lobby
    assert (lobby.code, lobby.seats[1].player, back.port) == ("fox", "phone", host.port)
    assert (back.view.score, back.session.kept) == (score, {"web port": "8052"})

    first = back.game.id
    await next_game([back])
    with pytest.raises(NoSuchGame, match="over"):
        to_resume(back.store, first, attended=True)


async def test_a_host_that_comes_back_joins_the_computer_that_took_over(company):
    host, bob, cy = await after_a_game(company, "bob", "cy", code="fox")
    await host.crash()
    await at_one_table([bob, cy])
    ada = company.resume("ada", **ATTENDED)
    assert await at_one_table([ada, bob, cy]) is bob
    assert ada.heard(HostChanged) == [HostChanged("bob", me=False, found=True, recoloured=True)]
    assert ada.view.score == bob.view.score == cy.view.score

    # Ada comes first in the last game, so cy asks her, and is sent on.
    await cy.crash()
    cy = company.resume("cy", **ATTENDED)
    assert await at_one_table([ada, bob, cy]) is bob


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


async def test_one_who_comes_back_does_not_wait_for_ever_for_a_host_that_is_silent(company):
    for who in ("ada", "bob"):
        company.laptop(who)
    host, bob = await after_a_game(company, "bob")
    for person in (bob, host):
        await person.crash()
    host.laptop.offline_until = 10 * NEVER
    bob = company.resume("bob", **ATTENDED)
    assert await bob.hears(HostChanged) == HostChanged("bob", me=True, recoloured=True)
    await bob.sees("bob", "ada")


@pytest.fixture
async def back_after_a_missed_game(company):
    host, bob = await after_a_game(company, "bob", code="fox")
    await bob.quit()
    await host.sees("ada", None)
    host.do(FillWithBots())
    await next_game([host])
    early = company.resume("bob", **ATTENDED)
    failure = await early.failure()
    await early.quit()
    await play_out([host])
    bob = company.resume("bob", **ATTENDED)
    await bob.finishes()
    await at_one_table([host, bob])
    return host, bob, failure


async def test_one_who_has_missed_a_game_is_told_so_and_afterwards_gets_its_result(
    back_after_a_missed_game,
):
    host, bob, failure = back_after_a_missed_game
    assert isinstance(failure, causes.TableWentOn)
    assert bob.view.score.as_told()[1] == host.view.score.as_told()[1]
    assert [game.verified for game in bob.view.score.games] == [True, False]


async def test_one_who_has_missed_a_game_keeps_their_wins(back_after_a_missed_game):
    host, bob, _ = back_after_a_missed_game
    assert bob.standings == host.standings


async def test_a_latecomer_gets_the_score_and_one_who_was_there_takes_nothing_on_trust(company):
    host, bob = await after_a_game(company, "bob", size=3, bots=1)
    [cy] = await company.seat(host, "cy", **ATTENDED)
    score = host.view.score
    assert cy.standings == bob.standings == host.standings
    assert len(score.games) == 1
    await says(host, bob, FORGED)
    assert bob.view.score == score

    link = link_from(host, cy)
    link.send([Played(bytes(32), (("ada",),), 1, False)])
    await until(lambda: link not in host.links.values())
    assert cy.standings == host.standings


async def test_a_game_with_more_players_than_a_table_has_is_not_taken_into_the_score(company):
    host = await company.host(3)
    [bob] = await company.seat(host, "bob")
    link = link_from(host, bob)
    link.send([Played(bytes(32), (("ada",) * 12, ("bob",)), 0, False)])
    await until(lambda: bob.view.score.games or link not in host.links.values())
    assert bob.view.score.games == ()


def test_hearsay_never_replaces_a_verified_result_and_cannot_grow_for_ever():
    teams = ("ada",), ("bob",)
    mine, told = Outcome(b"1", teams, 1), Played(b"0", teams, 1, False)
    score = Score((mine,), {"ada": "ada", "bob": "bob"}).with_hearsay(told)
    score = score.with_hearsay(replace(told, table=b"1", winner=0))
    assert score.games == (mine, replace(mine, table=b"0", verified=False))
    assert score.with_hearsay(replace(told, winner=0)).games[-1].winner == 0
    for number in range(2 * MOST_GAMES):
        score = score.with_hearsay(replace(told, table=b"1%d" % number))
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
    lobby, stranger = host.stage, company.puppet()
    elsewhere = Referral(stranger.key.public, (HERE,), stranger.port)
    assert await last_words(await stranger.dial(host.port, Recall(bytes(32), True))) == []
    link_from(bob, host).send([elsewhere, Referral(bob.key.public, (), 0)])
    bob.do(Ready(True))
    await host.until(lambda: host.lobby.computers[1].ready)
    assert host.stage is lobby

    # Nor is a guest sent to someone who was not in the game. An empty lobby stays put too.
    link_from(host, bob).send([elsewhere])
    assert await bob.hears(HostChanged) == HostChanged("bob", me=True, recoloured=True)
    await host.quit()
    lobby = bob.stage
    link = await stranger.dial(bob.port, Recall(bob.game.lineup.table, True))
    assert (await hear(link, Referral)).host == bob.key.public
    assert bob.stage is lobby


async def test_the_lobby_after_a_journal_of_the_first_release_is_locked(company):
    host = await company.host(3, bots=1, code="fox", **ATTENDED)
    [bob] = await company.seat(host, "bob", code="fox", **ATTENDED)
    await play([host, bob], 1)
    for person in (host, bob):
        path, state = person.journal.path, person.session.machine.state
        addresses = {n: state.addresses.get(key, []) for n, key in enumerate(host.game.lineup.keys)}
        await person.quit()
        with closing(Journal(path)) as journal:
            journal.notes.evening = None
            journal.notes.carried = Carried(port=person.port, addresses=addresses)
            journal.sync()
        shutil.rmtree(person.store.data_dir / "evenings")
    host, bob = (company.resume(name, **ATTENDED) for name in ("ada", "bob"))
    await play_out([host, bob])
    await at_one_table([host, bob])
    assert "locked" in await company.join(host, "eve").cause()
    assert bob.lobby.code is None
    await company.seat(host, "cy", code=host.lobby.code)


async def test_the_level_of_the_last_table_is_remembered_only_for_a_person(company):
    for level, attended in (("easy", True), ("hard", False)):
        solo = company.solo(level=level, attended=attended)
        await solo.until(lambda: solo.table)  # noqa: B023
        await solo.quit()
    assert Store(company.folder / "ada").last_level() == "easy"


async def test_a_lobby_never_gives_way_to_someone_whom_it_has_put_out(company):
    host, bob = await after_a_game(company, "bob")
    lobby = host.stage
    host.do(Remove(1))
    await bob.failure()
    link = await company.puppet(bob.key).dial(host.port, Recall(host.game.lineup.table, True))
    assert (await hear(link, Referral)).host == host.key.public
    assert host.stage is lobby


async def test_an_empty_lobby_gives_way_to_another_of_the_last_game_but_not_to_itself(company):
    host, bob = await after_a_game(company, "bob")
    await bob.quit()
    await host.sees("ada", None)
    lobby, recall = host.stage, Recall(host.game.lineup.table, has_guests=True)
    await last_words(await company.puppet(host.key).dial(host.port, recall))
    assert host.stage is lobby
    link = await company.puppet(bob.key).dial(host.port, recall)
    assert (await hear(link, Party, Referral)).name == "ada"
    assert host.view.stage == "joining"


async def test_a_guest_who_is_referred_to_the_same_host_does_not_go_round_for_ever(company):
    host, bob = await after_a_game(company, "bob")
    link_from(host, bob).send([Referral(host.key.public, (HERE,), host.port)])
    assert await bob.hears(HostChanged) == HostChanged("bob", me=True, recoloured=True)


async def test_a_goodbye_on_the_last_games_link_frees_the_seat(company):
    host, bob = await after_a_game(company, "bob")
    bob.session._mesh.links[Route(host.key.public, bob.game.round)].send([Leave()])
    assert await host.hears(Departed, within=1) == Departed("bob")


async def test_a_host_that_says_goodbye_before_my_game_has_ended_is_not_waited_for(company):
    host = await company.host(**ATTENDED)
    bob = company.join(host, **ATTENDED)
    await play([host, bob], 1)
    link_from(host, bob).send([Leave()])
    await play_out([host, bob])
    assert bob.heard(HostChanged)[0] == HostChanged("bob", me=True, recoloured=True)
