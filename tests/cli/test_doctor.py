import errno
import socket
from ipaddress import IPv4Interface

import pytest

from p2p_sequence.network.doctor import Interface, examine, judge_interfaces, judge_silence
from p2p_sequence.session.options import Options

LOOPBACK = Interface("lo", IPv4Interface("127.0.0.1/8"))
WIFI = Interface("wlan0", IPv4Interface("192.168.1.5/24"))
DOCKER = Interface("docker0", IPv4Interface("172.17.0.1/16"))
VPN = Interface("utun3", IPv4Interface("10.8.0.2/32"))


@pytest.mark.parametrize(
    ("host", "error", "interfaces", "cause"),
    [
        ("192.168.1.9", ConnectionRefusedError(), [WIFI], "no table on port 47474"),
        ("192.168.1.9", TimeoutError(), [WIFI], "its firewall"),
        ("192.168.1.9", OSError(errno.EHOSTUNREACH, ""), [WIFI], "guest Wi-Fi"),
        ("192.168.7.9", TimeoutError(), [WIFI], "another network"),
        ("192.168.7.9", TimeoutError(), [WIFI, VPN], "VPN"),
        ("172.17.0.2", TimeoutError(), [WIFI, DOCKER], "virtual network"),
        ("2001:db8::1", TimeoutError(), [WIFI], "another network"),
    ],
)
def test_a_failed_connection_gets_its_likely_cause(host, error, interfaces, cause):
    finding = judge_silence(host, 47474, error, interfaces)
    assert finding.level == "problem"
    assert cause in finding.text
    assert finding.advice


def test_interfaces_are_told_apart():
    wifi, docker, vpn = judge_interfaces([LOOPBACK, WIFI, DOCKER, VPN], None)
    assert (wifi.level, docker.level, vpn.level) == ("fine", "note", "note")
    assert "container" in docker.text
    assert "VPN" in vpn.text


def test_loopback_alone_is_a_problem_unless_it_was_asked_for():
    assert [finding.level for finding in judge_interfaces([LOOPBACK], None)] == ["problem"]
    assert [finding.level for finding in judge_interfaces([LOOPBACK], "127.0.0.1")] == ["note"]


async def test_a_port_with_nobody_listening_is_reported(tmp_path):
    options = Options(tmp_path, bind="127.0.0.1", port=0, discovery=False)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        findings = [finding async for finding in examine(options, f"127.0.0.1:{port}")]
    assert [finding.text for finding in findings if finding.level == "problem"] == [
        f"127.0.0.1 is there, but has no table on port {port}."
    ]
