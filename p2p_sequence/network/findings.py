"""What `doctor` can find. Each has a level, and the presenter has its words."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.errors import Failure

Level: TypeAlias = Literal["fine", "note", "problem"]


class Finding(Struct, frozen=True):
    level: ClassVar[Level]


class Fine(Finding, frozen=True):
    level = "fine"


class Caution(Finding, frozen=True):
    level = "note"


class Problem(Finding, frozen=True):
    level = "problem"


class OfAdapter(Finding, frozen=True):
    adapter: str
    address: str
    """With its prefix length, as in 192.168.1.20/24."""


class Connected(OfAdapter, Fine, frozen=True):
    pass


class OnlyIpv6(OfAdapter, Caution, frozen=True):
    """No IPv4 address leads to the room, so this one is offered."""


class Translated(OfAdapter, Caution, frozen=True):
    pass


class InnerNetwork(OfAdapter, Caution, frozen=True):
    """This computer is that network's router."""


class VpnOn(OfAdapter, Caution, frozen=True):
    pass


class NoRouter(OfAdapter, Caution, frozen=True):
    pass


class AdapterDown(OfAdapter, Caution, frozen=True):
    pass


class NoNetwork(Problem, frozen=True):
    pass


class LoopbackChosen(Caution, frozen=True):
    pass


class BindUnknown(Caution, frozen=True):
    bind: str


class PortFree(Fine, frozen=True):
    port: int


class PortTaken(Caution, frozen=True):
    port: int


class PortForbidden(Problem, frozen=True):
    port: int
    reason: str
    """As the system gave it."""


class TableHere(Fine, frozen=True):
    name: str
    port: int


class PagesServed(Caution, frozen=True):
    """Something listens on the port for phones. Only a phone can tell whether it gets through."""

    host: str
    port: int


class PagesNotServed(Fine, frozen=True):
    port: int


class Firewall(Caution, frozen=True):
    """A firewall cannot be tested from behind it, so this only says where to look."""

    kind: Literal["windows", "macos", "ufw", "firewalld"]
    table_port: int
    web_port: int


class MdnsPortFree(Fine, frozen=True):
    pass


class MulticastWorks(Fine, frozen=True):
    adapter: str


class MulticastDropped(Caution, frozen=True):
    adapter: str


class MulticastFails(Problem, frozen=True):
    adapter: str
    reason: str
    """As the system gave it."""


class LocalNetworkDenied(Problem, frozen=True):
    """By the privacy settings of macOS."""


class TablesFound(Fine, frozen=True):
    names: tuple[str, ...]


class GamesFound(Fine, frozen=True):
    names: tuple[str, ...]


class NothingFound(Caution, frozen=True):
    vpn: bool


class TableAnswers(Fine, frozen=True):
    name: str
    where: str


class RelayNotTried(Caution, frozen=True):
    """Nothing leaves the local network unless somebody asks."""


class RelayWorks(Fine, frozen=True):
    relay: str
    milliseconds: int
    """To the relay and back."""


class NotARelay(Problem, frozen=True):
    relay: str


class InvitationAnswered(Fine, frozen=True):
    pass


class Failed(Problem, frozen=True):
    """The cause has words of its own."""

    failure: Failure


class ReachedButRefused(Problem, frozen=True):
    """The connection was made, so the network is not to blame."""

    failure: Failure


class UnknownName(Problem, frozen=True):
    name: str


class Unanswered(Problem, frozen=True):
    host: str
    port: int
    suspect: Literal[
        "no table",
        "inner network",
        "vpn",
        "other network",
        "isolation",
        "firewall",
        "local network",
    ]
