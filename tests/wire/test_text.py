import pytest

from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.text import NAME_LENGTH, check_name, name_key, numbered
from p2p_sequence.wire.txt import TXT_SIZE, Place, read_txt, write_txt


@pytest.mark.parametrize("name", ["ada", "Jr.", "../x", "'; DROP TABLE x", "山田 太郎", "👩‍👩‍👧"])
def test_odd_names_are_still_names(name):
    assert check_name(name) == name


@pytest.mark.parametrize(
    "name",
    ["", "  ", "a" * 21, "a\x1b[2J", "a\nb", "a\u202e", "\x9b", "\ud800", "\u0301", "\u3000"],
)
def test_other_text_is_refused_without_being_echoed(name):
    with pytest.raises(ValueError, match=r"^a name [a-z0-9 ]+$"):
        check_name(name)


def test_one_name_has_one_spelling():
    assert check_name("  Zoe\u0308   B\r\n") == "Zoë B"
    assert name_key("ＡDA\u200d") == name_key("ada") != name_key("ada 2")


def test_a_numbered_name_still_fits():
    assert [numbered("ada", n) for n in (1, 2)] == ["ada", "ada 2"]
    assert numbered("x" * NAME_LENGTH, 12) == "x" * 17 + " 12"


@pytest.mark.parametrize("place", [None, Place(bytes(range(32)), 11)])
def test_txt_data_round_trips(place):
    assert read_txt(write_txt("🂡" * NAME_LENGTH, place)) == place


@pytest.mark.parametrize("data", [b"\x05v=1", b"\x06game=1", bytes(TXT_SIZE + 1)])
def test_bad_txt_data_is_refused(data):
    with pytest.raises(Malformed):
        read_txt(data)
