"""Which address is offered, on computers whose adapters a real kernel describes."""

import os
import re
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import pytest

from tests.e2e.namespaces import Lan, adapter, lone_computer
from tests.e2e.people import start_phone
from tests.e2e.players import LIMIT, ROOT

pytestmark = pytest.mark.slow

WIFI = "192.168.1.20"
ROUTER = "ip route add default via 192.168.1.254\n"
BRIDGES = adapter("lxdbr0", "10.44.7.1/24") + adapter("podman0", "10.88.0.1/16")
ADDRESS = re.compile(r"\d+\.\d+\.\d+\.\d+")


def start(evening, computer, *arguments):
    command = [*computer.enter, sys.executable, "-m", "p2p_sequence", *arguments]
    process = subprocess.Popen(
        [*command, "--data-dir", str(evening.folder / "data")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        text=True,
    )
    evening.resources.enter_context(process)
    evening.resources.callback(process.kill)
    # Whoever waits for a line that never comes then meets the end of the output.
    watchdog = threading.Timer(LIMIT, process.kill)
    watchdog.start()
    evening.resources.callback(watchdog.cancel)
    return process


def open_lobby(evening, computer):
    return start(evening, computer, "host", "--plain", "--name", "ada")


def next_said(process, pattern):
    lines = []
    for line in process.stdout:
        if found := re.search(pattern, line):
            return found[0]
        lines.append(line)
    pytest.fail(f"Nothing matched {pattern} in: {''.join(lines)}")


def doctor(evening, computer):
    """What it said, on one line. An address spares it the search."""
    process = start(evening, computer, "doctor", "127.0.0.1")
    return " ".join(process.stdout.read().split())


@pytest.mark.parametrize("route", [ROUTER, ""], ids=["with a router", "with none"])
def test_wifi_is_offered_before_bridges(evening, route):
    laptop = lone_computer(evening)
    laptop.set_up(BRIDGES + adapter("wlan0", f"{WIFI}/24") + route)
    assert next_said(open_lobby(evening, laptop), ADDRESS) == WIFI
    assert re.findall(r"Connected through (\w+)", doctor(evening, laptop)) == ["wlan0"]


def test_the_qr_code_has_the_address_that_the_lobby_puts_first_and_the_doctor_knows_it(evening):
    laptop = lone_computer(evening)
    laptop.set_up(BRIDGES + adapter("wlan0", f"{WIFI}/24"))
    link = evening.start("ada", "host", "--web", on=laptop.enter).expect("web")["join"]
    assert link.startswith(f"http://{WIFI}:")
    assert f"the pages for phones, at {urlsplit(link).netloc}." in doctor(evening, laptop)


def test_a_table_is_found_among_more_adapters_than_can_be_announced(evening):
    lan = Lan(evening)
    computers = [lan.computer(number, "192.168.1") for number in (20, 21)]
    for number, computer in enumerate(computers):
        # These do not look like a router's addresses, so only the route tells them from Wi-Fi.
        extra = (adapter(f"extra{n}", f"10.{number}.{n}.5/24") for n in range(8))
        computer.set_up("".join(extra) + ROUTER)
    evening.start("ada", "host", "--players", 3, on=computers[0].enter)
    assert evening.start("bob", "join", on=computers[1].enter).expect("seated")["seat"] == 1


@pytest.mark.parametrize("end", ["eth0", "eth0-end"], ids=["switched off", "unplugged"])
def test_an_adapter_that_is_down_is_neither_offered_nor_blamed_on_a_firewall(evening, end):
    laptop = lone_computer(evening)
    laptop.set_up(
        adapter("eth0", "10.0.0.5/24")
        + adapter("wlan0", f"{WIFI}/24")
        + f"ip route add default via 10.0.0.1; ip link set dev {end} down\n"
        + "while ip link show dev eth0 | grep -q 'state UP'; do sleep 0.05; done"
    )
    assert next_said(open_lobby(evening, laptop), ADDRESS) == WIFI
    said = doctor(evening, laptop)
    assert "eth0 (10.0.0.5/24) is switched off or unplugged" in said
    assert said.count("eth0") == 1


def test_wifi_is_offered_before_a_vpn_that_has_the_default_route(evening):
    laptop = lone_computer(evening)
    laptop.require("ip tuntap add name corp mode tun")
    # A tunnel runs only while a program holds it: the request is TUNSETIFF, for a TUN device.
    laptop.keep_running(
        "import fcntl, struct; tun = open('/dev/net/tun', 'r+b', 0)\n"
        "fcntl.ioctl(tun, 0x400454CA, struct.pack('16sH22x', b'corp', 0x1001))"
    )
    laptop.set_up(
        "ip address add 10.8.0.6/24 dev corp; ip link set dev corp up\n"
        "ip route add default dev corp\n" + adapter("wlan0", f"{WIFI}/24")
    )
    assert next_said(open_lobby(evening, laptop), ADDRESS) == WIFI
    assert "corp (10.8.0.6/24) is a VPN" in doctor(evening, laptop)


def test_a_table_is_announced_once_the_mdns_port_comes_free(evening):
    lan = Lan(evening)
    there, here = lan.computer(2), lan.computer(3)
    holder = there.hold_mdns_port()
    evening.start("ada", "host", "--players", 3, on=there.enter).expect("seated")
    assert "No open" in evening.start("cy", "join", "--wait", 1, on=here.enter, fails=True).error()
    holder.stdin.close()
    assert evening.start("bob", "join", on=here.enter).expect("seated")["seat"] == 1


def test_the_lobby_follows_the_computer_from_no_network_to_one_and_to_another(evening):
    laptop = lone_computer(evening)
    lobby = open_lobby(evening, laptop)
    assert next_said(lobby, ADDRESS) == "127.0.0.1"
    laptop.set_up(adapter("wlan0", f"{WIFI}/24"))
    next_said(lobby, re.escape(WIFI))
    laptop.set_up("ip address flush dev wlan0; ip address add 172.20.10.3/28 dev wlan0")
    next_said(lobby, r"172\.20\.10\.3")


def test_the_lobby_a_guest_and_the_doctor_say_when_tables_cannot_be_discovered(evening):
    laptop = lone_computer(evening)
    laptop.hold_mdns_port()
    guest = evening.start("bob", "join", "--wait", 1, on=laptop.enter, fails=True)
    assert guest.error().startswith("Tables cannot be discovered")
    next_said(open_lobby(evening, laptop), "cannot be discovered")
    assert "another program holds UDP port 5353" in doctor(evening, laptop)


def test_on_a_hotspot_with_only_ipv6_a_phone_and_a_guest_get_in_by_it(evening):
    lan = Lan(evening)
    laptop, other = lan.computer(1), lan.computer(2)
    for number, computer in enumerate((laptop, other), 1):
        computer.require(f"ip address add fd00:7::{number}/64 dev eth0 nodad")
        computer.set_up(f"ip address del 10.7.0.{number}/24 dev eth0")
    laptop.set_up("ip address add 192.0.0.2/29 dev eth0\nip route add default via 192.0.0.1")
    assert next_said(start(evening, laptop, "doctor"), "Note: .* only IPv6")
    ada = evening.start("ada", "host", "--players", 3, "--web", on=laptop.enter)
    link = ada.expect("web")["join"]
    assert urlsplit(link).hostname == "fd00:7::1"
    start_phone(evening, link, "Pia", other.enter)
    far = lan.computer(3)
    far.set_up("ip address add fd00:8::3/64 dev eth0 nodad\nip route add fd00:7::/64 dev eth0")
    laptop.set_up("ip route add fd00:8::/64 dev eth0")
    call = f"__import__('http.client').client.HTTPConnection('{urlsplit(link).netloc}')"
    fetch = f"call = {call}; call.request('GET', '/'); call.getresponse()"
    tried = [each.run(f'{sys.executable} -c "{fetch}"') for each in (other, far)]
    assert tried[0].returncode == 0 and re.search(b"Disconnected|Reset", tried[1].stderr)
    evening.start("bob", "join", urlsplit(link).netloc, on=other.enter)
    assert sorted(ada.expect("start")["names"]) == ["Pia", "ada", "bob"]
