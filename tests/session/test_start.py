"""Before the deal, a guest with a rewritten client tries to part the host from an honest guest."""

import secrets

import pytest

from p2p_sequence.network.routes import Route
from p2p_sequence.session.events import Reopened
from p2p_sequence.session.lobby.host import HostLobby
from p2p_sequence.table.scribe import Scribe
from p2p_sequence.wire.link import Going
from p2p_sequence.wire.lobby import Applicant, Party, Recall
from p2p_sequence.wire.signed import Resign, Signed, Stance
from tests.session.company import NEVER, last_words, play, until
from tests.table.tables import entry_at, presence_at


@pytest.fixture
def at_the_first_commit(company, monkeypatch):
    """Ada hosts and Bob is honest. The cheats have signed the charter, and hold back the rest."""
    write_due = Scribe.write_due

    def hold_back(scribe):
        is_held = min(scribe._keys) >= 2 and scribe._chain.state.step
        return not is_held and write_due(scribe)

    async def seat(*names):
        ada = await company.host(2 + len(names), attended=True)
        bob, *cheats = await company.seat(ada, "bob", *names, attended=True)
        for each in (ada, bob, *cheats):
            await each.until(lambda each=each: each.game and each.game.peer.begun)
        await until(lambda: 1 in ada.game.peer.chain.written)
        return ada, bob, *cheats

    monkeypatch.setattr(Scribe, "write_due", hold_back)
    return seat


def receive(person, sender, message):
    person.session.receive(Route(sender.key.public, person.stage.round), message)


async def call(company, caller, person):
    """On a new link, with the caller's key."""
    return await company.puppet(caller.key).dial(person.port)


def afresh(cheat, seats=1):
    players = tuple(Applicant(number, f"mal {number}", "keyboard") for number in range(seats))
    return Party("mal", secrets.token_bytes(32), None, players, False, (), cheat.port)


def by(cheat, statement):
    return Signed.by(cheat.key, statement)


async def test_a_host_that_has_given_up_writes_no_commit(at_the_first_commit):
    ada, bob, mal = await at_the_first_commit("mal")
    game, state = ada.game, mal.game.peer.chain.state
    commit = by(mal, entry_at(state, 2, mal.game.peer.authors[2].write(state)))
    # The last commit arrives in the same instant as the party that ends the game.
    receive(ada, mal, commit)
    ada.session.machine.answer(mal.key.public, afresh(mal), vouched=False)
    await ada.hears(Reopened)
    assert (game.peer.chain.state.step, 0 in game.peer.chain.written) == (1, False)
    await bob.hears(Reopened)


async def test_a_guest_is_recalled_though_no_new_call_gets_through(
    company, at_the_first_commit, monkeypatch
):
    ada, bob, mal = await at_the_first_commit("mal")
    link = await call(company, mal, ada)
    monkeypatch.setattr(HostLobby, "links", lambda _: {})
    link.send([afresh(mal)])
    assert await bob.hears(Reopened) == Reopened(())


async def test_only_the_hosts_recall_on_a_games_link_counts(at_the_first_commit):
    _, bob, mal = await at_the_first_commit("mal")
    receive(bob, mal, Recall(None, has_guests=False))
    assert (bob.view.stage, bob.game.notes.left) == ("playing", False)


async def test_a_call_that_the_host_made_before_the_start_ends_nothing(
    company, at_the_first_commit
):
    ada, bob, _ = await at_the_first_commit("mal")
    late = await call(company, ada, bob)
    late.send([Recall(None, has_guests=True)])
    assert await last_words(late) == []
    assert (bob.heard(Reopened), bob.game.notes.left) == ([], False)


async def test_a_recall_after_the_first_commit_is_too_late(company):
    ada = await company.host(attended=True)
    [bob] = await company.seat(ada, "bob", attended=True)
    await play([ada, bob], 1)
    ada.links[bob.key.public].send([Recall(ada.game.lineup.table, has_guests=False)])
    await play([ada, bob], 3)
    assert (bob.heard(Reopened), bob.game.notes.left) == ([], False)


async def test_a_host_that_has_ever_signed_a_drop_does_not_give_up(
    company, at_the_first_commit, monkeypatch
):
    ada, bob, mal, eve = await at_the_first_commit("mal", "eve")
    await until(lambda: bob.key.public in mal.game.linked)
    state, links = mal.game.peer.chain.state, [mal.links[it.key.public] for it in (ada, bob)]
    for cheat in (mal, eve):
        monkeypatch.setattr(cheat.game, "work", lambda: False)
        cheat.game.deadline = NEVER
    backing = presence_at(state, 2, stance=Stance(1, (3,), ()), links=(0, 1))
    for link in links:
        link.send([by(eve, Resign(state.table, 3, 1)), by(mal, backing)])
    await until(lambda: ada.game.peer.voter.frozen)
    # Only Ada is told that the ballot is dead. Mal could still complete it for Bob.
    links[0].send([by(mal, presence_at(state, 2, 10_001, stance=Stance(2, (), ()), links=(0, 1)))])
    await until(lambda: not ada.game.peer.voter.frozen)
    second = await call(company, mal, ada)
    second.send([afresh(mal)])
    assert await last_words(second) == [Going(state.table)]
    assert (ada.heard(Reopened), ada.lobby) == ([], None)


@pytest.mark.parametrize("after", ["this game", "no game"])
async def test_the_hosts_call_ends_a_game_that_it_names_or_has_no_link_in(
    company, at_the_first_commit, after
):
    ada, bob, _ = await at_the_first_commit("mal")
    table = bob.game.lineup.table if after == "this game" else None
    if table is None:
        await ada.crash()
        await bob.until(lambda: ada.key.public not in bob.game.linked)
    (await call(company, ada, bob)).send([Recall(table, has_guests=True)])
    assert await bob.hears(Reopened, within=1) == Reopened(())


async def test_a_guests_call_ends_nothing_though_it_names_the_game(company, at_the_first_commit):
    _, bob, mal = await at_the_first_commit("mal")
    link = await call(company, mal, bob)
    link.send([Recall(bob.game.lineup.table, has_guests=True)])
    assert await last_words(link) == []
    assert (bob.heard(Reopened), bob.view.stage) == ([], "playing")
