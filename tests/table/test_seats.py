"""One computer holds many seats: dealing to them, stand-ins, and taking a turn back."""

import pytest
from msgspec.structs import replace

from p2p_sequence.crypto.hashing import Stream
from p2p_sequence.rules.game import Game, Result
from p2p_sequence.rules.settings import Settings
from p2p_sequence.table.causes import BadCharter, BadLog, NotAllowed
from p2p_sequence.table.events import (
    Decided,
    Drew,
    Left,
    Replaced,
    Resigned,
    Started,
    TakenBack,
    Turn,
)
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.log.author import _bound
from p2p_sequence.table.log.charter import lineup_of, table_id
from p2p_sequence.table.log.deck import card_points
from p2p_sequence.table.log.words import words_for
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.record import Aside, write_record
from tests.table.cheats import Liar, body_of
from tests.table.seating import charter2_for
from tests.table.tables import Table, audited, entry_at, signed

CHARTER = charter2_for(Settings.choose(4), (0, 1, 0, 1))


def with_second(field, **changes):
    first, second, *rest = getattr(CHARTER, field)
    return replace(CHARTER, **{field: (first, replace(second, **changes), *rest)})


UNUSABLE = [
    ("another version", replace(CHARTER, version=1)),
    ("another version", replace(CHARTER, version=3)),
    ("wrong number of seats", replace(CHARTER, seats=CHARTER.seats[:2])),
    ("seats and computers differ", with_second("seats", computer=2)),
    ("seats and computers differ", replace(CHARTER, computers=CHARTER.computers * 2)),
    ("one name twice", with_second("seats", name="player 0")),
    ("one name twice", with_second("computers", name="computer 0")),
    ("one key twice", with_second("computers", key=CHARTER.computers[0].key)),
    ("unsound key", with_second("computers", key=bytes(32))),
    ("clock too short", replace(CHARTER, customs=replace(CHARTER.customs, clock=4))),
]


@pytest.mark.parametrize(("flaw", "charter"), UNUSABLE, ids=[flaw for flaw, _ in UNUSABLE])
def test_an_unusable_charter_of_version_2(flaw, charter):
    with pytest.raises(BadCharter) as caught:
        lineup_of(charter)
    assert caught.value.flaw == flaw


def test_a_kind_of_player_that_this_release_lacks_is_a_program():
    assert lineup_of(with_second("seats", kind="toaster")).players[1].kind == "program"


def steps_of(table):
    return [body_of(step.items[0].read()).tag for step in table[0].chain.steps]


@pytest.mark.parametrize("rules", ["house", "official"])
@pytest.mark.parametrize("holders", [(0, 1, 1, 0), (0, 0, 0, 1), (0, 0, 0, 0)], ids=str)
def test_a_computer_is_told_every_card_of_each_of_its_seats_and_no_other(holders, rules):
    table = Table(4, rules=rules, holders=holders).finish()
    for computer, peer in table.peers.items():
        mine = tuple(seat for seat, holder in enumerate(holders) if holder == computer)
        [started], snapshot, replay = table.told(computer, Started), peer.snapshot(), audited(peer)
        assert tuple(started.hands) == snapshot.seats == mine
        assert {turn.view.seat for turn in table.told(computer, Turn)} == set(mine)
        assert {drew.seat for drew in table.told(computer, Drew)} == set(mine)
        for seat in mine:
            drawn = [drew.card for drew in table.told(computer, Drew) if drew.seat == seat]
            played = [moved.move.card for moved in peer.moves if moved.seat == seat]
            assert len(started.hands[seat]) == 6
            assert sorted([*started.hands[seat], *drawn]) == sorted(
                [*played, *snapshot.hands[seat]]
            )
        assert (replay.verdict.result.reason, replay.protocol) == ("sequences", 2)
        assert tuple(snapshot.shown.values()) == replay.frames[-1].hands


def test_twelve_seats_on_two_computers_take_the_steps_of_two_seats():
    many, two = Table(12, holders=(0, 1) * 6).pause(), Table(2, version=2).pause()
    assert steps_of(many) == steps_of(two)
    assert max(len(step.items) for step in many[0].chain.steps) == 2


