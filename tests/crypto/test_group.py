from collections import Counter

from btclib_secp256k1 import keys
from hypothesis import given
from hypothesis import strategies as st

from p2p_sequence.crypto.group import (
    IDENTITY,
    ORDER,
    G,
    combine,
    decode_points,
    encode_points,
    minus,
    times,
    total,
)
from p2p_sequence.crypto.hashing import Stream

scalars = st.sampled_from([0, 1, -1, 2, ORDER, ORDER - 2]) | st.integers(0, ORDER)


@given(scalars, scalars, scalars, scalars)
def test_the_operations_are_total_and_agree(a, b, x, y):
    left, right = times(x), times(y)
    assert combine((a, b), (left, right)) == times(a * x + b * y)
    assert combine((a, x, b), (G, right, G)) == times(a + x * y + b)
    assert total((times(a, left), times(b, right))) == times(a * x + b * y)
    assert minus(left, right) == times(x - y)


def test_a_sum_that_cancels_is_the_identity():
    assert minus(G, G) == total([]) == combine((5, -5), (times(7), times(7))) == IDENTITY


@given(st.integers(1, ORDER - 1))
def test_a_point_survives_its_encoding(scalar):
    assert decode_points(encode_points([times(scalar)]), 1) == [times(scalar)]


def test_the_stream_shuffles_evenly():
    stream = Stream(b"seed")
    orders = Counter(tuple(stream.shuffled("abc")) for _ in range(6000))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


def test_a_sum_with_a_multiple_of_the_generator_is_the_same_by_every_route():
    """Among these are sums that cancel, and a point whose x is too large to be a scalar."""
    stream = Stream(b"sums")
    encodings = (b"\x02" + x.to_bytes(32) for x in range(ORDER, ORDER + 50))
    large = [decode_points(each, 1)[0] for each in encodings if keys.pubkey_verify(each)][:2]
    assert len(large) == 2
    for point in (*large, times(3), times(-3), *(times(stream.below(ORDER)) for _ in range(20))):
        for a, b in ((1, -3), (1, 3), (-1, 1), (stream.below(ORDER), stream.below(ORDER))):
            assert combine((a, b), (point, G)) == total((times(a, point), times(b)))
