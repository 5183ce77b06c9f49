"""Why tables cannot be found or reached from this computer, and what to do about it."""

import asyncio
import errno
import ipaddress
import os
import re
import socket
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import ifaddr

from p2p_sequence.errors import Failure
from p2p_sequence.network.finder import Finder, knock, split_address
from p2p_sequence.session.options import DEFAULT_PORT, Options

SEARCH_SECONDS = 2.5
CONNECT_SECONDS = 4.0

_MDNS_GROUP, _MDNS_PORT = "224.0.0.251", 5353
_VPN = re.compile(r"^(u?tun|tap|wg|ppp|zt|ipsec)|vpn|tailscale|wireguard|zerotier|nordlynx", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|virbr|vmnet|vbox|lx[cd]br|podman|cni)|virtual|vmware", re.I)
_UFW = Path("/etc/ufw/ufw.conf")
_FIREWALLD = Path("/run/firewalld")
_VPN_ADVICE = "Turn the VPN off, or turn on its setting that allows the local network."


@dataclass(frozen=True, slots=True)
class Finding:
    level: Literal["fine", "note", "problem"]
    text: str
    advice: str = ""


@dataclass(frozen=True, slots=True)
class Interface:
    name: str
    address: ipaddress.IPv4Interface

    @property
    def kind(self) -> Literal["loopback", "vpn", "virtual", "unconfigured", "lan"]:
        if self.address.is_loopback:
            return "loopback"
        if _VPN.search(self.name):
            return "vpn"
        if _VIRTUAL.search(self.name):
            return "virtual"
        return "unconfigured" if self.address.is_link_local else "lan"

    def __str__(self) -> str:
        return f"{self.name} ({self.address})"


async def examine(options: Options, where: str | None) -> AsyncIterator[Finding]:
    """Each finding as soon as it is known. With `options.bind`, only that interface is used."""
    interfaces = [i for i in _interfaces() if options.bind in (None, str(i.address.ip))]
    for finding in judge_interfaces(interfaces, options.bind):
        yield finding
    yield await _check_port(options.bind, DEFAULT_PORT if options.port is None else options.port)
    if firewall := _firewall():
        yield firewall
    if options.discovery and interfaces:
        yield _check_mdns_port(options.bind)
        for interface in [i for i in interfaces if options.bind or i.kind == "lan"]:
            yield await asyncio.to_thread(_check_multicast, interface)
    if where:
        yield await _check_address(where, _interfaces())
    elif interfaces:
        yield await _search(options, interfaces)


def _interfaces() -> list[Interface]:
    return [
        Interface(adapter.nice_name, ipaddress.IPv4Interface((ip.ip, ip.network_prefix)))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]


def judge_interfaces(interfaces: Sequence[Interface], bind: str | None) -> list[Finding]:
    if bind and not interfaces:
        advice = "Discovery needs one: run `p2p-sequence doctor` without --bind to list them."
        return [Finding("note", f"{bind} is not one of this computer's IPv4 addresses.", advice)]
    findings = []
    for interface in interfaces:
        match interface.kind:
            case "lan":
                findings.append(Finding("fine", f"Connected through {interface}."))
            case "vpn":
                text = f"{interface} looks like a VPN, which can hide the local network."
                findings.append(Finding("note", text, _VPN_ADVICE))
            case "virtual":
                text = f"{interface} looks like a container or virtual machine network."
                findings.append(Finding("note", text, "Do not give this address to other players."))
            case "unconfigured":
                text = f"{interface} got no address from a router."
                findings.append(Finding("note", text, "Unless it is a direct cable, reconnect it."))
    if all(interface.kind == "loopback" for interface in interfaces):
        text = "Only players on this computer can share a table."
        if bind:
            findings.append(Finding("note", text, "Leave out --bind to use the network."))
        else:
            advice = "To play with other computers, join their network."
            findings.append(Finding("problem", f"There is no network. {text}", advice))
    return findings


async def _check_port(bind: str | None, port: int) -> Finding:
    family = socket.AF_INET6 if bind and ":" in bind else socket.AF_INET
    try:
        with socket.socket(family) as listener:
            if os.name == "posix":  # On Windows this flag would let the check steal a busy port.
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind((bind or "", port))
            return Finding("fine", f"TCP port {listener.getsockname()[1]} is free for a table.")
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            text = f"TCP port {port} cannot be opened: {error.strerror}."
            return Finding("problem", text, "Choose another --port or --bind.")
    with suppress(Failure):
        table = await knock(bind or "127.0.0.1", port)
        return Finding("fine", f"{table.name}'s table is open on this computer, on port {port}.")
    return Finding(
        "note",
        f"TCP port {port} is in use, by a game in progress or another program.",
        "A new table needs another port, which guests who type its address must include.",
    )


def _firewall() -> Finding | None:
    """A firewall cannot be tested from behind it, so this only knows where to look."""
    ports = f"TCP port {DEFAULT_PORT} and UDP port {_MDNS_PORT}"
    system: str = sys.platform
    if system == "win32":
        advice = "Mark this network Private in Settings, and allow Python through the firewall."
        return Finding("note", "Windows blocks guests on a network marked Public.", advice)
    if system == "darwin":
        advice = "In System Settings, allow your terminal under Local Network, and Python too."
        return Finding("note", "macOS privacy settings or its firewall can block guests.", advice)
    with suppress(OSError):
        if b"ENABLED=yes" in _UFW.read_bytes():
            advice = f"To host, run: sudo ufw allow {DEFAULT_PORT}/tcp"
            return Finding("note", "The ufw firewall is on.", advice)
    if os.path.exists(_FIREWALLD):
        return Finding("note", "The firewalld firewall seems to be on.", f"Allow {ports}.")
    return None


