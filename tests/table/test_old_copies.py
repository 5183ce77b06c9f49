"""A computer that resumes from an old copy of its journal contradicts nothing that it signed."""

import pytest
from msgspec.structs import replace

from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.table.events import Left, OldCopy, Said
from p2p_sequence.table.resuming.accounts import LARGEST_MOVE
from p2p_sequence.table.resuming.inquiries import PACE
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.fields import FRAME_SIZE
from p2p_sequence.wire.inquiry import UNSIGNED, Account, Inquiry, signed_by
from p2p_sequence.wire.signed import Drop, Entry, Resign, Signed, Stance
from tests.table.seating import key_of
from tests.table.tables import Table, drops_at, presence_at, says, signed

LINE = [(0, 1), (1, 2)]


def restore(table, seat, copy, links=None):
    """Returns where in `table.sent` the new run begins."""
    table.kill(seat)
    table.wait(1)
    table.rows[seat] = list(copy)
    table.events[seat].clear()
    table.resume(seat, links)
    return len(table.sent)


def play_on(table, moves):
    table.moving = True
    table.pause(moves=len(table[min(table.peers)].moves) + moves)


def another_card(table):
    table.mover = lambda view, _: view.legal[-1]


def sent(table, kind, since=0, by=None):
    messages = (it for source, _, it in table.sent[since:] if by in (None, source))
    return [it for it in messages if isinstance(it, kind)]


def ends_cleanly(table):
    table.finish()
    verdicts = {peer.verdict() for peer in table.peers.values()}
    return len(verdicts) == 1 and verdicts.pop().cheater is None


def without(*tests):
    """A tamper that loses every message for which one of these is true."""
    return lambda *sending: None if any(test(*sending) for test in tests) else sending[-1]


def accounts_by(writer):
    return lambda source, target, it: isinstance(it, Account) and it.writer == writer


def waiting(players=2, **options):
    """Computer 0 has resumed on its turn, and has asked, but has had no account."""
    table = Table(players, **options).pause(0)
    table.tamper = without(lambda source, target, it: isinstance(it, Account))
    restore(table, 0, table.rows[0])
    return table.wait(1), sent(table, Inquiry, by=0)[-1]


def account(writer, inquiry, last=None, held=(), by=None):
    key = key_of(writer if by is None else by)
    return signed_by(key, Account(writer, inquiry, last, held, UNSIGNED))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("players", "links"), [(2, None), (3, None), (3, LINE)])
def test_an_old_copy_takes_its_later_moves_back(version, players, links):
    table = Table(players, version=version, links=links, target=2).pause(0)
    copy = list(table.rows[0])
    play_on(table, 20)
    made = list(table[0].moves)
    another_card(table)
    table.moving = True
    restore(table, 0, copy, links=[])
    assert table.wait(10)[0].view is None
    for other in [1] if links else range(1, players):
        table.link(0, other)
    table.run(lambda: len(table[0].moves) > len(made) + players)
    assert table[0].moves[: len(made)] == made
    assert table.told(0, OldCopy) == [OldCopy()]
    assert not any(peer.chain.cheats for peer in table.peers.values())


def test_no_move_is_accepted_until_the_others_have_answered():
    table = Table(2).pause(0)
    view = table[0].view
    restore(table, 0, table.rows[0], links=[])
    with pytest.raises(IllegalMove):
        table[0].play(view.seat, view.legal[0])
    assert table[0].snapshot().unheard == (1,)
    table.link(0, 1)
    table.wait(PACE)
    assert (table[0].view, table[0].snapshot().unheard) == (view, ())
    assert table.told(0, OldCopy) == []


def test_no_share_is_given_until_the_others_have_answered():
    table = Table(3).pause(1)
    table.tamper = without(accounts_by(2))
    start = restore(table, 0, table.rows[0])
    table.moving = True
    table.wait(3)
    assert table.state.phase == "draw"
    assert not [
        it for it in sent(table, Signed, start, by=0) if says(it, Entry) and not it.read().writer
    ]


def test_a_table_of_one_computer_is_not_held_up():
    table = Table(2, holders=(0, 0)).pause()
    restore(table, 0, table.rows[0])
    assert table[0].view


