"""Why tables cannot be found or reached from this computer, or this computer from a phone."""

import asyncio
import errno
import ipaddress
import os
import secrets
import socket
import sys
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from p2p_sequence.errors import Failure
from p2p_sequence.network import findings, transit
from p2p_sequence.network.adapters import Adapter, Reach, own_addresses, ranked_adapters
from p2p_sequence.network.addresses import (
    DEFAULT_PORT,
    LOOPBACK,
    MDNS_GROUP,
    Address,
    is_loopback,
    join_address,
    split_address,
)
from p2p_sequence.network.causes import not_through
from p2p_sequence.network.finder import Finder, knock
from p2p_sequence.network.findings import Finding
from p2p_sequence.network.handshake import read_exactly
from p2p_sequence.network.invitation import Invitation, read_invitation, spell_relay
from p2p_sequence.network.link import BROKEN
from p2p_sequence.network.mdns import MdnsPortHeld, mdns_port_is_shared
from p2p_sequence.network.relay import knock_at_the_door
from p2p_sequence.sockets import is_everywhere, listen

SEARCH_SECONDS = 2.5
CONNECT_SECONDS = 4.0

_UFW = Path("/etc/ufw/ufw.conf")
_FIREWALLD = Path("/run/firewalld")
_ADAPTER_FINDINGS = {
    Reach.LAN: findings.Connected,
    Reach.IPV6: findings.OnlyIpv6,
    Reach.TRANSLATED: findings.Translated,
    Reach.INSIDE: findings.InnerNetwork,
    Reach.TUNNEL: findings.VpnOn,
    Reach.UNCONFIGURED: findings.NoRouter,
    Reach.DOWN: findings.AdapterDown,
}


async def examine(
    *,
    bind: str | None,
    port: int | None,
    discovery: bool,
    remembered: Iterable[Address],
    where: str | None,
    web_port: int,
    relay: Address | None = None,
) -> AsyncIterator[Finding]:
    """Each finding as soon as it is known. With `bind`, only that address is used.

    No relay is contacted but the one that is given, or that of an invitation in `where`.
    """
    invitation = read_invitation(where or "")
    bind = None if is_everywhere(bind) else bind
    adapters = [adapter for adapter in ranked_adapters() if bind in (None, adapter.host)]
    for finding in judge_adapters(adapters, bind):
        yield finding
    yield await _check_table_port(bind, DEFAULT_PORT if port is None else port)
    if phones := _check_web_port(bind, web_port):
        yield phones
    if firewall := _firewall(port or DEFAULT_PORT, web_port):
        yield firewall
    working = [it for it in adapters if it.reach < Reach.DOWN and it.address.version == 4]
    if discovery and working:
        discovery = mdns_port_is_shared()
        yield findings.MdnsPortFree() if discovery else findings.Failed(MdnsPortHeld())
        for adapter in working if bind else _likeliest(working):
            yield await asyncio.to_thread(_check_multicast, adapter)
    if where and not invitation:
        yield await _check_address(where)
    elif working and not invitation:
        for finding in await _search(Finder(bind, discovery, remembered, lambda: None), working):
            yield finding
    if relay := invitation.relay if invitation else relay:
        yield (verdict := await _check_relay(relay, bind))
        if invitation and isinstance(verdict, findings.RelayWorks):
            yield await _check_invitation(invitation, bind)
    else:
        yield findings.RelayNotTried()


def judge_adapters(adapters: Sequence[Adapter], bind: str | None) -> list[Finding]:
    if bind and not adapters:
        return [findings.BindUnknown(bind)]
    found: list[Finding] = [
        _ADAPTER_FINDINGS[adapter.reach](adapter.name, str(adapter.address))
        for adapter in adapters
        if adapter.reach != Reach.LOOPBACK
    ]
    if not _likeliest(adapters):
        chosen = bind and is_loopback(bind)
        found.append(findings.LoopbackChosen() if chosen else findings.NoNetwork())
    return found


def judge_silence(
    host: str, port: int, error: OSError, adapters: Sequence[Adapter], system: str = sys.platform
) -> Finding:
    """The likely cause of a failed connection, from how it failed and where the address lies."""
    address = ipaddress.ip_address(host)
    if isinstance(error, ConnectionRefusedError) or address.is_loopback:
        return findings.Unanswered(host, port, "no table")
    working = [adapter for adapter in adapters if adapter.reach != Reach.DOWN]
    beside = next((adapter for adapter in working if address in adapter.address.network), None)
    if beside is None:
        return findings.Unanswered(host, port, "vpn" if _has_vpn(working) else "other network")
    if beside.reach == Reach.INSIDE and beside not in _likeliest(working):
        return findings.Unanswered(host, port, "inner network")
    # This error says that nobody answered when the network was asked who has that address.
    unseen = error.errno == errno.EHOSTUNREACH
    # macOS gives it too, and at once, to a program that is denied the local network.
    if unseen and system == "darwin":
        return findings.Unanswered(host, port, "local network")
    return findings.Unanswered(host, port, "isolation" if unseen else "firewall")


