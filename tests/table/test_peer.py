"""Honest tables: whole games, bots, relays, chat and restarts."""

import pytest

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.table.causes import BadLog, NotAllowed
from p2p_sequence.table.events import Decided, Drew, Moved, Said, Started, Turn
from p2p_sequence.table.gossip.presence import QUIET
from p2p_sequence.wire.record import Step
from p2p_sequence.wire.rows import Kept
from p2p_sequence.wire.signed import Entry, Presence, Signed
from tests.table.tables import Table, audited, entry_at, presence_at, says, signed

pytestmark = pytest.mark.usefixtures("both_versions")

LINE = [(0, 1), (1, 2), (2, 3)]


def assert_played_out(table):
    assert len({peer.chain.state.head for peer in table.peers.values()}) == 1
    assert table.state.phase == "done"
    for seat, peer in table.peers.items():
        verdict = audited(peer).verdict
        assert (verdict.result.reason, verdict.cheater) == ("sequences", None)
        assert table.told(seat, Decided)[-1].verdict.result == verdict.result


@pytest.mark.parametrize("rules", ["house", "official"])
def test_a_game_tells_each_seat_every_move_and_every_card_of_its_own(rules):
    table = Table(3, rules=rules).finish()
    assert_played_out(table)
    for seat, peer in table.peers.items():
        [started] = table.told(seat, Started)
        assert len(started.hands[seat]) == 6
        assert tuple(table.told(seat, Moved)) == audited(peer).moves
        taken = [*started.hands[seat], *(drew.card for drew in table.told(seat, Drew))]
        played = [moved.move.card for moved in peer.moves if moved.seat == seat]
        assert sorted(taken) == sorted([*played, *peer.snapshot().hands[seat]])
        assert len(table.told(seat, Turn)) == len(played)


def test_a_peer_plays_for_its_bots():
    table = Table(4, bots=2).finish()
    assert_played_out(table)
    assert {turn.view.seat for turn in table.told(0, Turn)} == {0, 2, 3}
    assert {turn.view.seat for turn in table.told(1, Turn)} == {1}


def test_a_line_of_peers_plays_without_waiting_for_a_heartbeat():
    table = Table(4, links=LINE).pause()
    assert [peer.snapshot().unreachable for peer in table.peers.values()] == [()] * 4
    start, table.moving = table.now, True
    assert table.run(lambda: table.state.game.result).now == start
    assert_played_out(table.finish())


def test_a_full_mesh_relays_nothing():
    table = Table(3).pause()
    start = len(table.sent)
    table.finish()
    sent = [(source, m.read()) for source, _, m in table.sent[start:] if says(m, Entry | Presence)]
    assert {source == said.seat for source, said in sent} == {True}


def test_a_claimed_link_counts_only_while_its_far_end_is_heard():
    table = Table(3, links=LINE[:2]).pause()
    table.kill(1, 2)
    table.now += QUIET - 1
    for beat in (10_000, 10_001):
        table.inject(1, 0, signed(presence_at(table.state, 1, beat, links=(0, 2))))
        table.now += QUIET - 1
    assert table[0].snapshot().unreachable == (2,)


def test_a_link_that_has_gone_quiet_cuts_me_off():
    table = Table(3).pause()
    table.tamper = lambda source, target, message: None if 0 in (source, target) else message
    assert not table.wait(QUIET - 2)[0].snapshot().cut_off
    assert [peer.snapshot().cut_off for peer in table.wait(2).peers.values()] == [
        True,
        False,
        False,
    ]


def test_my_own_sleep_is_held_against_nobody():
    table = Table(2, wait=10).pause(mover=1)
    table.cut(0, 1)
    table.wait(3).now += 3600
    table.wait(3).link(0, 1)
    assert_played_out(table.finish())


def test_chat_reaches_everyone_once_along_a_line():
    table = Table(4, links=LINE).pause()
    table[0].say(0, "good luck", table.now)
    table.wait(1)
    assert [table.told(seat, Said) for seat in table.peers] == [[Said(0, "good luck")]] * 4


def test_chat_is_heard_after_a_restart():
    table = Table(2).pause()
    table[0].say(0, "one", table.now)
    table.wait(1).kill(0)
    table.resume(0)
    table[0].say(0, "two", table.now)
    assert [said.text for said in table.wait(1).told(1, Said)] == ["one", "two"]


def test_chat_must_be_plain_and_unhurried():
    peer = Table(2)[0]
    with pytest.raises(ValueError, match="forbidden"):
        peer.say(0, "\x1b[2J", 0)
    for _ in range(5):
        peer.say(0, "hello", 0)
    with pytest.raises(NotAllowed, match="too fast"):
        peer.say(0, "hello", 0)


def test_my_own_wrong_move_is_refused_and_costs_nothing():
    table = Table(2).pause(mover=0)
    view = table[0].view
    with pytest.raises(IllegalMove, match="can move"):
        table[0].play(0, Move("pass", view.hand[0]))
    for peer, seat in ((1, 1), (1, 0), (0, 1)):
        with pytest.raises(IllegalMove, match="not your turn"):
            table[peer].play(seat, view.legal[0])
    assert_played_out(table.finish())


