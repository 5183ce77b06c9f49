"""The table goes on without a player."""

import pytest

from p2p_sequence.rules.game import Result
from p2p_sequence.rules.moves import IllegalMove
from p2p_sequence.table.events import Left, Resigned, Turn, Waiting
from p2p_sequence.table.voting.holdup import MOVE_PATIENCE
from p2p_sequence.table.voting.warning import WARNING
from p2p_sequence.wire.signed import Drop, Entry
from tests.table.tables import Table, audited, drops_at, says, signed

pytestmark = pytest.mark.usefixtures("both_versions")

WAIT = 10


def assert_one_table(table, absent, reason="sequences"):
    stayers = [peer for peer in table.peers.values() if peer.computer not in absent]
    assert len({peer.chain.state.head for peer in stayers}) == 1
    for peer in stayers:
        verdict = audited(peer).verdict
        assert peer.chain.state.game.absent == set(absent)
        assert (verdict.result.reason, verdict.cheater) == (reason, None)


def hands(table):
    return {seat: peer.authors[seat].hand(peer.chain.state) for seat, peer in table.peers.items()}


@pytest.mark.parametrize("rules", ["house", "official"])
def test_a_resignation_needs_no_wait_and_those_who_stay_keep_their_hands(rules):
    table = Table(4, rules=rules).pause(mover=0, moves=4)
    table.resign(1)
    before, pile, held = hands(table), table.state.game.pile, table.state.game.held[1]
    table.reach("tag").reach("move").wait(1)
    assert hands(table) == before
    assert len(table.state.pile) == pile + held
    assert table.told(0, Left) == table.told(1, Left) == [Left((1,))]
    assert [each.seat for each in table.told(0, Resigned)] == [1]
    assert_one_table(table.finish(), {1})
    assert audited(table[0]).verdict.claimed_by == ()


def test_a_teammate_takes_the_leavers_turns():
    table = Table(4).pause(mover=1)
    table.resign(1)
    made = len(table[0].moves)
    table.finish()
    turns = [each.seat for each in table[0].moves[made:] if each.move.kind != "dead"]
    assert turns[:5] == [3, 2, 3, 0, 3]


def test_a_silent_host_is_dropped_after_the_wait_and_no_sooner():
    table = Table(4, wait=WAIT).pause(mover=0)
    table.kill(0)
    table.wait(WAIT - 1)
    assert (table.state.game.absent, table.told(1, Waiting)) == (set(), [Waiting((0,))])
    table.wait(2)
    assert table.state.game.absent == {0}
    assert_one_table(table.finish(), {0})
    assert audited(table[1]).verdict.claimed_by == (1, 2, 3)


def test_the_last_team_wins_by_a_forfeit_that_is_its_own_claim():
    table = Table(2, wait=WAIT).pause(mover=1)
    table.kill(1)
    verdict = audited(table.finish()[0]).verdict
    assert (verdict.result, verdict.claimed_by) == (Result(0, "forfeit"), (0,))


def test_two_leave_at_once():
    table = Table(4, wait=WAIT).pause(moves=2)
    table.kill(0, 3)
    assert_one_table(table.finish(), {0, 3})
    assert table.told(1, Left) == [Left((0, 3))]


@pytest.mark.slow
def test_two_leave_one_after_the_other():
    table = Table(4, wait=WAIT).pause(moves=2)
    table.kill(3)
    table.moving = True
    table.reach("move", moves=6).kill(0)
    assert_one_table(table.finish(), {0, 3})
    assert table.told(1, Left) == [Left((3,)), Left((0,))]


@pytest.mark.parametrize("phase", ["commit", "reveal", "shuffle", "prove", "draw"])
def test_leaving_before_the_first_hand_restarts_the_deal(phase):
    table = Table(3, wait=WAIT).reach(phase)
    keys = dict(table.state.keys)
    table.kill(2)
    assert_one_table(table.finish(), {2})
    assert table.state.game.held[2] == 0
    assert len(table.state.keys) == 2
    assert phase == "draw" or set(table.state.keys.values()).isdisjoint(keys.values())


@pytest.mark.parametrize("phase", ["shuffle", "prove", "recast", "blind", "tag"])
@pytest.mark.slow
def test_leaving_while_a_new_pile_is_made(phase):
    table = Table(4, wait=WAIT).pause(moves=2)
    table.resign(3)
    table.reach(phase).kill(2)
    assert_one_table(table.finish(), {2, 3})


def test_a_draw_that_a_leaver_held_up_is_made_again():
    table = Table(3, wait=WAIT).pause(mover=0)
    table.kill(2)
    table.moving = True
    table.reach("draw")
    assert table.state.game.owed == (1,)
    table.reach("tag").reach("move")
    assert (table.state.due, table.state.game.held) == ((1,), (6, 7, 0))
    assert_one_table(table.finish(), {2})


