"""A few seeds for every change, and proof that the invariants can fail."""

import re
from dataclasses import replace

import pytest

from p2p_sequence.session.lobby.guest import GuestLobby
from p2p_sequence.table.log import dealing
from p2p_sequence.table.resuming.resumption import Resumption
from p2p_sequence.table.voting.holdouts import Holdouts
from p2p_sequence.table.voting.voter import Voter
from tests.simulation.__main__ import main
from tests.simulation.evening.party import Party
from tests.simulation.plan import TABLES, Mishap, drill_for, plan_for
from tests.simulation.spoiler import TRICKS, SpoiledWorld, spoiling_for
from tests.simulation.watch import Broken
from tests.simulation.world import World


def slowly(*seeds):
    return [pytest.param(seed, marks=pytest.mark.slow) for seed in seeds]


@pytest.mark.parametrize("seed", [0, 3, 4, 5, *slowly(9, 12, 22, 24, 29)])
def test_every_invariant_holds_in_a_game(seed):
    world = World(plan_for(seed)).run()
    assert all(world.nodes[seat].settled for seat in world.honest)


@pytest.mark.parametrize("seed", [*range(10), *slowly(*range(10, 20), 51, 57, 68, 150, 276)])
def test_every_invariant_holds_in_a_vote(seed):
    world = World(drill_for(seed)).run()
    assert all(node.settled for node in world.nodes.values())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(TRICKS)), ids=TRICKS)
def test_an_honest_majority_goes_on_in_spite_of_a_spoiler(seed):
    assert SpoiledWorld(spoiling_for(seed)).run().tally["drops"]


@pytest.mark.slow
def test_a_table_that_waits_for_ever_for_a_spoiler_is_noticed(monkeypatch):
    monkeypatch.setattr(Holdouts, "review", lambda *_: {})
    monkeypatch.setattr("tests.simulation.world.TIME_TO_FINISH", 150)
    with pytest.raises(Broken, match="never finish"):
        SpoiledWorld(spoiling_for(TRICKS.index("no stance"))).run()


def test_the_seeds_cover_every_table_under_both_rule_sets():
    tables = (plan_for(seed).settings for seed in range(1000))
    assert len({(each.players, each.teams, each.rules) for each in tables}) == 2 * len(TABLES)


def test_a_seed_plays_out_the_same_way_every_time():
    first, second = (World(drill_for(1)).run() for _ in range(2))
    assert list(first.watch.states) == list(second.watch.states)
    assert (first.watch.votes, first.tally) == (second.watch.votes, second.tally)


def test_a_share_for_a_card_that_is_not_due_is_noticed(monkeypatch):
    def one_too_many(state, seat):
        return state.pile[: len(state.game.draws) + 1]

    monkeypatch.setattr(dealing, "due_from", one_too_many)
    monkeypatch.setattr("p2p_sequence.table.log.author.due_from", one_too_many)
    with pytest.raises(Broken, match="not due"):
        World(plan_for(36)).run()


def test_an_old_copy_that_does_not_wait_is_noticed(monkeypatch):
    plan = replace(plan_for(5), cheat=None, mishaps=(Mishap(4, "old_copy", (0, 30, 1)),))
    assert World(plan).run().tally["old copies noticed"] == 1
    monkeypatch.setattr(Resumption, "may_write", True)
    with pytest.raises(Broken, match="accuses honest"):
        World(plan).run()


def test_the_command_prints_each_failing_seed(monkeypatch, capsys):
    monkeypatch.setattr(Voter, "carried", lambda _: None)
    monkeypatch.setattr("tests.simulation.world.TIME_TO_FINISH", 20)
    assert main(["--votes", "--from", "1", "--seeds", "2"]) == 1
    assert re.search(r"^seed [12] \(flapping", capsys.readouterr().out, re.MULTILINE)


@pytest.mark.parametrize("seed", [5, *slowly(4, 7, 12, 31, 49, 112, 146, 177, 255, 321, 577, 721)])
def test_an_evening_heals_at_every_stage(seed):
    party = Party(seed).run()
    assert party.diary
    assert party.tally["games"] == 2


@pytest.mark.parametrize("seed", [25, 46])
@pytest.mark.slow
def test_an_evening_survives_stops_and_crashes_between_games(seed, monkeypatch):
    monkeypatch.setattr("tests.simulation.evening.party.MISHAPS", ("stops", "crashes"))
    party = Party(seed).run()
    assert party.lobby_was_left
    assert party.tally["games"] == 2


@pytest.mark.slow
def test_a_line_of_chat_that_is_lost_between_games_is_noticed(monkeypatch):
    monkeypatch.setattr(GuestLobby, "_send_chat", lambda *_: None)
    with pytest.raises(Broken, match=r"heard .* 0 times"):
        Party(12).run()
