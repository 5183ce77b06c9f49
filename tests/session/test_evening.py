"""The table between games, and after `resume`."""

import pytest
from msgspec.structs import replace

from p2p_sequence.bots import levels
from p2p_sequence.network.link import Link
from p2p_sequence.session.commands import ChangeSetup, FillWithBots, Play, Ready, Resign, Say, Vote
from p2p_sequence.session.events import (
    Amended,
    Chatted,
    Departed,
    HostChanged,
    Readied,
    SetupChanged,
)
from p2p_sequence.session.options import recall_setup
from p2p_sequence.session.score import Outcome, Score, Tally
from p2p_sequence.storage.records import audit_file
from p2p_sequence.storage.store import Store
from p2p_sequence.table.events import Decided, Started
from tests.session.company import LIMIT, people, play, play_out, setup_for, until

pytestmark = pytest.mark.slow

ATTENDED = {"attended": True}


async def after_a_game(company, *guests, size=None, **changes):
    """The host and these guests, each with a link in the next lobby."""
    host = await company.host(size or 1 + len(guests), **ATTENDED, **changes)
    code = changes.get("code")
    everyone = [host, *await company.seat(host, *guests, code=code, **ATTENDED)]
    await play_out(everyone)
    await at_one_table(everyone)
    return everyone


async def at_one_table(everyone):
    """Returns its host."""

    def have_met():
        plans = {person.lobby and person.stage.saved.plan for person in everyone}
        members = plan.members if (plan := plans.pop()) and not plans else ()
        return sum(member.nonce != bytes(32) for member in members) == len(everyone)

    await until(have_met, 2 * LIMIT)
    return next(person for person in everyone if person.lobby.hosting)


async def next_game(everyone):
    for person in everyone:
        if not person.lobby.ready:
            person.do(Ready(True))
    for person in everyone:
        await person.until(lambda: person.lobby is None and person.table.dealt)  # noqa: B023
    starts = [person.heard(Started)[-1] for person in everyone]
    assert len({start.table for start in starts}) == 1
    return starts[0]


async def test_a_rematch_seats_the_same_people_and_bots_once_all_have_asked(company):
    host, bob = await after_a_game(company, "bob", size=3, bots=1, code="fox")
    first = audit_file(host.view.ended.record)
    assert host.names == bob.names == ["ada", "bob", "Cog"]
    for _ in range(6):
        bob.do(Say("owner", "well played"))
    bob.do(Ready(True))
    assert await host.hears(Readied) == Readied("bob", True)
    assert len(host.heard(Chatted)) == 6
    assert host.table.verdict and not host.lobby.ready
    start = await next_game([host, bob])
    assert start.table != first.table
    assert (start.players, start.customs) == (first.players, first.customs)
    assert host.view.ended is None


async def test_the_company_and_the_terms_change_between_games_and_the_score_survives(company):
    host, bob, cy = await after_a_game(company, "bob", "cy", code="fox")
    host.session.keep({"web": "8052"})
    await bob.quit()
    await cy.sees("ada", None, "cy")
    setup = setup_for(4, {"stand_ins": False, "clock": 600}, rules="official")
    host.do(ChangeSetup(setup))
    await cy.hears(SetupChanged)
    assert cy.lobby.setup == setup
    assert "locked" in await company.join(host, "eve").cause()
    [di] = await company.seat(host, "di", code="fox", players=people("di", "dot"), **ATTENDED)
    start = await next_game([host, cy, di])
    assert [player.name for player in start.players] == ["ada", "di", "cy", "dot"]
    assert (start.settings, start.customs.clock) == (setup.settings, 600)
    score = host.view.score
    assert score == cy.view.score
    assert sum(tally.wins for tally in score.tallies) == 1
    assert recall_setup(host.store) == setup

    for person in (host, di):
        await person.crash()
    host, di = company.resume("ada", **ATTENDED), company.resume("di", **ATTENDED)
    await play([host, cy, di], 4)
    assert (host.view.score, host.session.kept) == (score, {"web": "8052"})
    assert tuple(di.view.seated.values()) == people("di", "dot")
    assert "locked" in await company.watch(host).cause()


async def test_when_the_host_goes_home_the_next_computer_takes_over(company):
    host, bob, cy = await after_a_game(company, "bob", "cy")
    await host.quit()
    assert await cy.hears(HostChanged) == HostChanged("bob", me=False, recoloured=True)
    assert await bob.hears(HostChanged) == HostChanged("bob", me=True, recoloured=True)
    bob.do(FillWithBots())
    start = await next_game([bob, cy])
    assert [player.name for player in start.players] == ["bob", "cy", "Cog"]


