"""Announcing and browsing by zeroconf. No failure here ever stops a game."""

import asyncio
import secrets
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from p2p_sequence.errors import Failure
from p2p_sequence.network import first_question
from p2p_sequence.network.adapters import own_addresses, without_mine
from p2p_sequence.network.addresses import LOOPBACK, MDNS_PORT, Address, is_dialable
from p2p_sequence.sockets import is_everywhere
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import MOST_ADDRESSES
from p2p_sequence.wire.txt import SERVICE, Place, read_txt

if TYPE_CHECKING:
    from zeroconf import ServiceStateChange
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

MOST_SIGHTINGS = 128
_LONGEST_LABEL = 63


class MdnsPortHeld(Failure):
    """Another program has the mDNS port, and does not share it."""


class MdnsNeedsIpv4(Failure):
    """The address that others would call this computer on is an IPv6 address."""


class MdnsUnusable(Failure):
    """The system refused mDNS for some other reason."""


class Sighting(NamedTuple):
    addresses: tuple[Address, ...]
    place: Place | None


def mdns_port_is_shared() -> bool:
    """Whether one more program can listen on the mDNS port, in the way that zeroconf does."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if sys.platform != "win32":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            probe.bind(("", MDNS_PORT))
    except OSError:
        return False
    return True


class Mdns:
    """`trouble` says why mDNS is not working, from the first `announce` or `browse` on.

    zeroconf is imported on first use, since that takes longer than joining by address.
    """

    def __init__(self, bind: str | None) -> None:
        self.sightings: dict[str, Sighting] = {}
        self.trouble: Failure | None = None
        self._bind = bind
        self._addresses: list[str] = []
        self._zeroconf: AsyncZeroconf | None = None
        self._browser: AsyncServiceBrowser | None = None
        self._asking: list[asyncio.Task[None]] | None = None
        self._info: AsyncServiceInfo | None = None
        self._advert: tuple[int, bytes] | None = None
        self._on_sighting: Callable[[], None] | None = None
        self._lookups: dict[str, asyncio.Task[None]] = {}

    async def announce(self, port: int, txt: bytes) -> None:
        """Replaces any earlier announcement."""
        import zeroconf.asyncio

        self._advert = port, txt
        if not (service := self._open()):
            return
        # Random, so that it never collides and no player's name has to be a DNS label.
        label = secrets.token_hex(8)
        previous = self._info
        self._info = zeroconf.asyncio.AsyncServiceInfo(
            SERVICE,
            f"{label}.{SERVICE}",
            port=port,
            properties=txt,
            server=f"p2p-sequence-{label}.local.",
            parsed_addresses=[host for host in self._addresses if is_dialable(host, port, None)],
        )
        with suppress(OSError, zeroconf.Error):
            await service.async_register_service(self._info, cooperating_responders=True)
            if previous:
                await service.async_unregister_service(previous)

    def browse(self, on_sighting: Callable[[], None]) -> None:
        self._on_sighting = on_sighting
        if self._asking is None:
            self._asking = first_question.ask(self._interfaces(), self._take_answer)
        from zeroconf import DNSQuestionType
        from zeroconf.asyncio import AsyncServiceBrowser

        if not self._browser and (service := self._open()):
            # Multicast answers pass a firewall that would stop those to the first question.
            self._browser = AsyncServiceBrowser(
                service.zeroconf, SERVICE, [self._changed], question_type=DNSQuestionType.QM
            )

    async def follow_addresses(self) -> None:
        """Start again if this computer has moved to another network, or the port has come free."""
        moved = self._addresses and self._addresses != own_addresses(self._bind)
        if moved or (isinstance(self.trouble, MdnsPortHeld) and mdns_port_is_shared()):
            await self.close()
            if self._on_sighting:
                self.browse(self._on_sighting)
            if self._advert:
                await self.announce(*self._advert)

    async def close(self) -> None:
        browser, service = self._browser, self._zeroconf
        for task in (*self._lookups.values(), *(self._asking or ())):
            task.cancel()
        self._zeroconf = self._info = self._browser = self._asking = None
        self._addresses = []
        if browser:
            await browser.async_cancel()
        if service:
            await service.async_close()

    def _open(self) -> "AsyncZeroconf | None":
        import zeroconf.asyncio

        if self._zeroconf or self._addresses:
            return self._zeroconf
        self._addresses = own_addresses(self._bind)
        needs_ipv4 = MdnsNeedsIpv4() if ":" in self._addresses[0] else None
        if not (interfaces := self._interfaces()):
            self.trouble = needs_ipv4
            return None
        try:
            self._zeroconf = zeroconf.asyncio.AsyncZeroconf(
                interfaces=interfaces, ip_version=zeroconf.IPVersion.V4Only
            )
            self.trouble = needs_ipv4
        except (OSError, RuntimeError, ValueError):
            self.trouble = MdnsUnusable() if mdns_port_is_shared() else MdnsPortHeld()
        return self._zeroconf

    def _interfaces(self) -> list[str]:
        loopback = [LOOPBACK] if is_everywhere(self._bind) else []
        mine = self._addresses or own_addresses(self._bind)
        return sorted({*(host for host in mine if ":" not in host), *loopback})

    def _take_answer(self, packet: bytes) -> None:
        """zeroconf files it as it would any other, and tells the browser what is new."""
        from zeroconf import DNSIncoming  # type: ignore[attr-defined]

        answer = DNSIncoming(packet)
        if self._zeroconf and answer.valid and answer.is_response():
            self._zeroconf.zeroconf.record_manager.async_updates_from_response(answer)

    def _changed(self, name: str, state_change: "ServiceStateChange", **_: object) -> None:
        if state_change.name == "Removed":
            self.sightings.pop(name, None)
        elif any(len(label) > _LONGEST_LABEL for label in name.encode().split(b".")):
            self._forget(name)
        elif name not in self._lookups and len(self._lookups) < MOST_SIGHTINGS:
            self._lookups[name] = asyncio.create_task(self._look_up(name))
            self._lookups[name].add_done_callback(lambda _: self._lookups.pop(name))

    def _forget(self, name: str) -> None:
        """zeroconf lengthens a name that is not UTF-8, and would fail to put it in a question."""
        if self._zeroconf:
            cache = self._zeroconf.zeroconf.cache
            known = cache.entries_with_name(SERVICE)
            cache.async_remove_records(it for it in known if getattr(it, "alias", "") == name)

    async def _look_up(self, name: str) -> None:
        import zeroconf.asyncio

        with suppress(Malformed, zeroconf.Error):
            info = zeroconf.asyncio.AsyncServiceInfo(SERVICE, name)
            if not (self._zeroconf and await info.async_request(self._zeroconf.zeroconf, 3000)):
                return
            port = info.port or 0
            hosts = [
                host for host in info.parsed_addresses() if is_dialable(host, port, self._bind)
            ]
            addresses = tuple((host, port) for host in without_mine(hosts)[:MOST_ADDRESSES])
            self.sightings[name] = Sighting(addresses, read_txt(info.text))
            if len(self.sightings) > MOST_SIGHTINGS:
                del self.sightings[next(iter(self.sightings))]
            if self._on_sighting:
                self._on_sighting()
