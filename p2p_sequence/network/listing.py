"""What is known of a table that has answered a knock. None of it is trusted."""

from msgspec import Struct

from p2p_sequence.network.addresses import Address
from p2p_sequence.rules.settings import Settings


class Listing(Struct, frozen=True):
    name: str
    """The host's name, which is also the table's."""
    settings: Settings
    taken: int
    locked: bool
    addresses: tuple[Address, ...]
    key: bytes
    """The key of the computer that answered."""
    table: bytes | None = None
    """The id of the game in progress there, which can be watched. None for an open lobby."""
