import pytest

from p2p_sequence.crypto import shuffle
from p2p_sequence.crypto.elgamal import Ciphertext, reencrypt
from p2p_sequence.crypto.group import G, minus, times, total
from p2p_sequence.crypto.hashing import Stream
from p2p_sequence.table.log.deck import card_number, face_up, unmask

SECRET = 12345
KEY = times(SECRET)


def proved(before, after, witness):
    statement = shuffle.Statement(KEY, before, after)
    return shuffle.verify(statement, shuffle.prove(statement, witness, b"c", Stream(b"p")), b"c")


@pytest.mark.parametrize("size", [1, 2, 104])
def test_a_shuffle_keeps_the_cards_hides_them_and_proves_it(size):
    before, witness = face_up(range(size), KEY), shuffle.Witness.choose(size, Stream(b"w"))
    after = shuffle.shuffle(KEY, before, witness)
    opened = [card_number(unmask(card, [times(SECRET, card.a)])) for card in after]
    assert opened == witness.order
    assert sorted(opened) == list(range(size))
    assert len({card.a for card in (*after, before[0])}) == size + 1
    assert proved(before, after, witness)


def test_an_honest_shuffle_of_a_hostile_deck_still_proves():
    """Otherwise the seat before could frame the shuffler."""
    hostile = [Ciphertext(G, KEY), Ciphertext(times(-1), times(-1, KEY)), Ciphertext(G, KEY)]
    witness = shuffle.Witness.choose(3, Stream(b"w"))
    assert proved(hostile, shuffle.shuffle(KEY, hostile, witness), witness)


def test_changes_that_cancel_in_the_sum_are_caught():
    before, witness = face_up(range(3), KEY), shuffle.Witness([0, 1, 2], [5, 6, 7])
    first, second, third = shuffle.shuffle(KEY, before, witness)
    after = first._replace(b=total((first.b, G))), second._replace(b=minus(second.b, G)), third
    assert not proved(before, after, witness)


def test_a_commitment_to_something_other_than_a_permutation_is_caught():
    before = face_up(range(3), KEY)

    class Twice(list):
        """Looks like a permutation when the commitments are made, and repeats a card after."""

        def __iter__(self):
            self.reads = getattr(self, "reads", 0) + 1
            return iter([0, 1, 2] if self.reads == 1 else [0, 0, 2])

    after = [reencrypt(before[source], KEY, 5) for source in (0, 0, 2)]
    assert not proved(before, after, shuffle.Witness(Twice(), [5, 5, 5]))
