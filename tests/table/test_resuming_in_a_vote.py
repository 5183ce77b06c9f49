"""Where resuming and the vote meet: the wait excuses no cheat, and blames nobody honest."""

from p2p_sequence.table.resuming.inquiries import ANSWER_TIME
from p2p_sequence.table.voting.holdup import STANCE_PATIENCE
from p2p_sequence.wire.inquiry import UNSIGNED, Account, Inquiry, signed_by
from p2p_sequence.wire.signed import Drop, Entry
from tests.table.seating import key_of
from tests.table.tables import Table, says
from tests.table.test_old_copies import account, accounts_by, play_on, restore, sent, without
from tests.table.test_spoiling import STANCES, spoil


def inquiry(table, asker, line, of):
    unsigned = Inquiry(table.state.table, asker, 0, line, bytes(32), of, UNSIGNED)
    return signed_by(key_of(asker), unsigned)


def always_vote_against(peer, victims):
    """`victims` is called for those whom it names."""
    review = peer.voter.review
    peer.voter.review = lambda _, now, spared: review(victims(), now, None)


def test_a_holdout_cannot_hide_behind_an_inquiry_of_one_who_has_resigned():
    table = Table(4, wait=10).pause(mover=0)
    spoil(table, 3, STANCES["none"])
    table.resign(2)
    for line in range(1, int(STANCE_PATIENCE) + 10):
        for honest in (0, 1):
            table.inject(3, honest, inquiry(table, 3, line, (2,)))
        table.wait(1)
    assert table[0].chain.state.writers == (0, 1)


def test_a_withheld_account_does_not_stop_the_vote_after_a_resignation():
    table = Table(4, wait=10).pause(mover=1)
    table.tamper = without(accounts_by(3))
    table[3].holdup._wait = None
    restore(table, 0, table.rows[0])
    table.wait(1).resign(2)
    assert table.wait(STANCE_PATIENCE + 10)[1].chain.state.writers == (0, 1)


def test_one_who_waits_for_an_absentee_has_time_to_think_about_a_resignation():
    table = Table(6).pause(mover=1)
    table.kill(4)
    restore(table, 0, table.rows[0])
    table.wait(3).resign(3)
    table.wait(10)[1].consent(True)
    assert table.wait(2 * STANCE_PATIENCE)[1].snapshot().droppable == (3, 4)


def test_a_cheats_stale_inquiries_do_not_get_an_honest_computer_voted_out():
    """Computer 1 restarts, and so forgets the newest inquiry of the cheat, computer 0."""
    table = Table(3, wait=10).pause(1)
    table.inject(0, 2, inquiry(table, 0, 10_000, (2,)))
    restore(table.wait(1), 1, table.rows[1])
    table.wait(2).tamper = without(lambda source, target, it: source == 0 and says(it, Entry))
    table[0]._scribe.write_due = lambda: False
    table[0]._inquiries.hear = lambda *_: None
    always_vote_against(table[0], lambda: {2})
    table[1].play(1, table[1].view.legal[0])
    for line in range(1, 40):
        table.inject(0, 1, inquiry(table, 0, line, (2,)))
        assert 2 not in table.wait(1)[1].snapshot().droppable


def test_an_overtaken_account_starts_no_endless_relay():
    table = Table(4).pause()
    table[0]._inquiries.hear = lambda *_: None
    first, last = inquiry(table, 0, 1, ()), inquiry(table, 0, 2, ())
    table.inject(0, 1, last)
    table.wait(1).inject(2, 1, account(2, first))
    start = len(table.wait(3).sent)
    assert sent(table.wait(5), Inquiry | Account, start) == []


def test_a_second_restart_at_one_head_does_not_get_me_voted_out():
    """The cheat, computer 2, answers the first start late and the second never."""
    table = Table(3, wait=10).pause(1)
    table.tamper = without(accounts_by(2))
    restore(table, 0, table.rows[0])
    table.moving = True
    table.wait(ANSWER_TIME + 1).tamper = without(
        lambda source, target, it: target == 0 and isinstance(it, Account) and it.writer == 2
    )
    table.wait(2).tamper = without(accounts_by(2))
    restore(table, 0, table.rows[0])
    always_vote_against(table[2], lambda: {0})
    assert table.wait(40)[1].chain.state.writers == (0, 1)


def test_an_old_copy_is_not_blamed_for_a_cheats_withheld_signature():
    """The cheat, computer 5, signs only what puts computer 0 out."""
    table = Table(6, wait=10).pause(1)
    copy = list(table.rows[0])
    play_on(table, 2)
    restore(table, 0, copy)
    assert table.wait(5)[1].voter.spoilers.found == set()

    def spares_0(source, target, it):
        return says(it, Drop) and it.read().writer == 5 and 0 not in it.read().leavers

    table.tamper = without(spares_0)
    table[5].voter.carried = lambda: None
    always_vote_against(table[5], lambda: table[1].voter.vote.current.leavers)
    table.resign(4)
    assert table.wait(60)[1].chain.state.writers == (0, 1, 2, 3)