@pytest.mark.parametrize("phase", ["commit", "reveal", "shuffle", "prove", "draw", "move", "close"])
def test_a_restart_in_any_phase_loses_nothing(phase):
    table = Table(3).reach(phase)
    table.inject(1, 0)
    before = table[0].snapshot()
    table.kill(0)
    table.resume(0)
    assert (table[0].snapshot().hands, table[0].snapshot().game) == (before.hands, before.game)
    assert_played_out(table.finish())


def test_a_move_that_was_saved_but_never_sent_is_sent_and_not_made_again():
    table = Table(2).pause(mover=0)
    table.cut(0, 1)
    move = table[0].view.legal[-1]
    table[0].play(0, move)
    made = len(table.wait(1)[0].moves)
    table.kill(0)
    table.resume(0)
    assert_played_out(table.finish())
    assert table[1].moves[made - 1].move == move


def test_a_resignation_is_remembered_across_a_restart():
    table = Table(3).pause()
    table.cut(1, 2)
    table.cut(0, 1)
    table.resign(2)
    table.wait(1).kill(0)
    table.resume(0)
    assert audited(table.finish()[1]).verdict.claimed_by == ()
    assert table.state.game.absent == {2}


def test_a_journal_that_lacks_a_step_is_refused():
    table = Table(2).pause()
    table.rows[0].remove([row for row in table.rows[0] if isinstance(row, Step)][3])
    table.kill(0)
    with pytest.raises(BadLog):
        table.resume(0)


def test_a_game_cannot_be_given_up_once_anything_may_have_been_revealed():
    table = Table(3)
    assert table.reach("commit")[0].can_be_given_up
    assert not table.reach("reveal")[0].can_be_given_up


def commits_withheld(table, by, from_whom):
    def is_withheld(message):
        return says(message, Entry) and (message.read().writer, message.read().step) == (by, 1)

    table.tamper = lambda _, to, message: (
        None if to in from_whom and is_withheld(message) else message
    )
    return table


def test_no_guest_gets_past_the_first_commit_while_the_host_could_give_up():
    table = commits_withheld(Table(3, version=2), by=2, from_whom=[0]).wait(3)
    assert [peer.can_be_given_up for peer in table.peers.values()] == [True, True, True]
    assert (set(table[1].chain.written), table[1].snapshot().awaited) == ({1, 2}, (0,))


def test_the_host_is_not_blamed_while_it_waits_for_another_commit():
    table = commits_withheld(Table(3, version=2, wait=1), by=2, from_whom=[0, 1])
    table.run(lambda: table[1].holdup.stalling)
    assert (table[1].holdup.stalling, table[1].snapshot().awaited) == ({2}, (2,))
    table.run(lambda: table[0].dealt)
    assert table.state.game.absent == {2}


def test_a_game_that_a_cheat_has_stopped_cannot_be_given_up():
    table = Table(3).reach("commit")
    false = Entry(table.state.table, 2, 1, table.state.head, b"no commit")
    table.inject(2, 0, Signed.by(SigningKey(table.seatings[2].keys[0]), false))
    assert (table.state.step, table[0].cheat, table[0].can_be_given_up) == (1, 2, False)


def test_computers_come_to_send_their_heartbeats_together():
    table = Table(3).pause()
    table[1]._heartbeat._beat_at -= 0.6
    table.wait(2)
    for _ in range(3):
        table.sent.clear()
        table.run(lambda: table.sent).wait(0.3)
        assert sorted(source for source, _, _ in table.sent) == [0, 0, 1, 1, 2, 2]


def test_having_signed_a_drop_is_remembered_through_a_crash():
    table = Table(3).pause()
    table.resign(2)
    assert not table[0].has_signed_a_drop
    table.run(lambda: table[0].chain.drops).kill(0)
    table.resume(0)
    assert table[0].has_signed_a_drop


def test_a_move_is_judged_and_saved_with_its_step_before_it_is_sent():
    table = Table(2, rules="official").pause(mover=0)
    view = table[0].view
    table[0].play(0, view.legal[0])
    rows, messages, _ = table[0].output()
    assert table[0].moves[-1].move == view.legal[0]
    assert rows == [Step(tuple(message for _, message in messages))]
    with pytest.raises(IllegalMove):
        table[0].play(0, view.legal[1])


def test_a_journal_that_ends_with_my_move_and_no_step_for_it_plays_on():
    """Some saved games hold a move in this form, where the next draw was the mover's own."""
    table = Table(2, rules="official", version=2).pause(mover=0)
    move, made = table[0].view.legal[0], len(table[0].moves)
    entry = entry_at(table.state, 0, table[0].authors[0].play(table.state, move))
    table.rows[0].append(Kept(signed(entry)))
    table.kill(0)
    table.resume(0, links=[])
    assert (table[0].moves[made].move, table[0].view) == (move, None)
    table.link(0, 1)
    table.moving = True
    # The second resume fails unless the first one saved the missing step.
    table.pause(moves=made + 3).kill(0)
    table.resume(0)
    assert_played_out(table.finish())
