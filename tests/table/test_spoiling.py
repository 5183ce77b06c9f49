"""One changed client against the vote. It signs with its own key, or sends again what it heard."""

from itertools import count

import pytest
from msgspec.structs import replace

from p2p_sequence.table.events import Said
from p2p_sequence.table.gossip.inbox import DROPS, VERSIONS, VOTES
from p2p_sequence.table.gossip.intake import RATES, VOTE_RATE
from p2p_sequence.table.voting.holdup import MAJORITY_PATIENCE, STANCE_PATIENCE
from p2p_sequence.table.voting.spoilers import LEADS, RELAPSES
from p2p_sequence.table.voting.vote import CLIMB, CLIMBS
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import Aside
from p2p_sequence.wire.signed import Drop, Entry, Note, Presence, Resign, Signed, Stance
from tests.table.tables import Table, drops_at, entry_at, presence_at, says, signed
from tests.table.test_vote import FIRST, Voting

pytestmark = pytest.mark.usefixtures("both_versions")

WAIT = 30
LAST = 2**32 - 1


def junk_drops(state, writer, many=DROPS):
    """They can never be placed, and are later than any that can."""
    drop = replace(drops_at(state, [0], step=LAST)[0], seat=writer)
    return [signed(replace(drop, ballot=ballot)) for ballot in range(many)]


def whole(state, leavers, **changes):
    return Aside(tuple(map(signed, drops_at(state, leavers, **changes))))


# Room and allowance.


@pytest.mark.parametrize("link", ["stays up", "comes up later"])
def test_a_vote_cannot_be_hidden_behind_junk(link):
    table = Table(3).pause(mover=1)
    [alone] = drops_at(table.state, [0, 1])
    table.kill(2)
    table.inject(2, 1, *junk_drops(table.state, 2))
    table.cut(0, 1)
    if link == "stays up":
        table.link(0, 1)
        table.tamper = lambda _, to, it: None if to == 0 and says(it, Drop) else it
    table.inject(2, 0, signed(alone))
    if link == "comes up later":
        table.wait(1).link(0, 1)
    table.tamper = lambda _, __, it: it
    assert table.wait(1).state.writers == table[1].chain.state.writers == (0, 1)


def test_a_signer_cannot_hide_from_a_leaver_that_it_is_out():
    table = Table(3, wait=5).pause(mover=2)
    table.kill(2)
    table.run(lambda: table[0].chain.drops).resume(2, links=())
    table.inject(1, 2, *junk_drops(table.state, 1))
    table.link(0, 2)
    assert table.wait(1)[2].ousted


def test_a_signature_that_i_wait_for_needs_neither_room_nor_allowance():
    voting = Voting().signs(FIRST)
    _, first, second = voting.votes(FIRST)
    flood = junk_drops(voting.state, 2, 2 * RATES["drop"][1])
    voting.table.inject(1, 0, *flood, second, *junk_drops(voting.state, 1), first)
    assert voting.peer.chain.state.writers == (0, 1, 2)


def test_a_signature_that_i_wait_for_is_not_pushed_out():
    voting = Voting().signs(FIRST)
    _, first, second = voting.votes(FIRST)
    voting.table.inject(2, 0, second, *junk_drops(voting.state, 2), first)
    assert voting.peer.chain.state.writers == (0, 1, 2)


def test_replays_do_not_turn_honest_computers_against_each_other():
    table = Table(4, wait=WAIT).pause(mover=0)
    state, beats = table.state, count(10_001)
    table.resign(2)
    del table.peers[3]

    def show(ballot, live=()):
        stance = Stance(ballot, (2,), live)
        for honest in (0, 1):
            table.inject(3, honest, signed(presence_at(state, 3, next(beats), stance=stance)))
        table.wait(0.5)

    for ballot in range(1, DROPS + 4):
        show(ballot)
    mine = [(sender, it) for sender, _, it in table.sent if says(it, Drop)]
    oldest = [next(it for sender, it in mine if sender == it.read().writer == n) for n in (0, 1)]

    def replay_first(_sender, target, message):
        for _ in range(RATES["drop"][1]) if says(message, Drop) and target < 2 else ():
            table[target].receive(3, oldest[1 - target], table.now)
        return message

    table.tamper = replay_first
    show(DROPS + 4)
    for honest in (0, 1):
        table.inject(3, honest, signed(drops_at(state, [2], DROPS + 4)[-1]))
    assert table.wait(1).state.writers == table[1].chain.state.writers == (0, 1, 3)


def old_and_new(state, kind, n):
    return {
        "presence": presence_at(state, 1, 10_000 + n),
        "drop": drops_at(state, [0], 1 + n)[0],
        "note": Note(state.table, 1, 0, 1 + n, "chat", 1, 0, "hello"),
    }[kind]


