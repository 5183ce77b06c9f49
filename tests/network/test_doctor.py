import errno
import inspect
import socket
from ipaddress import IPv4Interface, IPv6Interface
from itertools import product
from typing import get_args

import pytest
from msgspec.structs import fields

from p2p_sequence.errors import Failure
from p2p_sequence.network import findings
from p2p_sequence.network.adapters import Adapter, Reach
from p2p_sequence.network.addresses import NotAnAddress
from p2p_sequence.network.doctor import examine, judge_adapters, judge_silence
from p2p_sequence.presenter.wording.doctor import describe

LOOPBACK = Adapter("lo", IPv4Interface("127.0.0.1/8"), Reach.LOOPBACK)
WIFI = Adapter("wlan0", IPv4Interface("192.168.1.5/24"), Reach.LAN)
DOCKER = Adapter("docker0", IPv4Interface("172.17.0.1/16"), Reach.INSIDE)
VPN = Adapter("utun3", IPv4Interface("10.8.0.2/32"), Reach.TUNNEL)
UNPLUGGED = Adapter("eth0", IPv4Interface("10.0.0.5/24"), Reach.DOWN)
HOTSPOT = Adapter("wlan0", IPv4Interface("10.42.0.1/24"), Reach.INSIDE)


@pytest.mark.parametrize(
    ("host", "error", "adapters", "cause"),
    [
        ("192.168.1.9", ConnectionRefusedError(), [WIFI], "no table on port 47474"),
        ("192.168.1.9", TimeoutError(), [WIFI], "its firewall"),
        ("192.168.1.9", OSError(errno.EHOSTUNREACH, ""), [WIFI], "guest Wi-Fi"),
        ("192.168.7.9", TimeoutError(), [WIFI], "another network"),
        ("192.168.7.9", TimeoutError(), [WIFI, VPN], "VPN"),
        ("172.17.0.2", TimeoutError(), [WIFI, DOCKER], "virtual network"),
        ("2001:db8::1", TimeoutError(), [WIFI], "another network"),
        ("10.0.0.9", TimeoutError(), [WIFI, UNPLUGGED], "another network"),
        ("10.42.0.9", TimeoutError(), [HOTSPOT, DOCKER], "its firewall"),
    ],
)
def test_a_failed_connection_gets_its_likely_cause(host, error, adapters, cause):
    finding = judge_silence(host, 47474, error, adapters, "linux")
    assert finding.level == "problem"
    assert cause in describe(finding).cause
    assert describe(finding).advice


def test_on_macos_an_unreachable_neighbour_points_first_to_the_privacy_setting():
    finding = judge_silence("192.168.1.9", 47474, OSError(errno.EHOSTUNREACH, ""), [WIFI], "darwin")
    assert "macOS" in describe(finding).cause and "Local Network" in describe(finding).advice


def test_a_hotspot_with_only_ipv6_is_not_called_fine():
    six = Adapter("en0", IPv6Interface("2001:db8::5/64"), Reach.IPV6)
    stand_in = Adapter("en0", IPv4Interface("192.0.0.2/32"), Reach.TRANSLATED)
    assert [finding.level for finding in judge_adapters([six, stand_in], None)] == ["note"] * 2
    assert judge_adapters([stand_in], None)[-1] == findings.NoNetwork()


def test_adapters_are_told_apart():
    wifi, docker, vpn = judge_adapters([LOOPBACK, WIFI, DOCKER, VPN], None)
    assert (wifi.level, docker.level, vpn.level) == ("fine", "note", "note")
    assert "container" in describe(docker).cause
    assert "VPN" in describe(vpn).cause


def test_loopback_alone_is_a_problem_unless_it_was_asked_for():
    assert [finding.level for finding in judge_adapters([LOOPBACK], None)] == ["problem"]
    assert [finding.level for finding in judge_adapters([LOOPBACK], "127.0.0.1")] == ["note"]


async def examined(where, web_port=0):
    settings = {"bind": "127.0.0.1", "port": 0, "discovery": False, "remembered": ()}
    return [finding async for finding in examine(**settings, where=where, web_port=web_port)]


async def test_a_port_with_nobody_listening_is_reported():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        found = await examined(f"127.0.0.1:{port}")
    assert [describe(finding).cause for finding in found if finding.level == "problem"] == [
        f"127.0.0.1 is there, but has no table on port {port}."
    ]


async def test_a_phone_that_cannot_connect_is_told_what_to_try():
    with socket.create_server(("127.0.0.1", 0)) as pages:
        port = pages.getsockname()[1]
        assert (served := findings.PagesServed("127.0.0.1", port)) in await examined("/", port)
    assert f"firewall allows TCP port {port}" in describe(served).advice
    assert findings.PagesNotServed(port) in await examined("/", port)


def test_every_finding_has_words():
    samples = {str: ["{x}"], int: [9], bool: [False, True], Failure: [NotAnAddress()]}
    samples[tuple[str, ...]] = [("ada", "bob")]
    kinds = [kind for _, kind in inspect.getmembers(findings, inspect.isclass)]
    kinds = [kind for kind in kinds if hasattr(kind, "level") and not kind.__subclasses__()]
    assert findings.Unanswered in kinds
    for kind in kinds:
        types = [field.type for field in fields(kind)]
        for values in product(*(samples.get(each) or get_args(each) for each in types)):
            text, advice = describe(kind(*values))
            assert text.endswith(".")
            assert advice or kind.level != "problem"
