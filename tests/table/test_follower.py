"""A watcher follows a peer's feed with the same referee, and sees no hand until everyone does."""

import pytest
from msgspec.structs import replace

from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.events import Decided, Drew, Moved, Replaced, Said, Started, TakenBack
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
    table[1].say(1, "hello", table.now)
    table.moving = True
    table.run(lambda: watcher.catch_up() < 0 or watcher.follower.done)
    assert watcher.told(Moved) == table[0].moves
    assert ([each.hands for each in watcher.told(Started)], watcher.told(Drew)) == ([{}], [])
    assert (watcher.told(Said), len(watcher.told(Decided))) == ([Said(1, "hello")], 1)
    assert watcher.follower.record() == table[0].record()
    hands = {seat: peer.snapshot().hands[seat] for seat, peer in table.peers.items()}
    assert watcher.follower.snapshot().shown == hands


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


def test_a_watcher_follows_a_turn_that_is_taken_back():
    table = Table(2, holders=(0, 0)).pause(moves=4)
    watcher = Watcher(table)
    watcher.catch_up()
    table[0].undo(table[0].view.seat)
    watcher.catch_up()
    assert watcher.told(TakenBack) == [TakenBack(2, "undo")]
    assert watcher.follower.snapshot().game == table.state.game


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
