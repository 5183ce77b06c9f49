"""A seat can change its name and its computer. What a cheat signed must not follow it."""

import pytest

from p2p_sequence.presenter.wording import phrases
from p2p_sequence.presenter.wording.reports import describe_audit
from p2p_sequence.session.game.common import GameStage
from p2p_sequence.table import events
from p2p_sequence.wire import bodies
from tests.table.tables import Table, audited, drops_at, entry_at, signed


def signs_alone(table, cheat):
    others = [each for each in table.state.writers if each != cheat]
    [vote] = map(signed, drops_at(table.state, others))
    table.kill(cheat)
    for computer in others:
        table.inject(cheat, computer, vote)


@pytest.fixture
def deserted():
    """Computer 2 has signed the others away, and its seat has passed to computer 0."""
    table = Table(3, stand_ins=True).reach("commit")
    signs_alone(table, 2)
    table.run(lambda: all(peer.chain.drops for peer in table.peers.values()))
    assert table[0].seats == (0, 2)
    return table


def told_at_the_end(peer):
    seen = peer.snapshot()
    credits_ = events.Credits(peer.lineup.players).following(seen.players, len(seen.moves))
    ending = phrases.describe_ending(seen.verdict, credits_, peer.lineup.settings)
    verified = phrases.what_was_verified(seen.verdict, credits_.first)
    return " ".join([ending, *verified])


def test_the_heir_of_a_deserter_is_still_welcome_at_the_next_game(deserted):
    for peer in deserted.finish().peers.values():
        assert GameStage.stayers(peer) == list(peer.lineup.keys[:2])


def test_one_who_takes_over_a_leavers_seat_is_not_called_the_cheat(deserted):
    deserted[0].set_player(2, "pat", "phone")
    deserted.inject(2, 1, signed(entry_at(deserted[1].chain.states[0], 2, bodies.Close())))
    signs_alone(deserted.pause(), 0)
    told = told_at_the_end(deserted[1])
    assert "voted out by player 0 and player 2" in told
    assert "The record proves it: player 2 (seat 3)" in told
    assert "pat" not in told


def test_a_record_does_not_say_that_a_leaver_signed_what_its_heir_did():
    table = Table(3, stand_ins=True).reach("commit")
    table.resign(2)
    signs_alone(table.run(lambda: all(peer.chain.drops for peer in table.peers.values())), 0)
    audit = audited(table[1])
    assert audit.verdict.disputed_by == (0,)
    assert "After move 0, player 0 signed a vote to go on without player 1." in describe_audit(
        audit
    )