@pytest.mark.parametrize("kind", ["presence", "drop", "note"])
def test_what_i_missed_and_a_cheat_brings_is_not_charged_to_its_writer(kind):
    table = Table(3, version=2).pause()
    *old, new = (signed(old_and_new(table.state, kind, n)) for n in range(100))
    table.inject(2, 0, *old)
    assert table[0]._intake.admit(new, 1, table.now) == new.read()


def test_a_drop_that_would_not_be_kept_costs_its_link_nothing():
    table = Table(3).pause()
    old, *kept, new = junk_drops(table.state, 1, DROPS + 2)
    table.inject(1, 0, *kept, *[old] * 100)
    assert (2, new) in table.inject(1, 0, new)


@pytest.mark.parametrize("kind", ["presence", "drop", "note"])
def test_a_flood_by_two_links_is_passed_on_no_faster_than_by_one(kind):
    table, burst = Table(4, version=2).pause().wait(4), RATES[kind][1]
    table.now += 4
    flood = [signed(old_and_new(table.state, kind, n)) for n in range(2 * burst)]
    first = signed(presence_at(table.state, 1, 9_999))
    sent = table.inject(1, 0, first, *flood[:burst]) + table.inject(2, 0, *flood[burst:])
    assert burst - 1 <= sum(to == 3 and message in flood for to, message in sent) <= burst


def test_a_link_brings_only_so_much_from_one_writer():
    table = Table(3, version=2).pause()
    table.inject(2, 0, *(signed(old_and_new(table.state, "note", n)) for n in range(100)))
    assert len(table.told(0, Said)) == RATES["note"][1]


def test_junk_entries_cannot_hide_one_that_an_honest_neighbour_has():
    table = Table(3).pause(mover=2)
    state = table.state
    table.cut(0, 2)
    table[2].play(2, table[2].view.legal[0])
    [move] = table[2].chain.steps[-1].items
    table.inject(2, 1, move)
    for version in range(VERSIONS):
        junk = Entry(state.table, 2, state.step, bytes(32), bytes([version]))
        table[0].receive(2, signed(junk), table.now)
    table[0].receive(1, signed(presence_at(table[1].chain.state, 1)), table.now)
    assert (1, Want(state.step, ())) in table[0].output().messages
    table.inject(1, 0, move)
    assert table[0].chain.state.step > state.step


def test_passing_a_neighbours_presence_on_first_does_not_stop_me_from_asking_it():
    table = Table(3).pause()
    ahead = signed(presence_at(table.state, 1, step=table.state.step + 1))
    table.inject(2, 0, ahead)
    assert (1, Want(table.state.step, ())) in table.inject(1, 0, ahead)


def test_one_computers_chat_does_not_push_out_anothers():
    table = Table(4, version=2).pause()
    for other in (0, 1, 2):
        table.cut(other, 3)
    table[2].say(2, "still there?", table.now)
    table.wait(0.25)
    for line in range(200):
        table.now += 0.25
        table.inject(1, 0, signed(old_and_new(table.state, "note", line)))
    table.link(0, 3)
    heard = [said.seat for said in table.wait(0.25).told(3, Said)]
    assert (heard.count(2), len(table[0].company.notes)) == (1, 1 + RATES["note"][1])


# Votes that come whole.


def test_a_whole_vote_counts_only_if_it_is_one():
    table = Table(4).pause()
    state, votes = table.state, whole(table.state, [0]).items
    later = Signed(b"\x91\xa5later", bytes(64))
    for items in (
        (),
        votes[:-1],
        votes[::-1],
        (*votes[:-1], signed(votes[-1].read(), by=1)),
        (*votes[:-1], signed(replace(votes[-1].read(), ballot=2))),
        (*votes, signed(Resign(state.table, 0, 0))),
        whole(state, [0], table=bytes(32)).items,
        (signed(entry_at(state, 1, bodies.Close())),),
        *([(later, *votes), (*votes, later)] if table.version > 1 else ()),
    ):
        table.inject(1, 0, Aside(items))
        assert not table[0]._inbox.complete
    with pytest.raises(Malformed):
        table.inject(1, 0, Aside((Signed(b"junk", bytes(64)),)))
    table.inject(1, 0, Aside(votes))
    assert table[0].ousted


def test_a_link_has_room_and_allowance_for_whole_votes_and_only_its_own():
    table = Table(4).pause()
    inbox, burst = table[0]._inbox, VOTE_RATE[1]
    real = whole(table.state, [0], step=table.state.step + 1)
    junk = [whole(table.state, [0, 1, 2], step=LAST, ballot=n) for n in range(2 * burst)]
    table.inject(3, 0, real)
    table.inject(1, 0, *[real] * burst, junk[-1])
    table.inject(3, 0, *junk)
    held = {vote.items for vote in (real, junk[-1], *junk[: burst - 1][-VOTES:])}
    assert set(inbox.complete.values()) == held


