"""A vote that leaves me out, and an ending that I missed. The chain alone decides."""

import pytest
from msgspec.structs import replace

from p2p_sequence.rules.game import Result
from p2p_sequence.table.aftermath import DISPUTE_LINGER
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.events import Caught, Decided, Left, TakenBack, VotedAgainst
from p2p_sequence.table.gossip.inbox import WINDOW
from p2p_sequence.table.gossip.presence import QUIET
from p2p_sequence.table.log.audit import audit
from p2p_sequence.wire import bodies
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import Aside, write_record
from p2p_sequence.wire.signed import Drop, Entry, Presence, Resign, Stance
from tests.table.tables import Table, audited, drops_at, entry_at, presence_at, says, signed

pytestmark = pytest.mark.usefixtures("both_versions")

DISPUTED = Result(None, "disputed")
WAIT = 10


def vote(table, leavers, to=(0,), state=None, **changes):
    """The others sign these computers away, and tell those in `to`."""
    votes = [signed(drop) for drop in drops_at(state or table.state, leavers, **changes)]
    for target in to:
        table.inject(max(table.seatings), target, *votes)
    return votes


def restarted(table, computer):
    table.kill(computer)
    table.resume(computer, links=())
    table.inject(computer, computer)
    return table[computer]


def fate(peer):
    if peer.ousted:
        return "out"
    if peer.chain.disputed:
        return "disputed"
    return "plays on without them" if peer.voter.vote.current.leavers else "ignores it"


OUSTINGS = {
    "all the others signed": ("out", [0], {}),
    "half signed": ("plays on without them", [0, 1], {}),
    "one signed": ("plays on without them", [0, 1, 2], {}),
    "the other team signed": ("disputed", [0, 2], {}),
    "it is about someone else": ("ignores it", [3], {}),
    "I stay as well": ("ignores it", [0], {"stayers": (0, 1, 2, 3)}),
    "one was not asked": ("ignores it", [0], {"stayers": (1, 2)}),
    "it names one that the table lacks": ("ignores it", [0, 11], {}),
    "its parent is not mine": ("ignores it", [0], {"parent": bytes(32)}),
    "its step is far ahead": ("ignores it", [0], {"step": 2**32 - 1}),
}


@pytest.mark.parametrize("name", OUSTINGS)
def test_i_go_home_only_for_a_majority_on_my_own_chain(name):
    table, (expected, leavers, changes) = Table(4).pause(), OUSTINGS[name]
    vote(table, leavers, **changes)
    assert fate(table[0]) == expected
    assert table.told(0, Left) == ([Left((0,))] if expected == "out" else [])
    assert fate(restarted(table, 0)) == expected


def test_a_vote_that_lacks_a_signature_is_nothing():
    table = Table(4).pause()
    table.inject(3, 0, *map(signed, drops_at(table.state, [0])[:-1]))
    assert fate(table[0]) == "ignores it"


def test_nobody_is_put_out_of_a_game_that_has_not_begun():
    table = Table(3)
    vote(table, [0])
    assert fate(table[0]) == "ignores it"