async def test_a_player_who_left_can_join_the_rematch(company):
    host = await company.host(**ATTENDED)
    guest = company.join(host, **ATTENDED)
    await play([host, guest], 2)
    host.do(Resign())
    await guest.finishes()
    await host.quit()
    back = company.join(guest, "ada")
    await guest.sees("bob", "ada")
    guest.do(Ready(True))
    assert [player.name for player in (await back.hears(Started)).players] == ["bob", "ada"]


async def test_a_rematch_is_not_played_with_a_stranger_on_the_hosts_old_port(company):
    host, bob = await after_a_game(company, "bob")
    bob.do(Ready(True))
    await host.crash()
    stranger = await company.host(port=host.port, name="eve")
    assert await bob.hears(HostChanged) == HostChanged("bob", me=True, recoloured=True)
    assert (stranger.names, bob.names) == (["eve", None], ["bob", "ada"])


async def test_a_program_that_ends_with_the_game_leaves_its_seat_free(company):
    host = await company.host(**ATTENDED)
    guest = company.join(host, auto="easy")
    await play_out([host])
    await guest.ended()
    await guest.quit()
    await host.sees("ada", None)
    assert set(host.heard(Departed)) <= {Departed("bob")}


def name_of(person):
    return person.session.machine.state.name


async def claim_against_a_win(company, monkeypatch):
    """The loser, who has missed the winning move and claimed; the winner's name and game."""
    host = await company.host(**ATTENDED)
    pair = [host, company.join(host, **ATTENDED)]
    await play(pair, 0)
    while True:
        winner = await until(lambda: next((it for it in pair if it.table.view), None))
        view = winner.table.view
        move = levels.choose(view, "normal", 0, lambda: True)
        if winner.table.game.play(move, view.hand).result:
            break
        winner.do(Play(view.seat, move))
    [loser] = (it for it in pair if it is not winner)
    with monkeypatch.context() as cut:
        cut.setattr(Link, "send", lambda *_: None)
        winner.do(Play(view.seat, move))
        await winner.finishes()
        await winner.crash()
    await loser.until(lambda: loser.table.droppable, 2 * LIMIT)
    loser.do(Vote(True))
    assert (await loser.finishes()).verdict.is_claim
    return loser, name_of(winner), winner.game.id


async def test_a_played_out_ending_is_handed_over_by_resume_and_replaces_a_claim(
    company, monkeypatch
):
    loser, name, game = await claim_against_a_win(company, monkeypatch)
    assert max(tally.claims for tally in loser.view.score.tallies) == 1
    winner = company.resume(name, game, **ATTENDED)
    verdict = (await loser.hears(Amended)).ended.verdict
    assert (verdict.result.reason, verdict.is_claim) == ("sequences", False)
    assert loser.view.score.tallies[0] == Tally(name, wins=1, claims=0, games=1)
    assert loser.store.games()[0].verdict.result == verdict.result
    await until(lambda: Store(company.folder / name).games()[0].notes.heard_by_all)
    await at_one_table([winner, loser])
    assert winner.view.score == loser.view.score
    await next_game([winner, loser])


async def test_a_program_that_resumes_its_claim_waits_for_the_ending(company, monkeypatch):
    loser, name, game = await claim_against_a_win(company, monkeypatch)
    await loser.quit()
    loser = company.resume(name_of(loser), loser.game.id)
    await loser.hears(Decided)
    winner = company.resume(name, game)
    for person in (loser, winner):
        assert (await person.ended()).verdict.result.reason == "sequences"


def test_the_score_goes_by_person_and_counts_claims_apart():
    first = Outcome(b"1", (("ada", "cy"), ("bob", "di")), 0)
    second = Outcome(b"2", (("ada", "bob"), ("cy", "di")), 1, claimed=True)
    score = Score(names={name: name for name in ("ada", "bob", "cy", "di")})
    score = score.with_game(first).with_game(second)
    assert {it.name: (it.wins, it.claims, it.games) for it in score.tallies} == {
        "ada": (1, 0, 2),
        "cy": (1, 1, 2),
        "bob": (0, 0, 2),
        "di": (0, 1, 2),
    }
    settled = score.with_game(replace(second, winner=0, claimed=False))
    assert (len(settled.games), settled.tallies[0]) == (2, Tally("ada", 2, 0, 2))
