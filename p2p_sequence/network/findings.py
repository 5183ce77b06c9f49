"""What `doctor` can find. Each has a level, and the presenter has its words."""

from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from p2p_sequence.errors import Failure

Level: TypeAlias = Literal["fine", "note", "problem"]


class Finding:
    level: ClassVar[Level]


class Fine(Finding):
    level = "fine"


class Caution(Finding):
    level = "note"


class Problem(Finding):
    level = "problem"


@dataclass(frozen=True)
class OfAdapter(Finding):
    adapter: str
    address: str
    """With its prefix length, as in 192.168.1.20/24."""


class Connected(OfAdapter, Fine):
    pass


class InnerNetwork(OfAdapter, Caution):
    """This computer is that network's router."""


class VpnOn(OfAdapter, Caution):
    pass


class NoRouter(OfAdapter, Caution):
    pass


class AdapterDown(OfAdapter, Caution):
    pass


class NoNetwork(Problem):
    pass


class LoopbackChosen(Caution):
    pass


@dataclass(frozen=True)
class BindUnknown(Caution):
    bind: str


@dataclass(frozen=True)
class PortFree(Fine):
    port: int


@dataclass(frozen=True)
class PortTaken(Caution):
    port: int


@dataclass(frozen=True)
class PortForbidden(Problem):
    port: int
    reason: str
    """As the system gave it."""


@dataclass(frozen=True)
class TableHere(Fine):
    name: str
    port: int


@dataclass(frozen=True)
class PagesServed(Caution):
    """Something listens on the port for phones. Only a phone can tell whether it gets through."""

    host: str
    port: int


@dataclass(frozen=True)
class PagesNotServed(Fine):
    port: int


@dataclass(frozen=True)
class Firewall(Caution):
    """A firewall cannot be tested from behind it, so this only says where to look."""

    kind: Literal["windows", "macos", "ufw", "firewalld"]
    table_port: int
    web_port: int


class MdnsPortFree(Fine):
    pass


@dataclass(frozen=True)
class MulticastWorks(Fine):
    adapter: str


@dataclass(frozen=True)
class MulticastDropped(Caution):
    adapter: str


@dataclass(frozen=True)
class MulticastFails(Problem):
    adapter: str
    reason: str
    """As the system gave it."""


@dataclass(frozen=True)
class TablesFound(Fine):
    names: tuple[str, ...]


@dataclass(frozen=True)
class GamesFound(Fine):
    names: tuple[str, ...]


@dataclass(frozen=True)
class NothingFound(Caution):
    vpn: bool


@dataclass(frozen=True)
class TableAnswers(Fine):
    name: str
    where: str


@dataclass(frozen=True)
class Failed(Problem):
    """The cause has words of its own."""

    failure: Failure


@dataclass(frozen=True)
class ReachedButRefused(Problem):
    """The connection was made, so the network is not to blame."""

    failure: Failure


@dataclass(frozen=True)
class UnknownName(Problem):
    name: str


@dataclass(frozen=True)
class Unanswered(Problem):
    host: str
    port: int
    suspect: Literal["no table", "inner network", "vpn", "other network", "isolation", "firewall"]