@pytest.mark.parametrize("links", [None, LINE])
def test_everyone_can_resume_at_once(links):
    table = Table(3, links=links).pause(0)
    copy = list(table.rows[2])
    play_on(table, 5)
    table.kill(0, 1, 2)
    table.rows[2] = copy
    for seat in range(3):
        table.resume(seat, links and [seat - 1][:seat])
    assert ends_cleanly(table)


def test_a_move_that_only_one_computer_holds_is_waited_for():
    table = Table(3).pause(0)
    copy = list(table.rows[0])
    table.tamper = without(lambda source, target, it: target == 1)
    table[0].play(0, move := table[0].view.legal[0])
    table.wait(0.5).cut(1, 2)
    table.tamper = without()
    restore(table, 0, copy, links=[1])
    assert table.wait(10)[0].view is None
    table.link(0, 2)
    assert table.wait(3)[0].moves[-1].move == move


def test_a_move_that_another_computer_cannot_judge_yet_is_taken_back():
    """Computer 1 lacks a share for the draw before it, and computer 2 never gets it."""
    table = Table(3).pause(2)
    copy, draw = list(table.rows[0]), table.state.step + 1
    table.tamper = without(
        lambda source, target, it: target == 1 and says(it, Entry) and it.read().step == draw,
        lambda source, target, it: target == 2 and says(it, Entry) and it.read().step > draw,
    )
    table[2].play(2, table[2].view.legal[0])
    table.run(lambda: table[0].view)
    table[0].play(0, move := table[0].view.legal[0])
    made = len(table[0].moves)
    assert table.wait(0.5)[1].chain.state.step == draw
    restore(table, 0, copy)
    another_card(table)
    table.moving = True
    table.wait(3).tamper = without()
    assert ends_cleanly(table)
    assert table[0].moves[made - 1].move == move


def test_an_absent_computer_can_be_voted_out_meanwhile():
    table = Table(3, wait=10).pause(0)
    copy = list(table.rows[0])
    play_on(table, 3)
    table.kill(2)
    restore(table, 0, copy)
    assert ends_cleanly(table)
    assert table.told(0, Left) == table.told(1, Left) == [Left((2,))]


def test_the_others_do_not_blame_my_wait_for_an_absent_computer_on_me():
    table = Table(3).pause(1)
    table.kill(2)
    restore(table, 0, table.rows[0])
    table.moving = True
    table.wait(30)
    assert [table[seat].snapshot().droppable for seat in (0, 1)] == [(2,), (2,)]


def test_a_computer_that_withholds_its_account_is_the_one_that_is_voted_out():
    table = Table(3, wait=10).pause(1)
    table.tamper = without(accounts_by(2))
    restore(table, 0, table.rows[0])
    table.finish(0, 1)
    assert table.told(0, Left) == table.told(1, Left) == [Left((2,))]


def test_an_account_that_is_kept_from_me_comes_by_another_computer():
    table = Table(3).pause(0)
    table.tamper = without(lambda source, target, it: (source, target) == (2, 0))
    restore(table, 0, table.rows[0])
    assert table.wait(1)[0].view


def stalling(table, answers_after):
    """Computer 0 asks again and again, and computer 2 answers after so many inquiries."""
    table.tamper = without(
        lambda source, target, it: source == 0 and says(it, Entry), accounts_by(2)
    )
    table[1].play(1, table[1].view.legal[0])
    for line in range(1, 60):
        inquiry = Inquiry(table.state.table, 0, 0, line, bytes(32), (2,), UNSIGNED)
        table.inject(0, 1, inquiry := signed_by(key_of(0), inquiry))
        if line % answers_after == 0:
            table.inject(2, 1, account(2, inquiry))
        yield table.wait(1)[1].snapshot().droppable


@pytest.mark.parametrize("answers_after", [1, 4], ids=["alone", "with an ally"])
def test_asking_again_and_again_is_no_excuse_for_stalling(answers_after):
    assert set(list(stalling(Table(3).pause(1), answers_after))[30:]) == {(0,)}


def test_an_inquiry_that_is_not_kept_up_is_no_excuse():
    table = Table(3).pause(1)
    next(stalling(table, 100))
    assert table.wait(30)[1].snapshot().droppable == (0,)


