"""What goes on beside the log: players, notes, stopping for the night, and slow movers."""

import pytest

from p2p_sequence.table.causes import NotAllowed
from p2p_sequence.table.events import (
    ClockMoved,
    HintTaken,
    Nudged,
    PlayerChanged,
    Returned,
    Said,
    Stopped,
    TimeUp,
    Warned,
    WatchersChanged,
)
from p2p_sequence.table.voice import REPEAT
from p2p_sequence.table.voting.holdup import CLOCK_PATIENCE, MOVE_PATIENCE, PAUSE_PATIENCE
from p2p_sequence.table.voting.warning import WARNING
from p2p_sequence.wire.rows import Kept
from p2p_sequence.wire.signed import Entry, Note, Playing, Stance, Status
from tests.table.tables import Table, audited, presence_at, says, signed

LINE = [(0, 1), (1, 2)]


def who(peer):
    return [(player.name, player.kind) for player in peer.snapshot().players]


def status_from(table, writer, *players, line=99):
    return signed(Status(table.state.table, writer, 0, line, players, False, ()))


def test_everyone_sees_who_plays_each_seat_also_after_a_restart():
    table = Table(3, links=LINE).pause()
    table[0].set_player(0, "Bolt", "bot")
    [change] = table.wait(1).told(2, PlayerChanged)
    assert (change.seat, change.before.name, change.after.kind) == (0, "player 0", "bot")
    table.kill(0, 1, 2)
    for computer in range(3):
        table.resume(computer, links=())
        assert who(table[computer])[0] == ("Bolt", "bot")


def test_a_status_that_was_missed_comes_with_a_new_link_or_is_repeated():
    table = Table(3, links=LINE).pause()
    table.cut(1, 2)
    table[0].set_player(0, "eve", "phone")
    table.wait(1).link(1, 2)
    assert who(table.wait(0.25)[2])[0] == ("eve", "phone")
    table.tamper = lambda _, __, message: None if says(message, Status) else message
    table[0].set_player(0, "eve", "keyboard")
    table.wait(1).tamper = lambda _, __, message: message
    assert who(table.wait(REPEAT + 2)[2])[0] == ("eve", "keyboard")


def test_a_computer_is_believed_only_about_its_own_seats_and_cannot_take_a_name():
    table = Table(3).pause()
    claims = Playing(0, "fool", "bot"), Playing(1, "PLAYER 2", "phone"), Playing(11, "x", "bot")
    table.inject(1, 0, status_from(table, 1, *claims))
    assert who(table[0]) == [
        ("player 0", "keyboard"),
        ("PLAYER 2 2", "phone"),
        ("player 2", "keyboard"),
    ]


def test_a_name_that_was_taken_in_mid_game_stays_with_the_first_to_take_it():
    table = Table(3).pause()
    table.inject(2, 1, status_from(table, 2, Playing(2, "pat", "phone")))
    table.inject(0, 1, status_from(table, 0, Playing(0, "pat", "phone")))
    for _ in range(2):
        assert [name for name, _ in who(table[1])] == ["pat 2", "player 1", "pat"]
        table.kill(1)
        table.resume(1, links=())


def test_a_computer_cannot_fill_my_journal_by_changing_its_players(monkeypatch):
    monkeypatch.setattr("p2p_sequence.table.company.MOST_SAVED", 3)
    table = Table(2).pause()
    for line in range(1, 7):
        table[0].set_player(0, f"ada {line}", "keyboard")
        table.inject(1, 0, status_from(table, 1, Playing(1, f"mal {line}", "bot"), line=line))
    saved = [row.item for row in table.rows[0] if isinstance(row, Kept)]
    writers = sorted(item.read().writer for item in saved if says(item, Status))
    assert (writers, who(table[0])[1]) == ([0] * 6 + [1] * 3, ("mal 6", "bot"))


def test_a_flood_of_nudges_does_not_ring_the_movers_bell_each_time():
    table = Table(2).pause(mover=0)
    state = table.state
    notes = (Note(state.table, 1, 0, line, "nudge", 1, state.moves, None) for line in range(1, 20))
    table.inject(1, 0, *map(signed, notes))
    assert table.told(0, Nudged) == [Nudged(0, by=1)] * 2


def test_a_table_of_version_1_is_sent_and_saves_nothing_that_it_would_not_know():
    table = Table(2, version=1).pause(mover=0)
    peer = table[0]
    peer.set_player(0, "Bolt", "bot")
    peer.set_watchers(["cy"])
    peer.take_hint(0, table.now)
    peer.stop_for_now()
    with pytest.raises(NotAllowed, match="needs version 2"):
        table[1].nudge(1, table.now)
    table.link(0, 1)
    table.wait(REPEAT + 2)
    assert who(peer)[0] == ("Bolt", "bot")
    saved = [row.item for row in table.rows[0] if isinstance(row, Kept)]
    assert not any(says(each, Status | Note) for each in (*saved, *(m for *_, m in table.sent)))


