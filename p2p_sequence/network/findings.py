"""What `doctor` can find. Each has a level, and the presenter has its words."""

from typing import ClassVar, Literal, TypeAlias

from p2p_sequence.errors import Failure
from p2p_sequence.values import Value

Level: TypeAlias = Literal["fine", "note", "problem"]


class Finding(Value):
    level: ClassVar[Level]


class Fine(Finding):
    level = "fine"


class Caution(Finding):
    level = "note"


class Problem(Finding):
    level = "problem"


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


class BindUnknown(Caution):
    bind: str


class PortFree(Fine):
    port: int


class PortTaken(Caution):
    port: int


class PortForbidden(Problem):
    port: int
    reason: str
    """As the system gave it."""


class TableHere(Fine):
    name: str
    port: int


class PagesServed(Caution):
    """Something listens on the port for phones. Only a phone can tell whether it gets through."""

    host: str
    port: int


class PagesNotServed(Fine):
    port: int


class Firewall(Caution):
    """A firewall cannot be tested from behind it, so this only says where to look."""

    kind: Literal["windows", "macos", "ufw", "firewalld"]
    table_port: int
    web_port: int


class MdnsPortFree(Fine):
    pass


class MulticastWorks(Fine):
    adapter: str


class MulticastDropped(Caution):
    adapter: str


class MulticastFails(Problem):
    adapter: str
    reason: str
    """As the system gave it."""


class TablesFound(Fine):
    names: tuple[str, ...]


class GamesFound(Fine):
    names: tuple[str, ...]


class NothingFound(Caution):
    vpn: bool


class TableAnswers(Fine):
    name: str
    where: str


class Failed(Problem):
    """The cause has words of its own."""

    failure: Failure


class ReachedButRefused(Problem):
    """The connection was made, so the network is not to blame."""

    failure: Failure


class UnknownName(Problem):
    name: str


class Unanswered(Problem):
    host: str
    port: int
    suspect: Literal["no table", "inner network", "vpn", "other network", "isolation", "firewall"]
