import tracemalloc

import pytest

from p2p_sequence.wire.codec import Malformed, decode, encode
from p2p_sequence.wire.fields import FRAME_SIZE
from p2p_sequence.wire.link import Offer, Ping, Whereabouts
from p2p_sequence.wire.lobby import Leave
from p2p_sequence.wire.record import RECORD_SIZE, STEP_SIZE, read_record
from p2p_sequence.wire.signed import Terms

TERMS = Terms(2, 2, "house", 1)


def test_a_small_frame_cannot_become_a_large_object():
    nested = (b"\xdc\x7f\xff" * 1000).ljust(FRAME_SIZE, b"\x00")
    tracemalloc.start()
    try:
        with pytest.raises(Malformed):
            decode(nested, Ping)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "message",
    [
        Offer("ada", TERMS, 1, 1),
        Offer("ada", Ping(), 1, True),
        Offer(b"ada", TERMS, 1, True),
        Whereabouts(0, ("::1",) * 9, 1),
        Whereabouts(0, "::1", 1),
        Ping(),
    ],
)
def test_a_field_or_message_of_the_wrong_kind_is_refused(message):
    with pytest.raises(Malformed):
        decode(encode(message), Offer, Whereabouts)


def test_an_oversized_record_is_refused_before_it_is_read():
    with pytest.raises(Malformed, match="too large"):
        read_record(b"p2p-sequence record 1\n".ljust(RECORD_SIZE + 1))


@pytest.mark.parametrize("data", [b"\x05", b"\xc3", b"\x90", b"\xa4ping"])
def test_only_an_array_with_a_tag_is_a_message(data):
    with pytest.raises(Malformed, match=r"it is not a message$"):
        decode(data, Ping)


@pytest.mark.parametrize(
    ("size", "present", "problem"),
    [(STEP_SIZE + 1, STEP_SIZE + 1, "frame too large"), (100, 99, "cut short")],
)
def test_a_frame_of_a_record_is_measured_before_it_is_decoded(size, present, problem):
    with pytest.raises(Malformed, match=problem):
        read_record(b"p2p-sequence record 1\n" + size.to_bytes(4) + bytes(present))


def test_a_message_is_a_value():
    assert Ping() != Leave()
    assert Offer("ada", TERMS, taken=1, locked=True) == Offer("ada", TERMS, 1, True)
    with pytest.raises(AttributeError):
        TERMS.players = 3
    with pytest.raises(TypeError):
        Terms(2, 2, "house")
    with pytest.raises(TypeError):
        Terms(2, 2, "house", 1, colour=0)