def test_each_seat_chats_under_its_own_name_and_at_its_own_pace():
    table = Table(4, holders=(0, 1, 0, 1)).pause()
    for seat in (0, 2):
        for _ in range(5):
            table[0].say(seat, "hello", table.now)
    assert [said.seat for said in table.wait(1).told(1, Said)] == [0] * 5 + [2] * 5
    with pytest.raises(NotAllowed, match="not my seat"):
        table[0].say(1, "hello", table.now)


@pytest.mark.parametrize(
    ("kind", "seat", "moves", "text"),
    [("chat", 0, 0, "hi"), ("chat", 1, 0, None), ("nudge", 1, 7, None), ("fanfare", 1, 0, "ta")],
    ids=["for another's seat", "with no text", "stale", "of a later release"],
)
def test_a_note_that_means_nothing(kind, seat, moves, text):
    table = Table(2).pause()
    count = len(table.events[0])
    table.inject(1, 0, signed(Note(table.state.table, 1, 0, 1, kind, seat, moves, text)))
    assert table.events[0][count:] == []


@pytest.mark.parametrize("version", [1, 2])
def test_chat_that_a_dead_link_swallowed_is_sent_again_once(version):
    table = Table(2, version=version).pause()
    table[0].say(0, "before", table.now)
    table.wait(1).tamper = lambda *_: None
    table[0].say(0, "during", table.now)
    table.wait(14).cut(0, 1)
    table[0].say(0, "after", table.now)
    table.wait(1).tamper = lambda _, __, message: message
    table.link(0, 1)
    assert [said.text for said in table.wait(1).told(1, Said)] == ["before", "during", "after"]


def test_old_chat_is_not_played_again_to_one_who_restarts():
    table = Table(2).pause()
    table[0].say(0, "hello", table.now)
    table.wait(30).kill(1)
    table.resume(1)
    assert len(table.wait(1).told(1, Said)) == 1


def test_a_hint_is_told_once_for_each_move_unless_the_table_has_none():
    table = Table(2).pause(mover=0)
    for _ in range(2):
        table[0].take_hint(0, table.now)
    assert table.wait(1).told(1, HintTaken) == [HintTaken(0)]
    with pytest.raises(NotAllowed, match="no hints"):
        Table(2, hints=False)[0].take_hint(0, 0)


def test_a_nudge_reaches_the_mover_but_not_too_often():
    table = Table(2).pause(mover=0)
    table[1].nudge(1, table.now)
    assert table.wait(1).told(0, Nudged) == [Nudged(0, by=1)]
    with pytest.raises(NotAllowed, match="too fast"):
        table[1].nudge(1, table.now)
    with pytest.raises(NotAllowed, match="nobody to nudge"):
        table[0].nudge(0, table.now)


def test_watchers_are_named_to_the_table_and_are_gone_after_a_restart():
    table = Table(2).pause()
    table[0].set_player(0, "ada", "keyboard")
    names = tuple(f"watcher {n}" for n in range(20))
    table[0].set_watchers(names)
    assert table.wait(1)[1].snapshot().watchers == names
    table.kill(0)
    table.resume(0)
    changes = table.wait(1).told(1, WatchersChanged)
    assert changes == [WatchersChanged(names, ()), WatchersChanged((), names)]


def stop(table, computer):
    table[computer].stop_for_now()
    table.wait(0.25).kill(computer)


@pytest.mark.parametrize("first", [0, 2], ids=["the first to stop", "the last to stop"])
def test_whoever_resumes_first_sees_a_paused_game_and_no_offer_to_claim_it(first):
    table = Table(3).pause(mover=1)
    for computer in (0, 1, 2):
        stop(table, computer)
    assert table.told(2, Stopped) == [Stopped(0), Stopped(1)]
    table.now += 8 * 3600
    table.resume(first)
    seen = table.wait(MOVE_PATIENCE + 5)[first].snapshot()
    assert (seen.paused, seen.cut_off, seen.droppable) == (tuple({0, 1, 2} - {first}), False, ())
    table.resume(2 - first)
    assert [peer.snapshot().paused for peer in table.wait(1).peers.values()] == [(1,), (1,)]
    assert table.told(2, Returned) == [Returned(0)]
    table.resume(1)
    assert [peer.snapshot().paused for peer in table.wait(1).peers.values()] == [()] * 3
    assert not table.finish()[0].verdict().is_claim


def test_one_who_stopped_and_never_returns_can_be_voted_out_in_the_end():
    table = Table(2).pause(mover=1)
    stop(table, 1)
    seen = table.wait(3)[0].snapshot()
    assert (seen.paused, seen.droppable) == ((1,), (1,))
    stop(table, 0)
    table.resume(0)
    assert table.wait(PAUSE_PATIENCE + 2)[0].snapshot().droppable == (1,)


def test_a_crash_after_the_game_has_gone_on_is_no_pause():
    table = Table(2).pause()
    stop(table, 0)
    table.resume(0)
    table.moving = True
    table.pause(moves=2).kill(0, 1)
    table.resume(0)
    seen = table.wait(3)[0].snapshot()
    assert (seen.paused, seen.cut_off) == ((), True)


