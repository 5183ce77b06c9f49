import re

import pytest

from p2p_sequence.network.addresses import (
    DEFAULT_PORT,
    NotAnAddress,
    is_dialable,
    join_address,
    split_address,
)
from p2p_sequence.presenter.wording.explain import explain


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("192.0.2.20", ("192.0.2.20", DEFAULT_PORT)),
        (" 192.0.2.20:9\r\n", ("192.0.2.20", 9)),
        ("\ufeff192.0.2.20：９\u200b", ("192.0.2.20", 9)),
        ("192.000.002.020", ("192.0.2.20", DEFAULT_PORT)),
        ("laptop.local:65535", ("laptop.local", 65535)),
        ("HTTP://192.0.2.20:8052/#token", ("192.0.2.20", 8052)),
        ("https://[fd00::2]:8052/board", ("fd00::2", 8052)),
        ("[::1]:9", ("::1", 9)),
        ("[fe80::1%eth0]", ("fe80::1%eth0", DEFAULT_PORT)),
        ("fd00::2", ("fd00::2", DEFAULT_PORT)),
    ],
)
def test_an_address_is_read_as_it_was_meant(typed, address):
    assert split_address(typed) == address == split_address(join_address(*address))


@pytest.mark.parametrize(
    "typed", ["", ":9", "a:", "a:0", "a:65536", "a:-1", "a:٣", "[::1", "ftp://a:9", "a\x1b:9"]
)
def test_what_is_no_address_is_refused_without_being_echoed(typed):
    with pytest.raises(NotAnAddress) as caught:
        split_address(typed)
    assert re.match("That is not an address|The port in that address", explain(caught.value).cause)


@pytest.mark.parametrize(
    "host", ["example.com", "0.0.0.0", "::", "224.0.0.251", "::1%..", "::1%é", "::1%" + "a" * 40]
)
def test_a_peer_cannot_make_me_look_up_a_name_or_call_everyone(host):
    assert not is_dialable(host, 9, None)


def test_a_peer_bound_to_loopback_calls_nothing_else():
    assert is_dialable("192.0.2.1", 9, None)
    assert is_dialable("fe80::1%eth0.2", 9, "192.0.2.5")
    assert is_dialable("::1", 9, "127.0.0.1")
    assert not is_dialable("192.0.2.1", 9, "127.0.0.1")
    assert not is_dialable("127.0.0.1", 0, None)
