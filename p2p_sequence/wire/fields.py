"""The limits, and the kinds of field that messages share."""

from typing import Annotated, TypeAlias

from p2p_sequence.rules.settings import LONGEST_MATCH, MAX_PLAYERS
from p2p_sequence.wire.codec import Array, Bool, Bytes, Int, Text
from p2p_sequence.wire.text import NAME_LENGTH

PREFACE_NUMBER = 1
"""As the preface and the TXT record give it. The real version is agreed inside TLS."""
LINK_VERSION = 3
"""What both ends of a link must speak: which messages each understands and answers."""
PROTOCOL_VERSION = 2
"""The version of a new game's charter, log and record."""

FRAME_SIZE = 32 * 1024
PAYLOAD_SIZE = 17 * 1024
BODY_SIZE = 16 * 1024
"""The largest honest body, the proof for 104 cards, is under 14 KiB."""
MOST_ADDRESSES = 8
MOST_WATCHERS = 32
"""At one computer."""
SECRET_LENGTH = 200
"""Of an invitation, and of the code of a table that has one."""

SEAT = Int(MAX_PLAYERS - 1)
NUMBER = Int(2**32 - 1)
HASH = Bytes(32, 32)
ADDRESS = Text(45)

SeatNumber: TypeAlias = Annotated[int, SEAT]
Seats: TypeAlias = Annotated[tuple[int, ...], Array(SEAT, MAX_PLAYERS, ascending=True)]
Number: TypeAlias = Annotated[int, NUMBER]
BestOf: TypeAlias = Annotated[int, Int(LONGEST_MATCH)]
"""The most games of a match. It is odd, and 1 means single games."""
Port: TypeAlias = Annotated[int, Int(65535)]
Flag: TypeAlias = Annotated[bool, Bool()]
Bytes32: TypeAlias = Annotated[bytes, HASH]
Bytes64: TypeAlias = Annotated[bytes, Bytes(64, 64)]
Packed: TypeAlias = Annotated[bytes, Bytes(0, BODY_SIZE)]
"""Points or scalars, end to end. How many there must be depends on the state of the game."""
Name: TypeAlias = Annotated[str, Text(NAME_LENGTH)]
Word: TypeAlias = Annotated[str, Text(16)]
"""One of a list that a later release may add to."""
Addresses: TypeAlias = Annotated[tuple[str, ...], Array(ADDRESS, MOST_ADDRESSES)]