def test_an_account_of_an_earlier_inquiry_pays_no_debt():
    table = Table(3).pause(1)
    earlier = Inquiry(table.state.table, 0, 0, 0, bytes(32), (2,), UNSIGNED)
    table.tamper = without(accounts_by(2))
    restore(table, 0, table.rows[0])
    table.moving = True
    assert table.wait(10)[1].snapshot().droppable == (2,)
    table.inject(2, 1, account(2, signed_by(key_of(0), earlier)))
    assert table.wait(10)[1].snapshot().droppable == (2,)


@pytest.mark.parametrize("lead", [0, 1])
def test_a_cheat_cannot_have_a_computer_blamed_by_naming_it_only_to_others(lead):
    table = Table(3).pause(1)
    table.tamper = without(lambda source, target, it: source == 0 and says(it, Entry))
    table[1].play(1, table[1].view.legal[0])
    for beat in range(1, 60):
        hidden = Inquiry(table.state.table, 0, 0, 9 * beat + lead, bytes(32), (), UNSIGNED)
        table.inject(0, 2, signed_by(key_of(0), hidden))
        table.inject(0, 1, signed_by(key_of(0), replace(hidden, line=9 * beat, of=(2,))))
        if lead:
            # It keeps each one ahead of what the other passes on.
            table[2].receive(0, signed_by(key_of(0), replace(hidden, line=9 * beat + 3)), table.now)
            naming = replace(hidden, line=9 * beat + 5, of=(2,))
            table[1].receive(0, signed_by(key_of(0), naming), table.now)
            table[2].receive(0, signed_by(key_of(0), replace(hidden, line=9 * beat + 6)), table.now)
        assert 2 not in table.wait(PACE)[1].snapshot().droppable
    assert table[1].snapshot().droppable == (0,)


def test_once_all_have_answered_nothing_more_is_passed_on():
    table = Table(4).pause()
    restore(table, 0, table.rows[0])
    start = len(table.wait(3).sent)
    assert sent(table.wait(5), Inquiry | Account, start) == []


# What counts as an answer.


def test_an_account_from_before_does_not_count():
    table = Table(3, links=LINE).pause(0)
    copy = list(table.rows[0])
    restore(table, 0, copy, links=[1])
    replayed = [it for it in sent(table.wait(2), Account) if it.writer == 2]
    play_on(table, 1)
    table.kill(2)
    restore(table, 0, copy, links=[1])
    table.inject(1, 0, *replayed)
    assert replayed
    assert table.wait(10)[0].snapshot().unheard == (2,)


def test_an_account_must_be_signed_by_its_writer():
    table, inquiry = waiting(3)
    table.inject(1, 0, account(1, inquiry), account(2, inquiry, by=1), account(11, inquiry, by=1))
    assert table[0].snapshot().unheard == (2,)


def test_an_account_must_hold_an_inquiry_that_i_signed():
    table, inquiry = waiting()
    table.inject(1, 0, account(1, signed_by(key_of(1), replace(inquiry, boot=9))))
    assert table[0].snapshot().unheard == (1,)


@pytest.mark.parametrize("flaw", ["forged", "another table", "by a leaver", "answered by itself"])
def test_an_unsound_inquiry_is_neither_answered_nor_passed_on(flaw):
    table = Table(4).pause()
    table.resign(3)
    table.run(lambda: all(3 not in peer.others for peer in table.peers.values()))
    writer = 3 if flaw == "by a leaver" else 0
    name = bytes(32) if flaw == "another table" else table.state.table
    inquiry = Inquiry(name, writer, 1, 1, bytes(32), (1,), UNSIGNED)
    message = signed_by(key_of(2 if flaw == "forged" else writer), inquiry)
    if flaw == "answered by itself":
        message = account(0, message)
    assert not [it for _, it in table.inject(2, 1, message) if isinstance(it, Inquiry | Account)]


def test_nothing_can_be_planted_in_an_account():
    table, inquiry = waiting()
    state = table.state
    later = Entry(state.table, 0, state.step + 5, bytes(32), b"")
    junk = Signed(b"junk", bytes(64))
    planted = signed(Resign(state.table, 0, 0), by=1), junk
    table.inject(1, 0, account(1, inquiry, signed(later, by=1), planted))
    assert table[0].view


def test_another_computers_entry_is_not_waited_for_as_mine():
    table, inquiry = waiting()
    later = Entry(table.state.table, 1, table.state.step + 5, bytes(32), b"")
    table.inject(1, 0, account(1, inquiry, signed(later)))
    assert table[0].view