def test_a_draw_for_which_nobody_is_due_takes_no_step():
    table = Table(3, holders=(0, 0, 0), target=4)
    table.mover = lambda view, rng: rng.choice(view.legal)
    assert "draw" not in steps_of(table.finish())
    assert audited(table[0]).verdict.shuffles > 1


def test_the_words_come_from_the_seed_and_not_from_the_charter():
    table, other = Table(2, version=2), Table(2, version=2)
    other.peers[1] = Peer(replace(other.seatings[1], seed=bytes(32)), None, 0)
    other.link(0, 1)
    assert table.reach("reveal")[0].snapshot().words == ()
    words = [
        {peer.snapshot().words for peer in each.pause().peers.values()} for each in (table, other)
    ]
    assert table.charter == other.charter
    assert [len(each) for each in words] == [1, 1]
    assert len(words[0] | words[1]) == 2
    assert {audited(table[0]).words} == words[0] == {table.told(0, Started)[0].words}


def test_a_table_of_version_1_keeps_the_words_that_the_first_release_shows():
    table = Table(2, version=1).pause()
    assert table[0].snapshot().words == words_for(table_id(table.charter))


def test_two_statements_on_one_parent_never_share_a_nonce():
    state = Table(2, version=2).state
    nonces = {_bound(Stream(b"seed"), state, [point]).block() for point in card_points()[:2]}
    assert len(nonces) == 2


def test_each_format_of_record_holds_only_its_own_version():
    first, second = (Table(2, version=each).pause()[0].record() for each in (1, 2))
    swapped = (
        write_record(first).replace(b"record 1", b"record 2", 1),
        write_record(second).replace(b"record 2", b"record 1", 1),
        write_record(replace(first, asides=[Aside(first.steps[0].items)])),
    )
    for data in swapped:
        with pytest.raises(BadLog, match="encoding"):
            audit(data)


def test_a_card_from_my_other_hand_is_a_foul():
    table = Table(4, holders=(0, 1, 1, 0))
    table[1].authors[1] = Liar(table.seatings[1], "card_from_my_other_hand")
    verdict = audited(table.finish(0)[0]).verdict
    assert (verdict.result.reason, verdict.cheater, verdict.offence.code) == (
        "cheat",
        1,
        "not held",
    )


def test_a_move_for_another_computers_seat_changes_nothing():
    """Even with the holder's own secrets, and so a true proof."""
    table = Table(4, holders=(0, 1, 2, 1)).pause(mover=2)
    state = table.state
    body = table[2].authors[2].play(state, table[2].view.legal[0])
    table.inject(1, 0, signed(entry_at(state, 1, body)), signed(entry_at(state, 2, body), by=1))
    assert (table[0].chain.state, table[0].chain.accusation) == (state, None)


HEIRS = {
    "the next teammate": (6, 2, [1], [3]),
    "a teammate, round the table": (6, 2, [5], [1]),
    "a teammate who stays": (6, 2, [1, 3], [5, 5]),
    "the next seat": (3, 3, [1], [2]),
    "the next seat that stays": (6, 3, [1, 2, 4], [3, 5, 5]),
}


@pytest.mark.parametrize("name", HEIRS)
def test_who_inherits_a_seat(name):
    players, teams, leavers, heirs = HEIRS[name]
    game = Game.start(Settings.choose(players, teams), 0)
    assert [game.heir(seat, leavers) for seat in leavers] == heirs


@pytest.mark.parametrize("rules", ["house", "official"])
@pytest.mark.parametrize("mover", [0, 1], ids=["in another's turn", "in its own turn"])
@pytest.mark.slow
def test_a_stand_in_is_dealt_a_new_hand_and_the_others_keep_theirs(rules, mover):
    table = Table(4, rules=rules, stand_ins=True).pause(mover=mover, moves=4)
    before, game = table[3].snapshot().hands, table.state.game
    table.resign(1)
    after = table.reach("tag").reach("move").wait(1)[3].snapshot()
    assert (after.seats, after.hands[3]) == ((1, 3), before[3])
    assert (after.game.held, after.game.pile, after.game.mover) == (game.held, game.pile, mover)
    assert [drew.card for drew in table.told(3, Drew) if drew.seat == 1] == list(after.hands[1])
    for computer in table.peers:
        [replaced] = table.told(computer, Replaced)
        heir = replaced.players[1]
        assert (replaced.seats, heir.computer, heir.kind) == ((1,), 3, "bot")
        assert table.told(computer, Left) == []
    made = len(table[0].moves)
    verdict = audited(table.finish()[0]).verdict
    assert 1 in {moved.seat for moved in table[0].moves[made:]}
    assert (verdict.result.reason, verdict.is_claim) == ("sequences", False)


