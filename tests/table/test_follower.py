"""A watcher follows a peer's feed with the same referee, and sees no hand until everyone does."""

import pytest
from msgspec.structs import replace

from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.events import (
    Caught,
    Decided,
    Drew,
    Left,
    Moved,
    Replaced,
    Said,
    Started,
    TakenBack,
)
from p2p_sequence.table.follower import MESSAGES, Follower
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import decode, encode
from p2p_sequence.wire.fields import FRAME_SIZE
from p2p_sequence.wire.record import Step
from p2p_sequence.wire.rows import Rewound
from p2p_sequence.wire.signed import Note
from tests.table.cheats import Liar
from tests.table.tables import Table, drops_at, entry_at, signed


class Watcher:
    def __init__(self, table, computer=0):
        self.follower = Follower(table.charter)
        self.feed = table[computer].feed()
        self.events = []
        self._table = table

    def catch_up(self):
        """Returns how many messages that took."""
        count = 0
        while messages := self.feed.take(8):
            for frame in map(encode, messages):
                assert len(frame) <= FRAME_SIZE
                self.follower.receive(decode(frame, *MESSAGES), self._table.now)
            count += len(messages)
        self.events += self.follower.events()
        return count

    def turn_to(self, peer):
        """Follow this peer instead. Returns the events that catching up with it gives."""
        known = len(self.events)
        self.feed = peer.feed(self.follower.step, self.follower.head)
        self.catch_up()
        return self.events[known:]

    def start_again(self, peer):
        """As `turn_to`, with a feed that does not know the watcher's head."""
        known = len(self.events)
        self.feed = peer.feed(self.follower.step, bytes(32))
        assert self.catch_up() > self.follower.step
        return self.events[known:]

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


@pytest.mark.parametrize("version", [1, 2])
def test_a_late_watcher_gets_every_move_and_no_hand_until_the_end(version):
    table = Table(3, version=version).pause(moves=5)
    watcher = Watcher(table)
    watcher.catch_up()
    seen = watcher.follower.snapshot()
    assert (seen.computer, seen.hands, seen.shown, seen.view) == (None, {}, {}, None)
    assert (seen.game, seen.words) == (table.state.game, table[0].snapshot().words)
    table[1].say(1, "not for the watcher", table.now)
    table.wait(0.5)
    watcher.feed.add_chat()
    table[1].say(1, "hello", table.now)
    table.moving = True
    table.run(lambda: watcher.catch_up() < 0 or watcher.follower.done)
    assert watcher.told(Moved) == table[0].moves
    assert ([each.hands for each in watcher.told(Started)], watcher.told(Drew)) == ([{}], [])
    assert (watcher.told(Said), len(watcher.told(Decided))) == ([Said(1, "hello")], 1)
    assert watcher.follower.record() == table[0].record()
    hands = {seat: peer.snapshot().hands[seat] for seat, peer in table.peers.items()}
    assert watcher.follower.snapshot().shown == hands


@pytest.mark.slow
def test_a_watcher_sees_stand_ins_and_who_plays_them():
    table = Table(4, stand_ins=True).pause()
    table.resign(1)
    table.reach("tag").wait(1)[3].set_player(1, "eve", "phone")
    watcher = Watcher(table.wait(1))
    watcher.catch_up()
    assert [each.seats for each in watcher.told(Replaced)] == [(1,)]
    assert watcher.follower.snapshot().players == table[3].players


def test_a_watcher_sees_the_turn_clock():
    table = Table(2, clock=20).pause()
    watcher, mover = Watcher(table), table[table.state.due[0]]
    watcher.catch_up()
    table.wait(5)
    mover.play(mover.view.seat, mover.view.legal[0])
    table.run(lambda: table[0].snapshot().turn_ends == table.now + 20)
    watcher.catch_up()
    assert watcher.follower.snapshot().turn_ends == table.now + 20


def test_a_watcher_that_comes_back_is_sent_only_what_it_lacks():
    table = Table(2).pause(moves=2)
    watcher = Watcher(table)
    watcher.catch_up()
    watcher.feed = table[1].feed(watcher.follower.step, watcher.follower.head)
    assert watcher.catch_up() == 0
    watcher.feed = table[1].feed(watcher.follower.step, bytes(32))
    assert watcher.catch_up() > 10
    assert watcher.follower.snapshot().moves == tuple(table[1].moves)
    assert watcher.follower.moves == watcher.told(Moved) == table[1].moves


def at_move(moves):
    """Tables with one seed play one game, so each of these stands for a computer that far on."""
    return Table(2).pause(moves=moves)


def test_a_watcher_that_is_ahead_of_its_feed_is_told_nothing_twice():
    watcher = Watcher(at_move(6))
    watcher.catch_up()
    assert watcher.turn_to(at_move(4)[1]) == []
    behind = at_move(2)
    assert watcher.turn_to(behind[1]) == []
    assert watcher.follower.moves == behind[1].moves
    behind.finish()
    watcher.catch_up()
    assert watcher.told(Moved) == watcher.follower.moves == behind[1].moves
    assert [len(watcher.told(kind)) for kind in (Started, TakenBack, Decided)] == [1, 0, 1]


