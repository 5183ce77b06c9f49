"""What the presenter asks of a server for browsers.

The server is a front end, so the presenter cannot import it. The command line hands over a
function that starts it, which is called only when someone asks for phones.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.network.handshake import MAGIC

CALL_TO_THE_TABLE = MAGIC[:1]
"""The first byte from a `join`. No request from a browser begins with it."""


class Links(Struct, frozen=True):
    """The ways in. Anyone in the room may see all of them."""

    join: str
    """The link in the QR code."""
    board: str
    """The link for a shared screen."""
    address: str
    """What to type into a browser that has no camera, which then asks for `code`."""
    code: str
    qr: tuple[str, ...]
    """The QR code of `join`, row by row with no margin: `1` is dark and `0` is light."""
    https: bool


class Serving(Protocol):
    """A running server."""

    @property
    def kept(self) -> Mapping[str, str]:
        """What a later server needs so that the same links work. It holds secrets."""

    def links(self, address: str) -> Links:
        """The ways in, for a browser that reaches this computer at `address`."""

    def owner_link(self, address: str) -> str:
        """Plays this computer's own seat, so nobody but its owner may see it."""

    async def close(self) -> None: ...


@dataclass(eq=False)
class CannotServe(Failure):
    """The system refused to listen for browsers."""

    port: int
    errno: int | None
    reason: str


@dataclass(eq=False)
class CannotKeepCertificate(Failure):
    path: Path
    reason: str
