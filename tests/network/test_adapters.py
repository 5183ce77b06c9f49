"""The ranking, on made-up adapters. tests/e2e/test_addresses.py asks a real kernel."""

import ifaddr
import pytest

from p2p_sequence.network import adapters
from p2p_sequence.network.adapters import Reach, own_addresses, without_mine
from tests.network.adapters import pretend

LAPTOP = {"docker0": "172.17.0.1/16", "eth0": "169.254.3.3/16", "wlan0": "192.0.2.5/24"}
WINDOWS = {
    "Hyper-V Virtual Ethernet Adapter": "172.20.48.1/20",
    "Hyper-V Virtual Ethernet Adapter #2": "172.29.112.1/20",
    "WireGuard Tunnel": "10.13.13.2/24",
    "Intel(R) Wi-Fi 6 AX201 160MHz": "192.168.1.20/24",
}


def test_the_likeliest_of_my_addresses_comes_first(monkeypatch):
    pretend(monkeypatch, LAPTOP)
    assert own_addresses(None) == ["192.0.2.5", "169.254.3.3", "172.17.0.1"]
    assert own_addresses("172.17.0.1") == ["172.17.0.1"]


@pytest.mark.parametrize("routed", [None, "WireGuard Tunnel", "Intel(R) Wi-Fi 6 AX201 160MHz"])
def test_on_windows_wifi_comes_before_hyper_v_and_wireguard(monkeypatch, routed):
    pretend(monkeypatch, WINDOWS, routed=routed, tunnels=["WireGuard Tunnel"])
    assert own_addresses(None)[0] == "192.168.1.20"


@pytest.mark.parametrize(("name", "address"), [("docker0", "10.0.0.7"), ("tun0", "192.168.1.1")])
def test_the_adapter_with_the_route_comes_first_whatever_its_name(monkeypatch, name, address):
    pretend(monkeypatch, {"wlan0": "10.0.0.2/28", name: f"{address}/24"}, routed=name)
    assert own_addresses(None) == [address, "10.0.0.2"]


def test_on_a_hotspot_with_only_ipv6_that_is_offered_and_its_stand_in_for_ipv4_is_not(monkeypatch):
    hotspot = {"clat": "192.0.0.2/32", "en0": "2001:db8::5/64", "docker0": "172.17.0.1/16"}
    pretend(monkeypatch, hotspot, routed="clat")
    assert own_addresses(None) == ["2001:db8::5", "172.17.0.1"]
    assert adapters.ranked_adapters()[-1].host == "192.0.0.2"


def test_no_ipv6_address_is_offered_beside_a_good_ipv4_one(monkeypatch):
    pretend(monkeypatch, {"en0": "2001:db8::5/64", "wlan0": "192.0.2.5/24"})
    assert own_addresses(None) == ["192.0.2.5"]


def test_an_unknown_prefix_length_on_windows_hides_no_address(monkeypatch):
    for ip in pretend(monkeypatch, {"Wi-Fi": "192.168.1.20/24"})[1].ips:
        ip.network_prefix = 255
    assert own_addresses(None) == ["192.168.1.20"]


def test_an_adapter_that_is_down_is_never_offered(monkeypatch):
    pretend(monkeypatch, {"eth0": "10.0.0.5/24"}, routed="eth0", down=["eth0"])
    assert own_addresses(None) == ["127.0.0.1"]


def test_another_computers_docker_address_is_not_taken_for_mine(monkeypatch):
    pretend(monkeypatch, LAPTOP, down=["docker0"])
    assert without_mine(["192.0.2.6", "172.17.0.1"]) == ["192.0.2.6"]
    assert without_mine(["192.0.2.5", "172.17.0.1"]) == ["192.0.2.5", "172.17.0.1"]


def test_this_system_can_be_asked_about_an_adapter(monkeypatch):
    """With the opposite for defaults, so that a question that failed cannot pass."""
    monkeypatch.setattr(adapters._State.__new__, "__defaults__", (False, True))
    (loopback,) = (it for it in ifaddr.get_adapters() if "127.0.0.1" in (ip.ip for ip in it.ips))
    assert adapters._states_of([loopback]) == [(True, False)]
    assert Reach.LOOPBACK in {adapter.reach for adapter in adapters.ranked_adapters()}