def test_the_clock_shows_to_all_and_the_movers_own_computer_moves():
    table = Table(2, clock=20).pause(mover=0)
    [ends] = {peer.snapshot().turn_ends for peer in table.peers.values()}
    table.run(lambda: table.told(0, TimeUp))
    assert (table.now, table.told(1, TimeUp)) == (ends, [])
    [event] = table.wait(2).told(0, TimeUp)
    table[0].play(0, event.view.legal[0], by_clock=True)
    assert table.wait(1).told(1, ClockMoved) == table.told(0, ClockMoved) == [ClockMoved(0)]
    assert table[1].snapshot().turn_ends == ends + 2 + 20


def test_the_peer_asks_to_be_woken_when_the_clock_runs_out():
    table = Table(2, clock=5).pause(mover=0)
    ends = table[0].snapshot().turn_ends
    table[0].work(ends - 0.01)
    assert table[0].deadline <= ends


@pytest.mark.parametrize("why", ["paused", "asleep"])
def test_the_clock_takes_no_time_from_a_mover_who_was(why):
    table = Table(2, clock=20).pause(mover=0)
    if why == "paused":
        stop(table, 1)
        table.wait(60).resume(1)
    else:
        table.wait(10)[0].woke(table.now)
    assert table.wait(15).told(0, TimeUp) == []
    assert len(table.wait(6).told(0, TimeUp)) == 1


def test_one_who_ignores_the_clock_is_warned_and_then_voted_out():
    table = Table(3, clock=10, wait=5).pause(mover=2)
    table.run(lambda: table.told(2, Warned))
    assert table.now - table[2].snapshot().turn_ends == pytest.approx(CLOCK_PATIENCE, abs=2)
    assert not table.wait(WARNING - 1)[2].ousted
    assert table.wait(2)[2].ousted


def voted_against(players, version):
    table = Table(players, version=version).pause(mover=0).wait(MOVE_PATIENCE)
    for computer in range(1, players):
        table.wait(20)[computer].consent(True)
    return table.wait(1)


@pytest.mark.parametrize(("players", "version"), [(2, 1), (2, 2), (3, 2)])
def test_a_slow_mover_is_warned_and_moving_ends_the_matter(players, version):
    table = voted_against(players, version)
    for computer, peer in table.peers.items():
        seen = peer.snapshot()
        assert (seen.warned, table.told(computer, Warned)) == (0, [Warned(0)])
        assert seen.warning_ends == pytest.approx(table.now + WARNING - 1, abs=0.5)
    table.wait(WARNING - 3)[0].play(0, table[0].view.legal[0])
    assert [peer.snapshot().warned for peer in table.wait(5).peers.values()] == [None] * players
    assert audited(table.finish()[0]).departures == ()


def test_a_cheats_early_vote_takes_nothing_from_the_warning():
    table = Table(3).pause(mover=0).wait(MOVE_PATIENCE)
    table.kill(2)
    for beat, leavers in enumerate([(0, 1)] * 40 + [(0,)] * 10):
        stance = Stance(1, leavers, ())
        table.inject(2, 1, signed(presence_at(table.state, 2, 10_000 + beat, stance=stance)))
        table.wait(1)[1].consent(beat >= 40)
    assert (table[1].voter.vote.current.leavers, table[1].voter.frozen) == ((0,), False)


def test_a_game_that_someone_never_agrees_to_never_began():
    table = Table(3)
    table.tamper = lambda source, _, message: None if source == 2 else message
    assert (table.wait(59)[0].ending, table[0].begun) == (None, False)
    ending = table.wait(3)[0].ending
    assert (ending.kind, ending.seats, table[0].seeks(1)) == ("never began", (2,), False)


def test_a_resignation_is_told_from_being_put_out_also_after_a_restart():
    table = Table(4, holders=(0, 1, 2, 2)).pause()
    table.resign(2)
    table.resume(2, links=())
    assert (table[2].ending.kind, table[2].ending.seats) == ("resigned", (2, 3))
    assert (table[2].work(table.now + 3), table[2].deadline > table.now + 3) == (False, True)
    with pytest.raises(NotAllowed, match="out of the game"):
        table[2].say(2, "hello", table.now)


@pytest.mark.slow
def test_the_revision_changes_whenever_the_snapshot_does():
    table = Table(4, clock=10, stand_ins=True, wait=5)
    seen = {}

    def watch(condition):
        def check():
            revision, snapshot = table[0].revision, table[0].snapshot()
            assert revision != seen.get("revision") or snapshot == seen["snapshot"]
            seen.update(revision=revision, snapshot=snapshot)
            return condition()

        table.run(check)

    watch(lambda: len(table[0].moves) == 2)
    table.tamper = lambda source, _, m: None if source == 3 and says(m, Entry) else m
    table[1].set_player(1, "Bolt", "bot")
    watch(lambda: table[0].finished)
    assert table[0].chain.drops


def test_the_watchers_of_a_computer_that_stops_are_not_said_to_have_left():
    table = Table(2).pause()
    table[0].set_watchers(["wendy"])
    stop(table.wait(1), 0)
    assert table.wait(1).told(1, WatchersChanged) == [WatchersChanged(("wendy",), ())]
