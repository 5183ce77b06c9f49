"""What takes a broken proof, or every seat together, still ends in a declared error."""

import pytest
from msgspec.structs import replace

from p2p_sequence.crypto.group import G, times
from p2p_sequence.table.causes import BadLog
from p2p_sequence.table.log.audit import audit
from p2p_sequence.table.log.author import Author
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.deck import Unplayable, card_number, strike
from p2p_sequence.wire.record import Step, write_record
from tests.table.tables import Table, entry_at, signed

A, B, C = map(times, (2, 3, 4))


def test_held_cards_are_struck_out_and_the_rest_keep_their_order():
    assert strike("abc", [A, B, C], [B]) == ["a", "c"]


@pytest.mark.parametrize(("tags", "held"), [([A, A], [A]), ([A, B], [A, A]), ([A, B], [C])])
def test_tags_must_be_distinct_and_must_match(tags, held):
    with pytest.raises(Unplayable):
        strike("ab", tags, held)


def test_a_point_that_is_no_card():
    with pytest.raises(Unplayable):
        card_number(G)


class Accomplice(Author):
    def key(self, keyed_at):
        return (7, -7)[self.writer], bytes(32)


def test_key_shares_that_cancel_out():
    chain = Chain(Table(2).charter)

    def step():
        state = chain.state
        return Step(
            tuple(signed(entry_at(state, n, Accomplice(b"", n).write(state))) for n in (0, 1))
        )

    chain.load(step())
    chain.load(step())
    with pytest.raises(BadLog, match="unplayable"):
        audit(write_record(replace(chain.record(), steps=[*chain.steps, step()])))
