import re

import pytest

from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.text import (
    NAME_LENGTH,
    BadText,
    check_name,
    check_text,
    name_key,
    numbered,
    sendable,
)
from p2p_sequence.wire.txt import TXT_SIZE, Place, read_txt, write_txt


@pytest.mark.parametrize("name", ["ada", "Jr.", "../x", "'; DROP TABLE x", "山田 太郎", "👩‍👩‍👧"])
def test_odd_names_are_still_names(name):
    assert check_name(name) == name


@pytest.mark.parametrize(
    "name",
    ["", "  ", "a" * 21, "a\x1b[2J", "a\nb", "a\u202e", "\x9b", "\ud800", "\u0301", "\u3000"],
)
def test_other_text_is_refused_without_being_echoed(name):
    with pytest.raises(BadText) as refusal:
        check_name(name)
    assert re.fullmatch(r"A name [a-z0-9 ]+\.", str(explain(refusal.value)))


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("go \U0001f3f4\U000e0067\U000e0062\U000e0073\U000e007f!", "go \U0001f3f4!"),
        ("🇧🇷 👩‍👩‍👧", "🇧🇷 👩‍👩‍👧"),
        ("\u200fשלום\u200f", "שלום"),
        ("สวัสดี\u200bครับ", "สวัสดีครับ"),
        ("one\ntwo\t\x1b[2J", "one two [2J"),
    ],
)
def test_what_cannot_be_sent_is_dropped_and_the_rest_is_sent(typed, sent):
    assert check_text(sendable(typed), "message", 200) == sent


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
