from itertools import combinations

import pytest

from p2p_sequence.network.addresses import NotAnAddress
from p2p_sequence.network.invitation import (
    PUBLIC_RELAY,
    Invitation,
    Mistyped,
    NoSuchWord,
    WrongLength,
    read_invitation,
    read_relay,
)
from p2p_sequence.network.sealed import Berth
from p2p_sequence.table.log.words import WORDS

USUAL = Invitation.make(b"usual", PUBLIC_RELAY)
OWN = Invitation.make(b"own", ("my-relay.example", 4001))
BY_NUMBER = Invitation.make(b"by number", ("2001:db8::1", 80))
EACH = pytest.mark.parametrize("invitation", [USUAL, OWN, BY_NUMBER], ids=str)


@EACH
@pytest.mark.parametrize(
    "sent",
    [
        str,
        str.upper,
        str.title,
        '"{}"'.format,
        "“{}”.".format,
        "«{}»!".format,
        "`{}`\r\n".format,
        "\ufeff \u200e{}\u200b ".format,
        "@bob run p2p-sequence join {} tonight, and bring an apple".format,
        lambda text: text.replace("-", " ", 7),
        lambda text: text.replace("-", ", ", 7),
        lambda text: text.replace("-", "–"),
        lambda text: "".join(chr(ord(each) + 0xFEE0) for each in text),
    ],
)
def test_what_a_message_does_to_it_does_not_matter(invitation, sent):
    assert read_invitation(sent(str(invitation))) == invitation


@EACH
def test_the_line_may_be_broken_anywhere(invitation):
    text = str(invitation)
    assert " " not in text
    assert {read_invitation(f"{text[:n]}\n{text[n:]}") for n in range(len(text))} == {invitation}


def test_every_wrong_word_and_every_swap_is_caught():
    words = str(USUAL).split("-")
    slips = [[*words[:n], other, *words[n + 1 :]] for n in range(8) for other in WORDS]
    for one, other in combinations(range(8), 2):
        slips.append(swapped := list(words))
        swapped[one], swapped[other] = words[other], words[one]
    for slip in (each for each in slips if each != words):
        with pytest.raises(Mistyped):
            read_invitation("-".join(slip))


@pytest.mark.parametrize("cut", ["@my-relay.example:4001", ":4001", "1"])
def test_a_lost_or_changed_relay_is_a_slip_and_leads_to_no_other(cut):
    with pytest.raises(Mistyped):
        read_invitation(str(OWN).removesuffix(cut))


@pytest.mark.parametrize("place", [0, 3, 7])
def test_a_misspelt_word_is_named_with_its_likeliest_spelling(place):
    words = str(USUAL).split("-")
    words[place] = "harbor"
    with pytest.raises(NoSuchWord) as caught:
        read_invitation("join " + "-".join(words))
    assert (caught.value.word, caught.value.like) == ("harbor", "harbour")


def test_a_missing_word_is_counted():
    with pytest.raises(WrongLength) as caught:
        read_invitation(str(USUAL).partition("-")[2])
    assert caught.value.words == 7


@pytest.mark.parametrize(
    "text",
    [
        "",
        "fox owl drum lily",
        "elephant-hedgehog-umbrella",
        "http://192.168.1.20:8052/#abcdefghijklmnop",
        "the-kitchen-laptop.local:47474",
        pytest.param("a" * 1_000_000, id="a flood"),
    ],
)
def test_a_name_a_code_or_an_address_is_none(text):
    assert read_invitation(text) is None


def test_no_word_lies_within_another_so_hyphens_can_be_lost():
    assert [(one, other) for one in WORDS for other in WORDS if one in other != one] == []


def test_every_invitation_that_is_made_can_be_read():
    made = [Invitation.make(n.to_bytes(2), PUBLIC_RELAY) for n in range(800)]
    assert [read_invitation(str(each)) for each in made] == made
    assert len(set(made)) == len(made)


@pytest.mark.parametrize("text", ["Relay.Example", "relay.example:4001", " tcp:relay.example:4001"])
def test_a_relay_has_one_spelling(text):
    assert read_relay(text) == ("relay.example", 4001)


@pytest.mark.parametrize("text", ["", "relay:0", "a b", "rélay", "a@b:1", "x" * 101])
def test_a_relay_that_no_invitation_could_carry_is_refused(text):
    with pytest.raises(NotAnAddress):
        read_relay(text)


def test_an_invitation_and_its_token_never_change():
    invitation = read_invitation("acorn-anchor-apple-apron-arrow-attic-badger-scarf")
    assert invitation == Invitation(bytes(range(7)), PUBLIC_RELAY)
    assert Berth(invitation, None).token.hex()[:32] == "4bd0283b71a0430cd1612e02049ad8b5"
