"""This computer's addresses, and the ones that people type."""

import ipaddress
import re
import unicodedata
from typing import TypeAlias

import ifaddr

from p2p_sequence.errors import Failure
from p2p_sequence.session.options import DEFAULT_PORT
from p2p_sequence.wire.fields import MOST_ADDRESSES

Address: TypeAlias = tuple[str, int]

LOOPBACK = "127.0.0.1"

_SCOPE = re.compile(r"[\w-]{1,16}(\.\d{1,4})?", re.ASCII)
_DOTTED = re.compile(r"[0-9]{1,3}(\.[0-9]{1,3}){3}")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tail")


def local_addresses() -> list[str]:
    """IPv4 only, likeliest to reach a neighbour first; loopback if there is nothing else."""
    try:
        adapters = list(ifaddr.get_adapters())
    except OSError:
        adapters = []
    ranked = sorted(
        (adapter.nice_name.lower().startswith(_VIRTUAL), each.ip.startswith("169.254."), each.ip)
        for adapter in adapters
        for each in adapter.ips
        if isinstance(each.ip, str) and not is_loopback(each.ip)
    )
    return list(dict.fromkeys(ip for *_, ip in ranked))[:MOST_ADDRESSES] or [LOOPBACK]


def own_addresses(bind: str | None) -> list[str]:
    return local_addresses() if is_everywhere(bind) or bind is None else [bind]


def without_mine(hosts: list[str]) -> list[str]:
    """Drop those that are also mine, unless the announcer is this very computer.

    Every computer with Docker has 172.17.0.1, and a call to it never leaves the caller's.
    """
    mine = local_addresses()
    return [host for host in hosts if host not in mine] or hosts


def is_everywhere(bind: str | None) -> bool:
    return bind in (None, "", "0.0.0.0", "::")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_dialable(host: str, port: int, bind: str | None) -> bool:
    """For what peers and mDNS tell me: no names to look up, and no way out of loopback."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    if not port or address.is_multicast or address.is_unspecified:
        return False
    # An IPv6 scope is free text, which the resolver meets with errors of any kind.
    if "%" in host and not _SCOPE.fullmatch(host.partition("%")[2]):
        return False
    return address.is_loopback or not (bind and is_loopback(bind))


def split_address(text: str) -> Address:
    """`HOST`, `HOST:PORT`, `[IPv6]` or `[IPv6]:PORT`, however a keyboard or a chat left it."""
    folded = unicodedata.normalize("NFKC", text)
    text = "".join(each for each in folded if unicodedata.category(each) != "Cf").strip()
    host, port = text, str(DEFAULT_PORT)
    if text.startswith("[") and text.endswith("]"):
        host = text[1:-1]
    elif text.startswith("[") and "]:" in text:
        host, _, port = text[1:].rpartition("]:")
    elif text.count(":") == 1:
        host, _, port = text.partition(":")
    advice = "Write it as the host's lobby shows it, like 192.168.1.20 or 192.168.1.20:47474."
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 65536):
        raise Failure("The port in that address is not a number from 1 to 65535.", advice)
    if not 0 < len(host) < 254 or not host.isprintable() or set(host) & set(" []/"):
        raise Failure("That is not an address.", advice)
    if _DOTTED.fullmatch(host):
        # The resolver would read the 020 that some routers show as octal, and call 16.
        host = ".".join(str(int(part)) for part in host.split("."))
    return host, int(port)


def join_address(host: str, port: int) -> str:
    """What to type for this address."""
    if ":" in host:
        return f"[{host}]:{port}"
    return host if port == DEFAULT_PORT else f"{host}:{port}"
