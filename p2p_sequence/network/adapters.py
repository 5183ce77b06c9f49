"""This computer's addresses, in the one order that the lobby, the QR code, mDNS and `doctor` use.

No list of names keeps up with virtual adapters, so names play no part. The system is asked three
things: whether an adapter is up, whether it is a tunnel, and which address it would route from.
"""

import socket
import sys
from enum import IntEnum, auto
from ipaddress import IPv4Interface, IPv4Network, IPv6Interface
from typing import NamedTuple

import ifaddr
from msgspec import Struct

from p2p_sequence.network.addresses import LOOPBACK
from p2p_sequence.sockets import is_everywhere
from p2p_sequence.wire.fields import MOST_ADDRESSES

_BEYOND_THE_ROUTER = ("203.0.113.1", 9)
"""An address set aside for documentation, so that only a default route leads to it."""
_TRANSLATED = IPv4Network("192.0.0.0/29")


class Reach(IntEnum):
    """Where an address leads, likeliest to reach someone in the room first."""

    LAN = auto()
    UNCONFIGURED = auto()
    """No router gave it an address, as on a direct cable, so it chose a link-local one."""
    IPV6 = auto()
    """An IPv6 address, which is offered only where no IPv4 one leads to the room."""
    INSIDE = auto()
    """A network whose router is this computer, as for containers, virtual machines or a hotspot."""
    TUNNEL = auto()
    LOOPBACK = auto()
    DOWN = auto()
    TRANSLATED = auto()
    """A stand-in for IPv4 on a network that has only IPv6. Nobody else can reach it (RFC 7335)."""


class Adapter(Struct, frozen=True):
    """One address of a network adapter."""

    name: str
    address: IPv4Interface | IPv6Interface
    reach: Reach

    @property
    def host(self) -> str:
        return str(self.address.ip)


class _State(NamedTuple):
    """The defaults stand where the system will not say, so that no good address is hidden."""

    up: bool = True
    tunnel: bool = False


def ranked_adapters() -> list[Adapter]:
    """Read afresh at each call, since a laptop moves."""
    try:
        listed = list(ifaddr.get_adapters())
    except OSError:
        listed = []
    routed, found = _routed_from(), []
    for each, state in zip(listed, _states_of(listed), strict=True):
        addresses = map(_interface, each.ips)
        found += [Adapter(each.nice_name, at, _reach(at, state, routed)) for at in addresses]
    needs_ipv6 = not any(it.reach == Reach.LAN and it.address.version == 4 for it in found)
    adapters = [
        it for it in found if it.address.version == 4 or (needs_ipv6 and it.reach == Reach.IPV6)
    ]
    # Between equals the smaller network wins: those of containers and virtual machines are vast.
    return sorted(
        adapters,
        key=lambda it: (
            it.reach,
            it.host != routed,
            -it.address.network.prefixlen,
            int(it.address),
        ),
    )


def own_addresses(bind: str | None) -> list[str]:
    """Where others can call me, likeliest first. Loopback if there is nothing else."""
    if bind is not None and not is_everywhere(bind):
        return [bind]
    hosts = (adapter.host for adapter in ranked_adapters() if adapter.reach < Reach.LOOPBACK)
    return list(dict.fromkeys(hosts))[:MOST_ADDRESSES] or [LOOPBACK]


def without_mine(hosts: list[str]) -> list[str]:
    """Drop those that are also mine, unless the announcer is this very computer.

    Every computer with Docker has 172.17.0.1, and a call to it never leaves the caller's.
    """
    mine = {adapter.host for adapter in ranked_adapters()}
    return [host for host in hosts if host not in mine] or hosts


def _interface(ip: ifaddr.IP) -> IPv4Interface | IPv6Interface:
    """Windows gives 255 for a prefix length that it does not know."""
    if isinstance(ip.ip, str):
        return IPv4Interface((ip.ip, min(ip.network_prefix, 32)))
    return IPv6Interface((ip.ip[0], min(ip.network_prefix, 128)))


def _reach(address: IPv4Interface | IPv6Interface, state: _State, routed: str | None) -> Reach:
    if address.is_loopback:
        return Reach.LOOPBACK
    if not state.up:
        return Reach.DOWN
    if address.ip in _TRANSLATED:
        return Reach.TRANSLATED
    # A VPN may hold the default route, and yet the people in the room are not at its far end.
    if state.tunnel:
        return Reach.TUNNEL
    if address.is_link_local:
        return Reach.UNCONFIGURED
    if address.version == 6:
        return Reach.IPV6
    # By custom a network's first address is its router's.
    is_router = int(address.ip) == int(address.network.network_address) + 1
    return Reach.INSIDE if is_router and str(address.ip) != routed else Reach.LAN


def _routed_from() -> str | None:
    """Connecting a UDP socket makes the system choose a route, and sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_BEYOND_THE_ROUTER)
            return str(probe.getsockname()[0])
    except OSError:
        return None


if sys.platform == "win32":
    import ctypes
    import struct

    # The size of a MIB_IFROW, and where its dwIndex, dwType and dwOperStatus lie.
    _ROW_SIZE, _INDEX_AT, _TYPE_AT, _STATUS_AT = 860, 512, 516, 544
    _CONNECTED = 4
    _TUNNEL_TYPES = (23, 53, 131)
    """IF_TYPE_PPP, IF_TYPE_PROP_VIRTUAL (as WireGuard and OpenVPN are) and IF_TYPE_TUNNEL."""

    def _states_of(adapters: list[ifaddr.Adapter]) -> list[_State]:
        return list(map(_state_of, adapters))

    def _state_of(adapter: ifaddr.Adapter) -> _State:
        row = ctypes.create_string_buffer(_ROW_SIZE)
        struct.pack_into("I", row, _INDEX_AT, adapter.index or 0)
        if ctypes.windll.iphlpapi.GetIfEntry(row) != 0:
            return _State()
        (kind,), (status,) = (struct.unpack_from("I", row, at) for at in (_TYPE_AT, _STATUS_AT))
        return _State(up=status >= _CONNECTED, tunnel=kind in _TUNNEL_TYPES)

else:
    import psutil

    def _states_of(adapters: list[ifaddr.Adapter]) -> list[_State]:
        try:
            stats = psutil.net_if_stats()
        except OSError:
            stats = {}
        # On Linux, `eth0:1` is a second address of `eth0`.
        found = (stats.get(adapter.name.partition(":")[0]) for adapter in adapters)
        return [_State(it.isup, "pointopoint" in it.flags) if it else _State() for it in found]