def test_a_flood_of_inquiries_gets_few_accounts_and_the_last_is_answered():
    table, inquiry = waiting(3)
    start = len(table.sent)
    for line in range(10, 200):
        table.inject(0, 1, signed_by(key_of(0), replace(inquiry, line=line)))
    table.wait(1)
    mine = [it for it in sent(table, Account, start, by=1) if it.writer == 1]
    assert len(mine) <= 6
    assert mine[-1].inquiry.line == 199


def test_only_a_computers_first_account_counts():
    table, inquiry = waiting(3)
    resignation = signed(Resign(table.state.table, 0, 0))
    table.inject(1, 0, account(1, inquiry), account(1, inquiry, held=(resignation,)))
    assert table.wait(1)[0].ending is None


def test_an_account_is_passed_on_once():
    table, inquiry = waiting(4)
    answer = account(2, inquiry)
    assert (3, answer) in table.inject(2, 1, answer)
    assert (3, answer) not in table.wait(1).inject(2, 1, answer)


def test_an_entry_that_my_journal_has_is_not_kept_from_an_account():
    table, inquiry = waiting(3)
    known = tuple(table[0].chain.entries(0).values())
    table.inject(1, 0, account(1, inquiry, held=known))
    assert table[0]._resumption._entries == {}


def test_an_entry_too_large_for_a_move_does_not_crowd_one_out_of_an_account():
    table, _ = waiting()
    ahead = Entry(table.state.table, 0, table.state.step + 1, bytes(32), bytes(LARGEST_MOVE))
    move = replace(ahead, body=b"move")
    table.inject(0, 1, signed(ahead), signed(move))
    held = sent(table.wait(2), Account)[-1].held
    assert [it.read() for it in held if says(it, Entry)] == [move]


def test_a_cheat_cannot_make_an_account_too_large_to_send():
    table, _ = waiting()
    state = table.state
    for ahead in range(1, 31):
        entry = Entry(state.table, 0, state.step + ahead, bytes(32), bytes(1900))
        table.inject(0, 1, signed(entry), signed(replace(entry, body=b"x" * 1900)))
    table.wait(2)
    assert 10_000 < len(encode(sent(table, Account)[-1])) < FRAME_SIZE - 17 * 1024


# Votes, and what is said beside the log.


@pytest.mark.slow
def test_an_old_copy_follows_a_drop_that_it_signed_later():
    table = Table(4, wait=5, target=2).pause(0)
    copy = list(table.rows[0])
    table.kill(3)
    play_on(table, 8)
    restore(table, 0, copy)
    table.wait(10)
    assert table[0].chain.state.head == table[1].chain.state.head
    assert table.told(0, Left) == [Left((3,))]


def test_a_leavers_late_move_does_not_lead_an_old_copy_past_that_drop():
    table = Table(3, wait=5).pause(2)
    copy, leaver = list(table.rows[0]), table[2]
    leaver.play(2, leaver.view.legal[0])
    late = [it for _, it in leaver.output().messages]
    table.kill(2)
    table.run(lambda: 2 not in table[1].others)
    play_on(table, 2)
    restore(table, 0, copy, links=[])
    table.inject(2, 0, *late)
    table[0].link_down(2)
    assert table[0].moves[-1].seat == 2
    table.link(0, 1)
    assert table.wait(10)[0].chain.state.head == table[1].chain.state.head


def test_a_drop_that_i_signed_and_then_played_on_from_does_not_take_me_back():
    table = Table(3, target=2).pause(2)
    left_behind = table.state
    play_on(table, 4)
    made = list(table[0].moves)
    table.tamper = without(accounts_by(2))
    restore(table, 0, table.rows[0])
    table.wait(1).inject(1, 0, *map(signed, drops_at(left_behind, [2])))
    assert (table[0].moves, table[0].chain.drops) == (made, {})


def half_voted():
    """Computers 0 and 1 have signed 2 away, and only 1 knows that 0 has. Gives 0's old copy."""
    table = Table(4).pause(2)
    copy = list(table.rows[0])
    table.kill(2)
    table.tamper = without(lambda source, target, it: says(it, Drop) and it.read().writer == 3)
    table.wait(10)
    for peer in table.peers.values():
        peer.consent(True)
    table.run(lambda: table[0].voter.frozen and table[1].voter.frozen).wait(1)
    return table, copy