def _check_mdns_port(bind: str | None) -> Finding:
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as shared:
            shared.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if sys.platform != "win32":
                shared.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            shared.bind((bind or "", _MDNS_PORT))
    except OSError as error:
        return Finding(
            "problem",
            f"UDP port {_MDNS_PORT}, which discovery needs, cannot be shared: {error.strerror}.",
            "Close the program that holds it, or join by typing the host's address.",
        )
    return Finding("fine", f"UDP port {_MDNS_PORT} is available for discovery.")


def _check_multicast(interface: Interface) -> Finding:
    """Send to the mDNS group on a spare port, with no hops to spend, and expect it back."""
    here = interface.address.ip.packed
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.settimeout(1)
            probe.bind(("" if sys.platform == "win32" else _MDNS_GROUP, 0))
            membership = socket.inet_aton(_MDNS_GROUP) + here
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, here)
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 0)
            probe.sendto(b"p2p-sequence doctor", (_MDNS_GROUP, probe.getsockname()[1]))
            probe.recv(64)
    except TimeoutError:
        text = f"A multicast probe on {interface.name} was dropped, probably by a firewall."
        return Finding("note", text, f"Make sure that it allows UDP port {_MDNS_PORT}.")
    except OSError as error:
        return Finding(
            "problem",
            f"Multicast does not work on {interface.name}: {error.strerror}.",
            "Suspect a firewall or a VPN. Joining by the host's address needs no multicast.",
        )
    return Finding("fine", f"This computer can use multicast on {interface.name}.")


async def _search(options: Options, interfaces: Sequence[Interface]) -> Finding:
    async with Finder(options, lambda: None) as finder:
        await asyncio.sleep(SEARCH_SECONDS)
        names, trouble = [table.name for table in finder.tables], finder.trouble
    if trouble and options.discovery:
        return Finding("problem", trouble, "Join by typing the host's address.")
    if names:
        return Finding("fine", f"Open tables: {', '.join(names)}.")
    vpn = any(interface.kind == "vpn" for interface in interfaces)
    return Finding(
        "note",
        "No open table was found.",
        f"If one is open, suspect {'the VPN, ' * vpn}guest Wi-Fi or the host's firewall. To narrow "
        "it down, run `p2p-sequence doctor ADDRESS` with the address in the host's lobby.",
    )


async def _check_address(where: str, interfaces: Sequence[Interface]) -> Finding:
    try:
        host, port = split_address(where)
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except Failure as failure:
        return Finding("problem", failure.cause, failure.advice)
    except (OSError, ValueError):
        advice = "Type the numeric address that the host's lobby shows."
        return Finding("problem", f"No computer called {where} is known here.", advice)
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            _, writer = await asyncio.open_connection(host, port)
    except OSError as error:
        return judge_silence(str(found[0][4][0]), port, error, interfaces)
    writer.close()
    try:
        table = await knock(host, port)
    except Failure as failure:
        return Finding("problem", f"{failure.cause} The network itself is fine.", failure.advice)
    return Finding(
        "fine",
        f"{table.name}'s table answers at {where}.",
        f"If a bare `join` misses it, the network blocks multicast. Run: p2p-sequence join {where}",
    )


def judge_silence(host: str, port: int, error: OSError, interfaces: Sequence[Interface]) -> Finding:
    """The likely cause of a failed connection, from how it failed and where the address lies."""
    address = ipaddress.ip_address(host)
    if isinstance(error, ConnectionRefusedError) or address.is_loopback:
        return Finding(
            "problem",
            f"{host} is there, but has no table on port {port}.",
            "Check that `host` is running, and the port in its lobby; else suspect its firewall.",
        )
    beside = next((i for i in interfaces if address in i.address.network), None)
    if beside and beside.kind == "virtual":
        return Finding(
            "problem",
            f"{host} lies in {beside}, a virtual network inside this computer.",
            "Try another of the addresses in the host's lobby.",
        )
    if beside is None and any(interface.kind == "vpn" for interface in interfaces):
        text = f"{host} does not answer. The likely cause is this computer's VPN."
        return Finding("problem", text, _VPN_ADVICE)
    if beside is None:
        return Finding(
            "problem",
            f"{host} does not answer, and is on another network, such as guest Wi-Fi.",
            "Put both computers on one network; a phone's hotspot will do.",
        )
    if error.errno == errno.EHOSTUNREACH:
        return Finding(
            "problem",
            f"{host} is on this network, but cannot be seen. The likely cause is guest Wi-Fi.",
            "Check the address and the host's firewall, or try a phone's hotspot.",
        )
    return Finding(
        "problem",
        f"{host} is on this network, but silent. The likely cause is its firewall.",
        f"Allow TCP port {port} there. Guest Wi-Fi looks the same: try a phone's hotspot.",
    )
