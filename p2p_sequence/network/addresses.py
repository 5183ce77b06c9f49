"""Addresses as people type them and as peers give them. This computer's own are in adapters.py."""

import ipaddress
import re
import unicodedata
from typing import TypeAlias

from p2p_sequence.errors import Failure

Address: TypeAlias = tuple[str, int]

LOOPBACK = "127.0.0.1"
MDNS_GROUP, MDNS_PORT = "224.0.0.251", 5353
DEFAULT_PORT = 47474
HOST_PORTS = range(DEFAULT_PORT, DEFAULT_PORT + 4)
"""What a host tries in turn before it takes any free port."""

_SCOPE = re.compile(r"[\w-]{1,16}(\.\d{1,4})?", re.ASCII)
_LINK = re.compile(r"(?:https?://)?([^/\s]+:\d+)(?:/\S*)?", re.IGNORECASE)
"""One of the links for phones, whose port leads to the table too."""
_DOTTED = re.compile(r"[0-9]{1,3}(\.[0-9]{1,3}){3}")


class NotAnAddress(Failure):
    """It keeps none of the text, which may hold anything and is not to be shown again."""


class NotAPort(NotAnAddress):
    """What follows the colon is not a port's number."""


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


def split_address(text: str, usual_port: int = DEFAULT_PORT) -> Address:
    """`HOST`, `HOST:PORT`, `[IPv6]` or `[IPv6]:PORT`, however a keyboard or a chat left it."""
    folded = unicodedata.normalize("NFKC", text)
    text = "".join(each for each in folded if unicodedata.category(each) != "Cf").strip()
    if link := _LINK.fullmatch(text):
        text = link[1]
    host, port = text, str(usual_port)
    if text.startswith("[") and text.endswith("]"):
        host = text[1:-1]
    elif text.startswith("[") and "]:" in text:
        host, _, port = text[1:].rpartition("]:")
    elif text.count(":") == 1:
        host, _, port = text.partition(":")
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 65536):
        raise NotAPort
    if not 0 < len(host) < 254 or not host.isprintable() or set(host) & set(" []/"):
        raise NotAnAddress
    if _DOTTED.fullmatch(host):
        # The resolver would read the 020 that some routers show as octal, and call 16.
        host = ".".join(str(int(part)) for part in host.split("."))
    return host, int(port)


def join_address(host: str, port: int) -> str:
    """What to type for this address."""
    if ":" in host:
        return f"[{host}]:{port}"
    return host if port == DEFAULT_PORT else f"{host}:{port}"