def test_a_vote_is_sent_in_parts_too():
    table = Table(4).pause()
    table.tamper = lambda _, to, it: None if isinstance(it, Aside) else it
    table.inject(3, 0, whole(table.state, [0, 1, 2]))
    assert table.wait(1)[1].chain.asides


# Stances.

STANCES = {
    "none": lambda to, mine: Stance(0, (), ()),
    "none, but to one": lambda to, mine: Stance(0, (), ()) if to else mine,
    "a grudge": lambda to, mine: Stance(mine.ballot, (1, *mine.leavers), ()),
    "a rising ballot": lambda to, mine: Stance(mine.ballot + 1, mine.leavers, ()),
    "a ballot out of reach": lambda to, mine: Stance(LAST, mine.leavers, ()),
    "a ballot left behind": lambda to, mine: Stance(0, mine.leavers, ()),
}


def spoil(table, cheat, stance):
    """It shows what `stance` makes of its honest one, and signs nothing."""

    def tamper(sender, to, message):
        if sender != cheat or not says(message, Presence | Drop):
            return message
        said = message.read()
        if said.writer != cheat:
            return message
        if isinstance(said, Drop):
            return None
        if not said.stance.leavers:
            return message
        return signed(replace(said, stance=stance(to, said.stance)))

    table.tamper = tamper
    table[cheat].holdup._wait = None
    table[cheat].voter.carried = lambda: None


def assert_only_they_go(table, *leavers, within):
    honest = [peer for peer in table.peers.values() if peer.computer not in leavers]

    def have_gone_on():
        assert all(peer.holdup.stalling <= set(leavers) for peer in honest)
        return all(peer.chain.drops for peer in honest)

    table.run(have_gone_on, within)
    stayers = tuple(peer.computer for peer in honest)
    assert {peer.chain.state.writers for peer in honest} == {stayers}


@pytest.mark.parametrize("stance", STANCES)
def test_one_stayer_cannot_stop_the_table_after_a_resignation(stance):
    table = Table(4, wait=WAIT).pause(mover=0)
    spoil(table, 3, STANCES[stance])
    table.resign(2)
    needs_thought = stance in ("a grudge", "a ballot left behind")
    assert_only_they_go(table, 2, 3, within=(MAJORITY_PATIENCE if needs_thought else WAIT) + 15)


def test_a_mover_who_waits_for_the_vote_is_not_blamed_when_its_clock_runs_out():
    table = Table(4, wait=WAIT, clock=5).pause(mover=0)
    spoil(table, 3, STANCES["none"])
    table.resign(2)
    assert_only_they_go(table, 2, 3, within=WAIT + 5)


def test_people_may_vote_against_a_stayer_who_ignores_a_resignation():
    table = Table(4).pause(mover=0)
    spoil(table, 3, STANCES["none"])
    table.resign(2)
    assert 3 not in table.wait(STANCE_PATIENCE - 1)[1].snapshot().droppable
    assert table.wait(2)[1].snapshot().droppable == (2, 3)


def test_time_that_i_slept_is_not_held_against_a_holdout():
    table = Table(4).pause(mover=0)
    spoil(table, 3, STANCES["none"])
    table.resign(2)
    table.wait(STANCE_PATIENCE - 1)[1].woke(table.now)
    assert 3 not in table.wait(2)[1].snapshot().droppable


@pytest.mark.parametrize(("willing", "droppable"), [((0, 1, 2), (5,)), ((0, 1, 2, 3), (4, 5))])
def test_only_a_majority_may_go_on_without_one_who_will_not_vote(willing, droppable):
    table = Table(6).pause(mover=5)
    table.kill(5)
    table.wait(5)
    for computer in willing:
        table[computer].consent(True)
    assert table.wait(MAJORITY_PATIENCE - 1)[0].snapshot().droppable == (5,)
    assert table.wait(2)[0].snapshot().droppable == droppable


def test_nobody_is_late_for_its_stance_while_no_vote_is_called_for():
    table = Table(6).pause(mover=5)
    table.kill(5)
    table.wait(5)[0].consent(True)
    table.inject(1, 0, signed(presence_at(table.state, 1, stance=Stance(1, (2,), ()))))
    assert table.wait(MAJORITY_PATIENCE + 1)[0].snapshot().droppable == (5,)


def test_one_who_lags_behind_a_spoilers_ballot_is_not_waited_for():
    voting = Voting()
    voting.shows(1)
    voting.shows(2, (LAST, (3,)))
    assert voting.peer._patience._holdouts.awaited == {2}