def test_an_old_copy_is_bound_by_a_ballot_that_it_signed_later():
    table, copy = half_voted()
    ballots = table[0].voter.vote.signed
    table.kill(3)
    restore(table, 0, copy)
    assert table.wait(3)[0].voter.vote.signed == ballots
    assert table.told(0, OldCopy)
    restore(table, 0, table.rows[0], links=[])
    assert table[0].voter.vote.signed == ballots


def test_an_old_copy_shows_no_lower_ballot_than_it_has_shown():
    table = Table(3).pause(2)
    copy = list(table.rows[0])
    table.kill(2)
    table.wait(10)
    for willing in (True, False, True, False):
        table[0].consent(willing)
        table.wait(1)
    shown = table[0].voter.vote.current.number
    restore(table, 0, copy)
    assert table.wait(2)[0].voter.vote.current.number >= shown > 0


def test_an_old_copy_takes_up_no_stance_whose_signed_ballots_it_has_not_been_shown():
    table, inquiry = waiting(3)
    later = presence_at(table.state, 0, stance=Stance(5, (2,), (4,)))
    table.inject(1, 0, account(1, inquiry, held=(signed(later),)))
    assert table.wait(1)[0].voter.vote.current.number == 0


def test_a_drop_that_leaves_me_out_is_not_followed_as_one_that_i_forgot():
    table, _ = waiting(3)
    table.inject(1, 0, *map(signed, drops_at(table.state, [0])))
    assert (table[0].ousted, table.told(0, OldCopy)) == (True, [])


def test_i_take_no_stance_while_one_who_would_stay_has_not_answered():
    table = Table(4).pause(3)
    table.kill(3)
    table.tamper = without(accounts_by(2))
    restore(table, 0, table.rows[0])
    table.wait(10)[0].consent(True)
    assert table.wait(3)[0].voter.vote.current.leavers == ()
    table.tamper = without()
    assert table.wait(3)[0].voter.vote.current.leavers == (3,)


def test_a_vote_can_be_taken_back_while_i_wait():
    table = Table(3).pause(2)
    table.kill(2)
    restore(table, 0, table.rows[0])
    table.wait(10)[0].consent(True)
    assert table.wait(1)[0].voter.vote.current.leavers == (2,)
    table[0].consent(False)
    assert table.wait(1)[0].voter.vote.current.leavers == ()


def test_a_ballot_that_i_gave_up_cannot_be_brought_back():
    table = Table(3).pause(0)
    [mine, _] = drops_at(table.state, [2], ballot=1)
    vote = table[0].voter.vote
    vote.current = vote.current._replace(number=1, leavers=(2,))
    vote.signed = [vote.current]
    table.rows[0].append(vote.saved())
    vote.signed = []
    table.rows[0].append(vote.saved())
    table.tamper = without(accounts_by(1))
    restore(table, 0, table.rows[0])
    inquiry = sent(table.wait(1), Inquiry, by=0)[-1]
    table.inject(1, 0, account(1, inquiry, signed(mine), (signed(mine),)))
    assert table[0].view


def test_an_old_copy_is_bound_by_a_later_resignation():
    table = Table(3).pause(0)
    copy = list(table.rows[0])
    table.resign(0)
    table.wait(1)
    table.rows[0] = copy
    table.resume(0)
    assert table.wait(3)[0].ending.kind == "resigned"


@pytest.mark.parametrize("restarts", [0, 1, 3])
@pytest.mark.parametrize("links", [None, LINE])
def test_an_old_copy_is_heard_however_often_it_was_resumed_since(restarts, links):
    table, neighbours = Table(3, links=links).pause(0), links and [1]
    copy = list(table.rows[0])
    for _ in range(restarts):
        restore(table, 0, table.rows[0], neighbours)
        table.wait(2)
    for line in "abc":
        table[0].say(0, line, table.now)
    table.wait(60)[0].stop_for_now()
    table.wait(1)
    restore(table, 0, copy, neighbours)
    table.wait(3)[0].say(0, "hello again", table.now)
    table.wait(8)
    assert table.told(2, Said)[-1] == Said(0, "hello again")
    assert not (table[2].snapshot().unreachable or table[2].company.stopped)
    boot = table[2].presences.presence(0).boot
    restore(table, 0, table.rows[0], links=[])
    assert table[0]._heartbeat.boot > boot