@pytest.mark.parametrize("players", [2, 4])
def test_withholding_a_share_and_then_signing_a_vote_out_of_nowhere_gains_nothing(players):
    table = Table(players, wait=WAIT).reach("draw", moves=1)
    honest, cheats = range(players // 2), range(players // 2, players)
    table.tamper = lambda source, _, message: (
        None if source in cheats and says(message, Entry | Drop) else message
    )
    table.wait(4)
    vote(table, honest, to=honest, step=2**32 - 1, parent=bytes(32))
    assert [fate(table[each]) for each in honest] == ["ignores it"] * len(honest)


def test_a_host_that_keeps_its_guests_apart_cannot_send_them_home():
    table = Table(3, links=[(0, 1), (0, 2)]).pause()
    [alone] = drops_at(table.state, [1, 2])
    table.kill(0)
    table.wait(2 * QUIET)
    for guest in (1, 2):
        table.inject(0, guest, signed(alone))
    assert [fate(table[guest]) for guest in (1, 2)] == ["plays on without them"] * 2
    table.link(1, 2)
    assert table.finish().state.game.result.reason == "sequences"


@pytest.mark.parametrize("clock", ["jumps", "stands still"])
def test_one_who_slept_and_was_voted_out_by_a_host_and_its_bot_claims_nothing(clock):
    seating = {"bots": 1} if Table.version == 1 else {"holders": (0, 1, 0)}
    table = Table(3, wait=WAIT, **seating).pause(mover=1)
    sleeper, fell_asleep = table.peers.pop(1), table.now
    table.wait(18)
    assert table[0].chain.drops
    slept = table.now - fell_asleep if clock == "stands still" else 0
    table[0].link_up(1, table.now)
    for _, message in table[0].output().messages:
        sleeper.receive(0, message, table.now - slept)
    while sleeper.work(table.now - slept):
        pass
    sleeper.work(table.now - slept + DISPUTE_LINGER)
    verdict = sleeper.ending.verdict
    assert (verdict.result, verdict.claimed_by, verdict.disputed_by) == (DISPUTED, (), (0, 2))


def test_a_loser_who_signs_me_away_gets_a_dispute_and_i_claim_nothing():
    table = Table(2).pause(mover=1)
    vote(table, [0])
    start = len(table.sent)
    [decided] = table.wait(5).told(0, Decided)
    assert (decided.verdict.result, decided.verdict.is_claim) == (DISPUTED, False)
    assert table[0].ending.kind == "finished"
    assert not [m for source, _, m in table.sent[start:] if source == 0 and says(m, Presence)]


def test_half_of_the_table_is_left_behind_and_the_result_is_only_a_claim():
    table = Table(4).pause()
    table.kill(2, 3)
    vote(table, [0, 1], to=(0, 1))
    verdict = audited(table.finish()[0]).verdict
    assert (table.state.game.absent, verdict.result.reason) == ({2, 3}, "sequences")
    assert (verdict.is_claim, verdict.claimed_by) == (True, (0, 1))
    assert table[0].verdict().disputed_by == (2, 3)


def test_if_those_whom_it_names_cannot_be_reached_i_still_claim_no_win():
    table = Table(3, wait=WAIT).pause()
    table.kill(1, 2)
    vote(table.wait(6), [0, 1])
    assert fate(table[0]) == "plays on without them"
    assert table.finish()[0].verdict().result == DISPUTED


def test_the_record_of_one_who_was_put_out_shows_who_did_it():
    table = Table(3).pause(mover=0)
    state = table.state
    for other in (1, 2):
        table.cut(0, other)
    table[0].play(0, table[0].view.legal[0])
    vote(table, [0], state=state)
    for peer in (table[0], restarted(table, 0)):
        [departure] = audited(peer).departures
        assert (departure.leavers, departure.signers) == ((0,), (1, 2))
        assert (departure.majority, departure.resigned) == (True, False)
        assert (peer.ending.kind, peer.ending.verdict.ousted_by) == ("ousted", (1, 2))


def test_a_record_of_version_2_says_that_the_game_is_disputed():
    table = Table(2, version=2).pause()
    vote(table, [0])
    assert audited(table[0]).verdict == table[0].verdict()
    assert audited(table[0]).verdict.result == DISPUTED


def test_one_who_is_behind_catches_up_and_then_places_the_vote():
    table = Table(3, wait=WAIT).pause(mover=0)
    table.kill(2)
    table.moving = True
    table.reach("tag").resume(2)
    assert table[2].chain.state.step < min(table[0].chain.drops)
    assert table.wait(1)[2].ousted


def test_a_live_ballot_does_not_keep_me_from_placing_a_later_vote():
    """I signed against seat 3, which then came back. The others played on, and dropped me."""
    table = Table(4, wait=WAIT).pause(mover=1)
    state, sleeper = table.state, table[0]
    table.kill(0)
    backing = (presence_at(state, n, stance=Stance(1, (3,), ())) for n in (1, 2))
    for said in (Resign(state.table, 3, 2**31), *backing):
        sleeper.receive(1, signed(said), table.now)
    while sleeper.work(table.now):
        pass
    assert sleeper.voter.frozen
    sleeper.output()
    table.moving = True
    table.reach("tag")
    table.tamper = lambda _, __, message: None if says(message, Resign) else message
    table.peers[0] = sleeper
    table.link(0, 1)
    assert table.wait(1)[0].ousted
    assert audited(sleeper).departures[-1].signers == (1, 2, 3)


def test_a_second_drop_sends_me_home_though_i_never_saw_the_first_complete():
    table = Table(4, wait=WAIT).pause(mover=1)
    table.tamper = lambda _, target, message: (
        None if target == 0 and says(message, Drop) else message
    )
    table.resign(3)
    table.run(lambda: table[1].chain.drops and table[2].chain.drops).kill(0)
    table.tamper = lambda source, target, message: message
    table.run(lambda: len(table[1].chain.drops) == 2).resume(0)
    assert table[0].voter.frozen
    assert table.wait(1)[0].ousted


def test_a_claim_of_mine_gives_way_to_a_majority_that_went_on_without_me():
    table = Table(3, wait=WAIT).pause(mover=1)
    for other in (1, 2):
        table.cut(0, other)
    table.moving = True
    table.run(lambda: table[0].finished and table[1].chain.drops)
    assert table[0].verdict().is_claim
    table.link(0, 1)
    assert (table.wait(1)[0].ending.kind, table[0].verdict().result) == ("ousted", None)
    assert restarted(table, 0).verdict().ousted_by == (1, 2)


def test_a_finished_game_is_not_taken_away_by_a_late_vote():
    table = Table(4).finish()
    verdict, last_move = table[0].verdict(), table[0].chain.states[-4]
    for state in (table.state, last_move):
        vote(table, [0], state=state)
        vote(table, [0, 1, 2], state=state)
    assert (fate(table[0]), table[0].verdict()) == ("ignores it", verdict)


def test_half_that_i_have_dropped_has_no_say():
    table = Table(4, wait=5).pause(mover=2)
    before = table.state
    table.kill(2, 3)
    vote(table.reach("shuffle"), [0, 1], state=before)
    assert fate(table[0]) == "ignores it"


def test_those_who_resigned_cannot_vote_afterwards():
    table = Table(6).pause()
    before = table.state
    for leaver in (2, 3, 4, 5):
        table[leaver].resign()
    table.run(lambda: len(table.state.writers) == 2)
    vote(table, [0, 1], state=before)
    assert (fate(table[0]), table[0].chain.asides) == ("ignores it", [])


def test_a_ballot_that_was_given_up_cannot_send_me_home_later():
    table = Table(3).pause()
    before, table.moving = table.state, True
    vote(table.reach("move", moves=2), [0], state=before)
    assert fate(table[0]) == "ignores it"


def test_one_who_signs_alone_cannot_take_it_back_by_playing_on():
    """Otherwise those who heard of the vote early and late would never agree."""
    table = Table(3).pause()
    before, table.moving = table.state, True
    vote(table.reach("move", moves=2), [0, 1], state=before)
    assert fate(table[0]) == "plays on without them"


def test_one_signer_cannot_fill_my_record():
    table = Table(4).pause()
    for ballot in range(1, 10):
        vote(table, [0, 1, 2], ballot=ballot)
    assert len(table[0].chain.asides) == 1


def test_a_majority_counts_though_each_of_them_has_signed_a_smaller_vote():
    table = Table(6).pause()
    vote(table, [0, 1, 2])
    vote(table, [0, 1, 3, 4, 5])
    vote(table, [0, 1])
    assert table[0].ousted


def test_a_dispute_stays_one_if_its_signers_play_on():
    table = Table(4).pause(mover=1)
    state = table.state
    table.tamper = lambda _, __, message: None if says(message, Drop) else message
    vote(table, [0, 2])
    table[1].play(1, table[1].view.legal[0])
    assert (fate(table.wait(1)[0]), table[0].chain.state) == ("disputed", state)


def test_a_vote_against_me_is_repeated_to_one_who_missed_it():
    table = Table(4).pause()
    votes = vote(table, [0, 1, 2], state=table[0].chain.states[-2])
    table[0].link_up(1, table.now)
    assert (1, votes[0]) in table[0].output().messages


def test_i_ask_for_the_steps_before_a_vote_once_for_each_link():
    table = Table(2).pause()
    [ahead] = map(signed, drops_at(table.state, [0], step=2**32 - 1))
    asked = (1, Want(table.state.step, ()))
    assert table.inject(1, 0, ahead).count(asked) == 1
    assert asked not in table.inject(1, 0, ahead)
    table.link(0, 1)
    assert asked in table.inject(1, 0)


def dropped_while_moving(table, leaver):
    """The leaver's move reaches nobody. Returns it, with the states before and after it."""
    before = table.pause(mover=leaver).state
    for other in set(table.peers) - {leaver}:
        table.cut(leaver, other)
    table[leaver].play(before.game.mover, table[leaver].view.legal[0])
    [move], after = table[leaver].chain.steps[-1].items, table[leaver].chain.state
    table.kill(leaver)
    table.run(lambda: table[0].chain.drops)
    return move, before, after


@pytest.mark.parametrize("on_branch", [False, True], ids=["at that step", "on the leaver's branch"])
def test_one_who_then_voted_with_me_is_not_counted_against_me(on_branch):
    table = Table(3, wait=WAIT)
    move, before, after = dropped_while_moving(table, 2)
    table.inject(2, 0, move, *map(signed, drops_at(after if on_branch else before, [0])))
    assert (fate(table[0]), table[0].chain.asides) == ("ignores it", [])


@pytest.mark.parametrize("on_branch", [False, True], ids=["at that step", "on the leaver's branch"])
def test_one_whom_a_majority_dropped_cannot_dispute_it(on_branch):
    table = Table(4, wait=WAIT, holders=(0, 1, 2, 1))
    move, before, after = dropped_while_moving(table, 1)
    table.inject(1, 0, move, *map(signed, drops_at(after if on_branch else before, [0, 2])))
    assert (table[0].verdict().result, table[0].verdict().is_claim) == (Result(0, "forfeit"), True)


def test_a_resignation_is_not_disputed_by_an_earlier_deserter():
    table = Table(3).pause()
    table.kill(2)
    vote(table, [0, 1], to=(0, 1))
    table.reach("tag").resign(1)
    assert table.finish()[0].verdict().result == Result(0, "forfeit")


def test_a_leaver_cannot_fill_my_memory_with_entries_for_its_branch():
    table = Table(3, wait=WAIT)
    move, before, _ = dropped_while_moving(table, 2)
    for step in (before.step - 1, before.step):
        for version in range(5):
            junk = replace(move.read(), step=step, parent=bytes([version]) * 32)
            table.inject(2, 0, signed(junk))
    strays = table[0]._rivals._strays
    assert sum(len(strays.peek(step)) for step in range(before.step + WINDOW)) == 2


def missed_ending(players, wait=WAIT):
    """The winning move reaches nobody, and its maker goes offline."""
    table = Table(players, wait=wait)
    table.run(lambda: any(peer.chain.decided for peer in table.peers.values()))
    [winner] = [computer for computer, peer in table.peers.items() if peer.chain.decided]
    result = table[winner].verdict().result
    table.tamper = lambda source, _, message: None if source == winner else message
    table.wait(1).kill(winner)
    table.tamper = lambda source, target, message: message
    return table, winner, result


def test_a_winner_who_resumes_hands_over_the_ending_that_replaces_a_claim():
    table, winner, result = missed_ending(2)
    loser = 1 - winner
    claim = table.finish()[loser].verdict()
    assert (claim.result, claim.is_claim) == (Result(loser, "forfeit"), True)
    table.kill(loser)
    for computer in (loser, winner):
        table.resume(computer, links=())
    table.wait(20)
    assert (table[winner].seeks(loser), table[loser].seeks(winner)) == (True, True)
    assert not table[winner].heard_by_all
    table.link(0, 1)
    table.wait(1).finish()
    assert table.told(loser, TakenBack) == [TakenBack(claim.moves, "claim gave way")]
    assert table.told(loser, Decided)[-1].verdict.result == result
    assert (table[winner].heard_by_all, table[winner].seeks(loser)) == (True, False)
    for peer in (table[winner], table[loser], restarted(table, loser)):
        verdict = audited(peer).verdict
        assert (verdict.result, verdict.is_claim, verdict.cheater) == (result, False, None)
        assert len(peer.moves) == claim.moves + 1


def test_an_ending_reaches_a_whole_table_that_had_played_on():
    table, winner, result = missed_ending(4)
    first = min(table.peers)
    table.moving = False
    table.reach("tag").reach("move").resume(winner, links=[first])
    table.wait(3)
    assert {peer.verdict().result for peer in table.peers.values()} == {result}
    assert not any(peer.verdict().claimed_by for peer in table.peers.values())


def test_an_ending_is_handed_over_once_for_each_link():
    table, winner, _ = missed_ending(2)
    [claim] = table.finish()[1 - winner].chain.drops.values()
    table.resume(winner)
    sent = [table.inject(1 - winner, winner, *claim.votes) for _ in range(2)]
    assert [any(says(message, Entry) for _, message in each) for each in sent] == [True, False]


def test_a_late_move_that_does_not_end_the_game_replaces_nothing():
    table = Table(2, wait=WAIT).pause(mover=1)
    table.cut(0, 1)
    table[1].play(1, table[1].view.legal[0])
    [move] = table[1].chain.steps[-1].items
    table.kill(1)
    claim = table.finish()[0].verdict()
    table.inject(1, 0, move)
    assert (table[0].verdict(), table.told(0, TakenBack)) == (claim, [])


def leavers_fork(table):
    """Seat 3 resigns, and ten moves later signs its first entry again, differently."""
    table.pause().resign(3)
    table.moving = True
    table.reach("move", moves=10)
    return signed(entry_at(table[0].chain.states[0], 3, bodies.Close()))


def test_a_leavers_fork_is_named_and_the_game_goes_on():
    table = Table(4, version=2)
    table.inject(3, 0, leavers_fork(table))
    table.wait(0.25).kill(1)
    table.resume(1)
    table.finish()
    for computer, peer in table.peers.items():
        verdict = audited(peer).verdict
        assert verdict == peer.verdict()
        assert (verdict.result.reason, verdict.cheater) == ("sequences", 3)
        assert (verdict.offence.code, table.told(computer, Caught)[0]) == ("fork", Caught(3))


@pytest.mark.slow
def test_at_version_1_a_leaver_cannot_bring_its_own_fork():
    table = Table(4, version=1)
    fork = leavers_fork(table)
    table.inject(3, 0, fork)
    assert not table[0].chain.decided
    # A stayer that runs the first release has stopped for it, and so must I.
    table.inject(1, 0, fork)
    assert table[0].verdict().result == Result(None, "cheat")


def test_nothing_may_be_kept_aside_that_proves_nothing():
    table = Table(4, version=2)
    fork = leavers_fork(table)
    record, state = table[0].record(), table.state
    first, stayers = record.steps[0].items, record.steps[0].items[1]
    stayers_fork = signed(replace(stayers.read(), body=b"another"))
    votes = tuple(map(signed, drops_at(state, [0])))

    def check(*asides, evidence=()):
        kept = [Aside(tuple(items)) for items in asides]
        return audit(write_record(replace(record, asides=kept, evidence=evidence))).verdict

    assert (check([first[3], fork]).cheater, check(votes).ousted_by) == (3, (1, 2))
    for asides in (
        [[stayers, stayers_fork]],
        [[first[3], first[3]]],
        [[first[3], fork]] * 2,
        [votes[:1]],
        [votes] * 2,
        [(*votes, signed(Resign(state.table, 0, 0)))],
        [map(signed, drops_at(state, [0], parent=bytes(32)))],
        [map(signed, drops_at(table[0].chain.states[-6], [0]))],
    ):
        with pytest.raises(BadLog, match="aside"):
            check(*asides)
    with pytest.raises(BadLog, match="signature"):
        check([signed(each.read(), by=0) for each in votes])
    with pytest.raises(BadLog, match="no proof"):
        check(evidence=(first[3], fork))


def test_a_losers_last_minute_drop_does_not_spoil_the_winners_record():
    last = Table(3).finish()[0].moves[-1]
    table = Table(3).pause(mover=last.seat, moves=last.n - 1)
    state, winner = table.state, last.seat
    loser, third = (winner + 1) % 3, (winner + 2) % 3
    table[winner].play(winner, last.move)
    table.inject(loser, third, *map(signed, drops_at(state, sorted([winner, third]))))
    table.finish(winner, third)
    assert audited(table[third]).verdict.result.winner == winner


def test_a_frozen_peer_that_has_written_in_its_open_step_can_place_a_later_drop():
    table = Table(4).reach("reveal")
    table.tamper = lambda source, target, m: None if target == 0 else m
    state = table.state
    table.inject(1, 0)
    assert 0 in table[0].chain.written and table.state is state
    backing = [signed(presence_at(state, n, stance=Stance(1, (3,), ()))) for n in (1, 2)]
    table.inject(1, 0, signed(Resign(state.table, 3, 0)), *backing)
    assert table[0].voter.frozen
    table.tamper = lambda source, _, m: (
        None if says(m, Resign) or (source == 0 and says(m, Drop | Presence)) else m
    )
    table.run(lambda: all(table[n].holdup.droppable == {0} for n in (1, 2, 3)))
    for n in (1, 2, 3):
        table[n].consent(True)
    table.run(lambda: table[1].chain.drops).wait(60)
    assert table[0].ousted


def test_i_write_nothing_on_the_branch_where_i_was_put_out():
    table = Table(3, wait=5).pause(mover=1)
    step = table.state.step
    table.cut(0, 1)
    table.cut(0, 2)
    table.moving = True
    table.run(lambda: table[0].done and table[1].chain.drops)
    start = len(table.sent)
    table.link(0, 1)
    table.run(lambda: table[0].ousted)
    mine = [m.read() for s, _, m in table.sent[start:] if s == 0 and says(m, Entry)]
    assert [(e.step - step, e.body[:6]) for e in mine if e.writer == 0] == []


@pytest.mark.parametrize("late", [False, True], ids=["at once", "on a later link"])
def test_losers_who_race_the_winning_move_with_a_vote_hide_the_win_from_nobody(late):
    last = Table(4).finish()[0].moves[-1]
    table = Table(4).pause(mover=last.seat, moves=last.n - 1)
    state, winner, teammate = table.state, last.seat, (last.seat + 2) % 4
    table.kill((winner + 1) % 4, (winner + 3) % 4)
    if late:
        table.cut(winner, teammate)
    table[winner].play(winner, last.move)
    vote(table, sorted([winner, teammate]), to=[teammate], state=state)
    assert (fate(table[teammate]), table[teammate].ending) == ("disputed", None)
    if late:
        table.wait(20).link(winner, teammate)
    table.wait(1).finish()
    assert len(table.told(teammate, TakenBack)) == 1
    for peer in (table[teammate], restarted(table, teammate)):
        verdict = audited(peer).verdict
        assert (verdict.result, verdict.is_claim) == (Result(winner % 2, "sequences"), False)


@pytest.mark.parametrize("players", [3, 4])
def test_a_game_played_out_after_a_vote_is_a_claim_even_if_a_teammate_voted(players):
    table = Table(players, wait=WAIT).pause(moves=2)
    table.kill(players - 1)
    verdict = audited(table.finish()[0]).verdict
    assert (verdict.result.reason, verdict.is_claim) == ("sequences", True)


def test_i_am_told_of_a_vote_against_me_only_if_i_play_on():
    told = []
    for players, leavers in ((4, [0, 1]), (4, [0]), (2, [0])):
        table = Table(players).pause()
        table.inject(players - 1, 0, *map(signed, drops_at(table.state, leavers)))
        told.append(table.told(0, VotedAgainst))
    assert told == [[VotedAgainst((2, 3))], [], []]


def test_a_leavers_presence_is_neither_passed_on_nor_answered():
    table = Table(4, wait=WAIT).pause(mover=3)
    ahead = presence_at(table.state, 3, step=table.state.step + 1000)
    table.inject(3, 0, signed(ahead))
    table.kill(3)
    table.run(lambda: all(table[n].chain.drops for n in range(3))).wait(10)
    table[0].link_up(3, table.now)
    table.inject(3, 0)
    assert table.inject(3, 0, signed(replace(ahead, beat=ahead.beat + 1))) == []