def test_a_stance_cannot_be_taken_back_under_cover_of_a_later_one():
    """Whoever has only the second sees no stance, and I must know why it does not sign."""
    voting = Voting()
    first = presence_at(voting.state, 2, stance=Stance(*FIRST, ()))
    behind = replace(first, beat=first.beat + 1, step=1, parent=bytes(32))
    third = replace(first, beat=first.beat + 2)
    voting.table.inject(1, 0, *map(signed, (first, third, behind)))
    assert voting.peer.voter.spoilers.found == {2}


def test_a_stance_that_others_did_not_see_is_passed_on_in_a_vote():
    voting = Voting()
    shown = presence_at(voting.state, 1, stance=Stance(*FIRST, ()), links=(0, 2, 3))
    assert (2, signed(shown)) in voting.table.inject(1, 0, signed(shown))


TAKEN_BACK = {
    "a lower ballot": {"stance": Stance(1, (3,), ())},
    "other leavers": {"stance": Stance(2, (1, 3), ())},
    "a ballot that it had passed over": {"stance": Stance(2, (3,), (1,))},
    "an earlier step": {"step": 1, "parent": bytes(32)},
    "another parent": {"parent": bytes(32)},
    "other Drops": {"drops": (bytes(32),)},
}


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "overtaken"])
@pytest.mark.parametrize("name", [*TAKEN_BACK, "done", "a Drop"])
def test_a_stance_that_goes_back_marks_a_spoiler_at_every_computer(name, order):
    table = Table(4).pause()
    table.resume(0, links=(1, 2))
    first = presence_at(table.state, 2, stance=Stance(2, (3,), ()), links=(0, 1, 3))
    second = replace(first, beat=first.beat + 1, **TAKEN_BACK.get(name, {}))
    if name == "done":
        first = replace(first, done=True)
    elif name == "a Drop":
        first = replace(first, step=first.step - 1, parent=bytes(32), drops=(bytes(32),))
    one, other = [first, second][::order]
    table.inject(2, 0, signed(one), signed(other, by=1))
    assert table[0].voter.spoilers.found == set()
    assert (1, signed(other)) in table.inject(2, 0, signed(other))
    assert table[0].voter.spoilers.found == {2}


def test_a_new_start_that_goes_back_marks_a_spoiler_until_it_catches_up_or_does_so_too_often():
    table = Table(4).pause()
    shown = presence_at(table.state, 2, stance=Stance(2, (3,), ()))
    table.inject(2, 0, signed(shown))
    for boot in range(1, RELAPSES + 1):
        assert table[0].voter.spoilers.found == set()
        behind = signed(replace(shown, boot=boot, beat=1, stance=Stance(0, (), ())))
        assert (1, behind) in table.inject(2, 0, behind)
        assert table[0].voter.spoilers.found == {2}
        table.inject(2, 0, signed(replace(shown, boot=boot, beat=2)))
    assert table[0].voter.spoilers.found == {2}


def test_a_leaver_is_no_spoiler_and_is_not_passed_on_as_one():
    table = Table(4).pause()
    table.resign(3)
    table.run(lambda: table[0].chain.drops)
    far = signed(presence_at(table.state, 3, stance=Stance(LAST, (1,), ())))
    assert (1, far) not in table.inject(2, 0, far)
    assert table[0].voter.spoilers.found == set()


def test_one_who_follows_a_computer_that_i_have_named_takes_no_lead():
    table = Table(4).pause(mover=0)
    spoil(table, 3, STANCES["none"])
    table.resign(2)
    table.wait(STANCE_PATIENCE + 5)[0].consent(True)
    assert table.wait(1)[0].voter.vote.current.leavers == (2, 3)
    table.tamper = lambda source, _, it: None if source == 3 else it
    for n in range(LEADS + 4):
        rising = presence_at(table.state, 3, 10_000 + n, stance=Stance(5 + n, (2,), ()))
        table.inject(3, 1, signed(replace(rising, links=(0, 1))))
        table.wait(0.5)
    assert table[1].voter.vote.current.number > LEADS
    assert 1 not in table[0].voter.spoilers.found


def test_whoever_keeps_raising_the_ballot_is_a_spoiler_and_not_those_who_follow():
    voting = Voting()
    for ballot in range(2, 2 + LEADS):
        assert voting.peer.voter.spoilers.found == set()
        voting.shows(2, (ballot, (3,)))
        voting.shows(1, (ballot, (3,)))
    for ballot in range(100, 100 + LEADS):
        voting.shows(1, (ballot, (3,)))
    assert voting.peer.voter.spoilers.found == {2}


def test_one_who_chases_a_ballot_out_of_reach_is_no_spoiler():
    voting = Voting()
    voting.shows(2, (LAST, (3,)))
    voting.shows(1, (2 * CLIMB * CLIMBS[1], (3,)))
    assert voting.peer.voter.spoilers.found == {2}