def test_a_seat_can_pass_twice_and_one_computer_plays_on_with_them_all():
    table = Table(6, holders=(0, 0, 1, 2, 1, 2), stand_ins=True, wait=5).pause(moves=2)
    table.resign(1)
    assert [each.seat for each in table.reach("recast").told(0, Resigned)] == [2, 4]
    table.kill(2)
    verdict = audited(table.finish()[0]).verdict
    assert (table[0].seats, verdict.result.reason) == (tuple(range(6)), "sequences")
    assert verdict.claimed_by == (0, 1)
    assert table[0].snapshot().can_undo == ()


def test_a_stand_in_before_the_first_hand_is_dealt_in_like_anyone():
    table = Table(3, stand_ins=True, wait=5).reach("prove")
    table.kill(1)
    assert tuple(table.pause().told(2, Started)[0].hands) == (1, 2)


def test_stand_ins_do_not_keep_a_lone_team_playing():
    table = Table(4, holders=(0, 1, 0, 1), stand_ins=True).pause()
    table.resign(1)
    assert table.finish()[0].verdict().result == Result(0, "forfeit")
    assert (table.told(0, Left), table.told(0, Replaced)) == ([Left((1, 3))], [])


@pytest.mark.slow
def test_a_false_heir_is_named():
    table = Table(6, holders=(0, 1, 2, 3, 2, 3), stand_ins=True).pause(mover=1, moves=2)
    table[2].authors[2] = Liar(table.seatings[2], "false_heir_who_keeps_a_stand_ins_shares")
    table.resign(1)
    verdict = audited(table.finish(0)[0]).verdict
    assert (verdict.cheater, verdict.offence.code) == (2, "malformed")


@pytest.mark.slow
def test_a_false_heir_cannot_move_for_the_seat_or_say_who_plays_it():
    table = Table(4, stand_ins=True).pause(mover=1)
    table.resign(1)
    state = table.reach("tag").reach("move").wait(1).state
    body = table[3].authors[3].play(state, table[3].view.legal[0])
    table.inject(2, 0, signed(entry_at(state, 2, body)))
    assert (table[0].chain.state, table[0].chain.accusation) == (state, None)
    with pytest.raises(NotAllowed, match="not my seat"):
        table[2].set_player(1, "impostor", "keyboard")


def test_a_solo_turn_is_taken_back_and_stays_so_after_a_restart():
    table = Table(2, holders=(0, 0)).pause(moves=2)
    peer, seat = table[0], table[0].view.seat
    before = peer.snapshot()
    table.moving = True
    table.pause(moves=4)
    peer.undo(seat)
    table.wait(1)
    assert (peer.snapshot(), table.events[0][-2:]) == (
        before,
        [TakenBack(2, "undo"), Turn(peer.view)],
    )
    peer.play(seat, other := next(each for each in peer.view.legal if each.kind == "play"))
    table.wait(1).kill(0)
    table.resume(0)
    assert [moved.move for moved in table[0].moves[2:]] == [other]
    verdict = audited(table.finish()[0]).verdict
    assert (verdict.result.reason, verdict.cheater) == ("sequences", None)


def test_even_a_lost_solo_game_can_be_taken_back():
    table = Table(2, holders=(0, 0)).finish()
    table[0].undo(1 - table[0].moves[-1].seat)
    table.moving = False
    assert (table.wait(1)[0].ending, table[0].snapshot().verdict) == (None, None)
    assert len(table.finish().told(0, Decided)) == 2


@pytest.mark.parametrize("holders", [(0, 1), (0, 0)], ids=["another computer", "no turn yet"])
def test_there_is_no_undo_with(holders):
    table = Table(2, holders=holders).pause(moves=4 if 1 in holders else 0)
    with pytest.raises(NotAllowed, match="nothing to undo"):
        table[0].undo(0)