@pytest.mark.parametrize("ending", ["sequences", "cheat", "disputed", "forfeit"])
def test_an_ending_that_is_sent_again_is_not_told_again(ending):
    table = Table(2)
    if ending == "cheat":
        table[1].authors[1] = Liar(table.seatings[1], "false_pass")
    elif ending == "disputed":
        table.pause().inject(1, 0, *map(signed, drops_at(table.state, [0])))
    elif ending == "forfeit":
        table.pause().resign(1)
    watcher = Watcher(table.finish(0))
    watcher.catch_up()
    assert [each.verdict.result.reason for each in watcher.told(Decided)] == [ending]
    assert watcher.start_again(table[0]) == watcher.start_again(table[0]) == []
    assert watcher.follower.verdict() == table[0].verdict()


def test_a_leaver_and_its_fork_are_told_once():
    table = Table(3).pause(mover=2)
    known = table[0].chain.entries(1)[2].read()
    table.resign(2)
    table.reach("tag").wait(2).inject(1, 0, signed(replace(known, body=b"another")))
    watcher = Watcher(table)
    watcher.catch_up()
    assert (watcher.told(Left), watcher.told(Caught)) == ([Left((2,))], [Caught(2)])
    assert watcher.start_again(table[0]) == []


def test_a_log_that_parts_from_the_old_one_is_told_from_where_it_parts():
    watcher, other = Watcher(at_move(6)), at_move(3)
    watcher.catch_up()
    assert watcher.turn_to(other[0]) == []
    made, old = len(other[0].moves), watcher.told(Moved)
    mover = other[other.state.due[0]]
    mover.play(mover.view.seat, next(m for m in mover.view.legal if m != old[made].move))
    other.moving = True
    other.pause(moves=8)
    assert watcher.turn_to(other[0]) == [TakenBack(made, "claim gave way"), *other[0].moves[made:]]
    assert watcher.start_again(other[0]) == []


def watching_a_claim():
    """Computer 0 claims a forfeit at move 2. Returns its watcher, and the step of its vote."""
    table = Table(2, wait=5).pause(moves=2)
    table.kill(1)
    watcher = Watcher(table.finish())
    watcher.catch_up()
    assert watcher.told(Decided)[0].verdict.is_claim
    return watcher, table[0].chain.claims[0]


@pytest.mark.parametrize("rewound", [True, False], ids=["by its own feed", "while it was away"])
def test_a_watcher_is_told_of_a_claim_that_gives_way_and_of_the_true_ending(rewound):
    watcher, step = watching_a_claim()
    made, played_out = len(watcher.follower.moves), Table(2).finish()[1]
    expected = [TakenBack(made, "claim gave way")]
    if rewound:
        watcher.follower.receive(Rewound(step), 0)
        assert watcher.follower.events() == expected
        expected = []
    *events, decided = watcher.turn_to(played_out)
    assert events == [*expected, *played_out.moves[made:]]
    assert decided.verdict.result == played_out.verdict().result


def test_a_watcher_follows_a_turn_that_is_taken_back():
    table = Table(2, holders=(0, 0)).pause(moves=4)
    watcher = Watcher(table)
    watcher.catch_up()
    table[0].undo(table[0].view.seat)
    watcher.catch_up()
    assert watcher.told(TakenBack) == [TakenBack(2, "undo")]
    assert watcher.follower.snapshot().game == table.state.game
    table.moving = True
    table.pause(moves=4)
    watcher.catch_up()
    assert watcher.told(Moved)[4:] == table[0].moves[2:] != []


@pytest.mark.parametrize("ending", ["cheat", "disputed"])
def test_a_watcher_checks_for_itself_why_a_game_stopped(ending):
    table = Table(2)
    if ending == "cheat":
        table[1].authors[1] = Liar(table.seatings[1], "false_pass")
    else:
        table.pause().inject(1, 0, *map(signed, drops_at(table.state, [0])))
    watcher = Watcher(table.finish(0))
    watcher.catch_up()
    assert watcher.follower.verdict() == table[0].verdict()
    assert (watcher.follower.verdict().result.reason, watcher.follower.done) == (ending, True)


LIES = {
    "signature": lambda state: signed(entry_at(state, 1, bodies.Close()), by=0),
    "vote": lambda state: Step((signed(replace(drops_at(state, [1])[0], stayers=(0,))),)),
    "order": lambda state: Rewound(state.step + 1),
}


@pytest.mark.parametrize("code", LIES)
def test_a_watcher_believes_nothing_that_it_has_not_checked(code):
    table = Table(3).pause(mover=1)
    watcher = Watcher(table)
    watcher.catch_up()
    with pytest.raises(BadLog, match=code):
        watcher.follower.receive(LIES[code](table.state), 0)
    assert watcher.follower.head == table.state.head


def test_a_watcher_takes_a_note_once_and_no_vote_after_a_cheat():
    table = Table(3).pause(mover=1)
    watcher, state = Watcher(table), table.state
    watcher.catch_up()
    note = signed(Note(state.table, 1, 0, 1, "chat", 1, 0, "hello"))
    for item in (note, note, signed(entry_at(state, 1, bodies.Close()))):
        watcher.follower.receive(item, 0)
    assert [type(event) for event in watcher.follower.events()] == [Said, Decided]
    with pytest.raises(BadLog, match="vote"):
        watcher.follower.receive(Step(tuple(map(signed, drops_at(state, [1])))), 0)