def _likeliest(adapters: Sequence[Adapter]) -> list[Adapter]:
    """Those on a LAN, or failing that the best one that leads anywhere."""
    usable = [adapter for adapter in adapters if adapter.reach < Reach.LOOPBACK]
    return [adapter for adapter in usable if adapter.reach == Reach.LAN] or usable[:1]


def _has_vpn(adapters: Sequence[Adapter]) -> bool:
    return any(adapter.reach == Reach.TUNNEL for adapter in adapters)


def _try_port(bind: str | None, port: int) -> int:
    """Take the port and give it back. Returns its number, which for 0 the system chooses.

    It is taken just as a table takes it, since macOS lets an IPv4 socket share a table's port.
    """
    with listen(bind, port) as listener:
        return int(listener.getsockname()[1])


async def _check_table_port(bind: str | None, port: int) -> Finding:
    try:
        return findings.PortFree(_try_port(bind, port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            return findings.PortForbidden(port, error.strerror or "")
    with suppress(Failure):
        table = await knock(bind or LOOPBACK, port)
        return findings.TableHere(table.name, port)
    return findings.PortTaken(port)


def _check_web_port(bind: str | None, port: int) -> Finding | None:
    try:
        _try_port(bind, port)
    except OSError as error:
        # Any other error is the address's, which the check of the table's port has reported.
        in_use = error.errno == errno.EADDRINUSE
        return findings.PagesServed(own_addresses(bind)[0], port) if in_use else None
    return findings.PagesNotServed(port)


def _firewall(table_port: int, web_port: int) -> Finding | None:
    system: str = sys.platform
    if system in ("win32", "darwin"):
        return findings.Firewall("windows" if system == "win32" else "macos", table_port, web_port)
    with suppress(OSError):
        if b"ENABLED=yes" in _UFW.read_bytes():
            return findings.Firewall("ufw", table_port, web_port)
    if os.path.exists(_FIREWALLD):
        return findings.Firewall("firewalld", table_port, web_port)
    return None


def _check_multicast(adapter: Adapter) -> Finding:
    """Send to the mDNS group on a spare port, with no hops to spend, and expect it back."""
    here = adapter.address.ip.packed
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.settimeout(1)
            probe.bind(("" if sys.platform == "win32" else MDNS_GROUP, 0))
            membership = socket.inet_aton(MDNS_GROUP) + here
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, here)
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 0)
            probe.sendto(b"p2p-sequence doctor", (MDNS_GROUP, probe.getsockname()[1]))
            probe.recv(64)
    except TimeoutError:
        return findings.MulticastDropped(adapter.name)
    except OSError as error:
        system: str = sys.platform
        if system == "darwin" and error.errno == errno.EHOSTUNREACH:
            return findings.LocalNetworkDenied()
        return findings.MulticastFails(adapter.name, error.strerror or "")
    return findings.MulticastWorks(adapter.name)


async def _search(finder: Finder, adapters: Sequence[Adapter]) -> list[Finding]:
    async with finder:
        await asyncio.sleep(SEARCH_SECONDS)
    found: list[Finding] = [findings.Failed(finder.trouble)] if finder.trouble else []
    if finder.tables:
        found.append(findings.TablesFound(tuple(table.name for table in finder.tables)))
    if finder.games:
        found.append(findings.GamesFound(tuple(game.name for game in finder.games)))
    return found or [findings.NothingFound(_has_vpn(adapters))]


async def _check_address(where: str) -> Finding:
    try:
        host, port = split_address(where)
    except Failure as failure:
        return findings.Failed(failure)
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        return findings.UnknownName(host)
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            _, writer = await asyncio.open_connection(host, port)
    except OSError as error:
        return judge_silence(str(found[0][4][0]), port, error, ranked_adapters())
    writer.close()
    try:
        table = await knock(host, port)
    except Failure as failure:
        return findings.ReachedButRefused(failure)
    return findings.TableAnswers(table.name, join_address(host, port))


async def _check_relay(relay: Address, bind: str | None) -> Finding:
    """Call myself through it, under a token that nobody else has, and time one crossing."""
    token, probe = secrets.token_bytes(32), secrets.token_bytes(16)
    try:
        with ExitStack() as opened:
            one = opened.enter_context(await transit.connect(relay, bind))
            other = opened.enter_context(await transit.connect(relay, bind))
            async with asyncio.timeout(CONNECT_SECONDS):
                await asyncio.gather(
                    transit.pair(one, relay, token, "listener"),
                    transit.pair(other, relay, token, "caller"),
                    return_exceptions=True,
                )
                began = time.monotonic()
                await asyncio.get_running_loop().sock_sendall(one, probe)
                if await read_exactly(other, len(probe)) != probe:
                    return findings.NotARelay(spell_relay(relay))
    except transit.RelayDown as error:
        return findings.Failed(not_through(error))
    except BROKEN:
        return findings.NotARelay(spell_relay(relay))
    return findings.RelayWorks(spell_relay(relay), round(1000 * (time.monotonic() - began)))


async def _check_invitation(invitation: Invitation, bind: str | None) -> Finding:
    try:
        await knock_at_the_door(invitation, bind)
    except BROKEN as error:
        return findings.Failed(not_through(error))
    return findings.InvitationAnswered()
