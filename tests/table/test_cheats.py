"""Each cheat is caught and named by every honest peer, and by an audit of each one's record."""

import pytest
from msgspec.structs import replace

from p2p_sequence.rules.game import Result
from p2p_sequence.table.events import Decided
from tests.table.cheats import TRICKS, Liar, TwoFaced
from tests.table.tables import Table, audited, drops_at, entry_at, signed

pytestmark = pytest.mark.usefixtures("both_versions")

CHEAT = 1
LINE = [(0, 1), (0, 2), (2, 3)]


def assert_named(table, honest, foul):
    for seat in honest:
        verdict = table[seat].chain.verdict()
        assert (verdict.cheater, table[seat].chain.accusation.foul.code) == (CHEAT, foul)
        assert audited(table[seat]).verdict == verdict
        assert len(table.told(seat, Decided)) == 1


@pytest.mark.parametrize("name", TRICKS)
def test_a_foul_names_its_author(name):
    trick = TRICKS[name]
    table = Table(4)
    table[CHEAT].authors[CHEAT] = Liar(table.seatings[CHEAT], name)
    if trick.needs_a_leaver:
        table.pause(moves=2).resign(3)
    honest = set(table.peers) - {CHEAT}
    table.finish(*honest)
    assert_named(table, honest, trick.foul)
    reason = "sequences" if trick.phases == ("show",) else "cheat"
    assert {table[seat].chain.verdict().result.reason for seat in honest} == {reason}


def test_a_foul_reaches_peers_that_have_no_link_to_the_cheat():
    table = Table(4, links=LINE)
    table[CHEAT].authors[CHEAT] = Liar(table.seatings[CHEAT], "false_share")
    assert_named(table.finish(0, 2, 3), (0, 2, 3), "share proof")


@pytest.mark.parametrize("deceived", [{0}, {2, 3}])
def test_two_moves_to_two_peers(deceived):
    table = Table(4)
    cheat = table[CHEAT].authors[CHEAT] = TwoFaced(table.seatings[CHEAT], after=4)
    table.tamper = lambda source, target, message: (
        cheat.second_face(message) if source == CHEAT and target in deceived else message
    )
    table.finish(0, 2, 3)
    assert_named(table, (0, 2, 3), "fork")
    assert table[0].chain.verdict().result == Result(None, "cheat")


def test_a_cheat_is_still_named_after_a_restart():
    table = Table(4)
    table[CHEAT].authors[CHEAT] = Liar(table.seatings[CHEAT], "false_pass")
    verdict = table.finish(0)[0].chain.verdict()
    table.kill(0)
    table.resume(0, links=())
    assert table[0].chain.verdict() == verdict
    assert verdict.cheater == CHEAT


def test_a_late_fork_never_undoes_a_finished_result():
    table = Table(4)
    cheat = table[CHEAT].authors[CHEAT] = TwoFaced(table.seatings[CHEAT])
    result = table.finish().state.game.result
    table.inject(CHEAT, 0, cheat.other)
    table.wait(1)
    assert_named(table, (0, 2, 3), "fork")
    assert result.reason == "sequences"
    assert [audited(table[seat]).verdict.result for seat in (0, 2, 3)] == [result] * 3


def legal_entry(table, seat):
    state, author = table.state, table[seat].authors[seat]
    as_mover = replace(state, game=replace(state.game, turn=seat))
    move = state.game.legal_moves(author.hand(state))[0]
    return entry_at(state, seat, author.play(as_mover, move))


IGNORED = {
    "out of turn": lambda table: signed(legal_entry(table, CHEAT)),
    "another's signature": lambda table: signed(legal_entry(table, 2), by=CHEAT),
    "no signature": lambda table: replace(signed(legal_entry(table, 2)), signature=bytes(64)),
    "another table": lambda table: signed(replace(legal_entry(table, 2), table=bytes(32))),
    "no such seat": lambda table: signed(replace(legal_entry(table, 2), seat=4)),
    "unknown parent": lambda table: signed(replace(legal_entry(table, 2), parent=bytes(32))),
    "wrong step": lambda table: signed(replace(legal_entry(table, 2), step=1)),
}


@pytest.mark.parametrize("name", IGNORED)
def test_a_move_that_is_not_due_or_not_genuine_changes_nothing(name):
    table = Table(4).pause(mover=2)
    before = table[0].chain.record()
    table.inject(CHEAT, 0, IGNORED[name](table))
    assert (table[0].chain.record(), table[0].chain.written) == (before, {})
    verdict = audited(table.finish()[0]).verdict
    assert (verdict.result.reason, verdict.cheater) == ("sequences", None)


def test_a_forged_vote_drops_nobody():
    table = Table(4).pause()
    forged = [signed(drop, by=CHEAT) for drop in drops_at(table.state, [3])]
    for seat in (0, 2, 3):
        table.inject(CHEAT, seat, *forged)
    table.finish()
    for peer in table.peers.values():
        assert not peer.ousted
        assert (peer.chain.drops, audited(peer).verdict.result.reason) == ({}, "sequences")


def test_the_loser_quitting_in_silence_leaves_a_record_that_verifies():
    table = Table(2)
    table.run(lambda: any(peer.chain.decided for peer in table.peers.values()))
    [winner] = [seat for seat, peer in table.peers.items() if peer.chain.decided]
    table.kill(1 - winner)
    verdict = audited(table.finish()[winner]).verdict
    assert (verdict.result, verdict.claimed_by) == (Result(winner, "sequences"), ())