@pytest.mark.slow
def test_leaving_in_the_middle_of_a_reshuffle():
    table = Table(3, target=4, wait=WAIT)
    table.mover = lambda view, rng: rng.choice(view.legal)
    table.run(lambda: table.state.purpose == "reshuffle").kill(2)
    discards = table.state.discards
    table.reach("tag")
    assert table.state.discards == discards
    table.finish()
    assert audited(table[0]).verdict == table[1].chain.verdict()
    assert table.state.game.result.reason != "forfeit"


def test_leaving_in_the_middle_of_a_vote():
    table = Table(4, wait=WAIT).pause(mover=3)
    table.kill(3)
    table.tamper = lambda source, _, message: (
        None if source == 2 and says(message, Drop) else message
    )
    table.run(lambda: all(peer.voter.frozen for peer in (table[0], table[1]))).kill(2)
    assert_one_table(table.finish(), {2, 3})


def test_a_peer_that_withholds_its_share_is_dropped():
    table = Table(3, wait=WAIT).pause(mover=0)
    table.tamper = lambda source, _, message: (
        None if source == 2 and says(message, Entry) else message
    )
    assert_one_table(table.finish(), {2})
    assert table[2].ousted


def test_a_player_who_returns_after_being_dropped_is_told():
    table = Table(3, wait=WAIT).pause(mover=2)
    table.kill(2)
    table.reach("tag").resume(2)
    table.wait(1)
    assert (table[2].ousted, table.told(2, Left)) == (True, [Left((2,))])
    assert table[2].view is None
    table.kill(2)
    table.resume(2, links=())
    assert table[2].ousted


def test_people_vote_and_all_must_agree():
    table = Table(3).pause(mover=2)
    table.kill(2)
    table.wait(30)
    assert table[0].snapshot().droppable == (2,)
    table[0].consent(True)
    table.wait(30)
    assert (table[1].snapshot().willing, table.state.game.absent) == ((0,), set())
    table[1].consent(True)
    assert_one_table(table.finish(), {2})


def test_a_vote_can_be_withdrawn():
    table = Table(3).pause(mover=2)
    table.kill(2)
    table.wait(5)[0].consent(True)
    table.wait(1)[0].consent(False)
    table.wait(1)[1].consent(True)
    table.wait(5)
    assert (table[0].snapshot().willing, table.state.game.absent) == ((1,), set())
    table.resume(2)
    assert_one_table(table.finish(), set())


def test_nobody_can_be_voted_out_who_holds_nothing_up():
    table = Table(3).pause(mover=0)
    table.kill(2)
    for seat in (0, 1):
        table.wait(10)[seat].consent(True)
    assert (table.wait(5).state.game.absent, table[0].snapshot().unreachable) == (set(), (2,))


def test_people_may_vote_against_a_player_who_never_moves():
    table = Table(3).pause(mover=2).wait(MOVE_PATIENCE - 5)
    assert table[0].snapshot().droppable == ()
    table.wait(5)
    for seat in (0, 1):
        table[seat].consent(True)
    assert not table.wait(WARNING - 1)[2].ousted
    assert table.wait(2)[2].ousted


def test_a_move_that_a_vote_interrupted_is_asked_for_again():
    table = Table(3).pause(mover=0)
    view, asked = table[0].view, len(table.told(0, Turn))
    table.resign(2)
    table.run(lambda: table[0].view is None)
    with pytest.raises(IllegalMove, match="not your turn"):
        table[0].play(0, view.legal[0])
    table.reach("tag").reach("move").wait(1)
    assert len(table.told(0, Turn)) == asked + 1


def test_bots_leave_with_their_host():
    table = Table(4, bots=1, wait=WAIT).pause(moves=1)
    table.resign(0)
    assert_one_table(table.finish(), {0, 3})
    assert audited(table[1]).verdict.claimed_by == ()


def test_bots_vote_with_their_host():
    table = Table(4, bots=1, wait=WAIT).pause(mover=2)
    table.kill(2)
    assert_one_table(table.finish(), {2})
    assert audited(table[1]).verdict.claimed_by == (0, 1, 3)


def test_one_cheat_cannot_send_two_honest_players_home():
    table = Table(3).pause()
    [alone] = drops_at(table.state, [0, 1])
    table.inject(2, 0, signed(alone))
    assert_one_table(table.finish(), {2})
    assert [peer.ousted for peer in table.peers.values()] == [False, False, True]


def test_a_split_that_outlasts_the_wait_makes_two_tables():
    table = Table(4, wait=WAIT).pause(mover=0)
    across = [(one, other) for one in (0, 1) for other in (2, 3)]
    for pair in across:
        table.cut(*pair)
    table.moving = True
    table.run(lambda: all(peer.chain.drops for peer in table.peers.values()))
    for pair in across:
        table.link(*pair)
    table.finish()
    claims = [audited(peer).verdict.claimed_by for peer in table.peers.values()]
    assert claims == [(0, 1), (0, 1), (2, 3), (2, 3)]
    assert not any(peer.ousted or peer.chain.accusation for peer in table.peers.values())
