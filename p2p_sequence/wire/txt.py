"""The TXT data of an mDNS announcement. It only says where to knock."""

import re
from typing import NamedTuple

from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import PREFACE_NUMBER

SERVICE = "_p2p-sequence._tcp.local."
TXT_SIZE = 1024

_PLACE = re.compile(rb"([0-9a-f]{64})/(1[01]|[0-9])")


class Place(NamedTuple):
    """A seat in a game that is going."""

    table: bytes
    seat: int


def write_txt(name: str, place: Place | None) -> bytes:
    entries = [f"v={PREFACE_NUMBER}", f"name={name}"]
    if place:
        entries.append(f"game={place.table.hex()}/{place.seat}")
    return b"".join(bytes([len(entry)]) + entry for entry in map(str.encode, entries))


def read_txt(data: bytes) -> Place | None:
    """None for an open table. Its name and version are learnt by knocking, not from here."""
    if len(data) > TXT_SIZE:
        raise Malformed("the TXT data is too long")
    start = 0
    while start < len(data):
        end = start + 1 + data[start]
        if end > len(data):
            raise Malformed("the TXT data has been cut short")
        key, _, value = data[start + 1 : end].partition(b"=")
        # RFC 6763, 6.4: a key's letter case means nothing, and only its first use counts.
        if key.lower() == b"game":
            if not (match := _PLACE.fullmatch(value)):
                raise Malformed("the TXT data names no seat")
            return Place(bytes.fromhex(match[1].decode()), int(match[2]))
        start = end
    return None
