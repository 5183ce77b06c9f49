"""What every stage of an evening has: the state, an outbox, and links that go by key."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network.routes import Call, Route
from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.session.commands import Command
from p2p_sequence.session.events import Chatted, Event
from p2p_sequence.session.options import Options
from p2p_sequence.session.state import SAVED_CHAT, State
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.fields import MOST_ADDRESSES
from p2p_sequence.wire.record import Record
from p2p_sequence.wire.txt import Place

NEW_INVITATIONS = (0.1, 3)
"""Those taken from others, a second and in a burst. Each costs the stretching of its secret."""


@dataclass(eq=False)
class Here:
    """This computer, as all of its stages share it."""

    state: State
    options: Options
    key: SigningKey
    now: float
    addresses: tuple[str, ...] = ()
    undiscoverable: Failure | None = None
    """Why my announcement cannot be heard."""
    relay_is_down: bool = False
    invitations: RateLimit = field(default_factory=lambda: RateLimit(*NEW_INVITATIONS))
    congested: frozenset[Route] = frozenset()
    """The links whose other end is not keeping up."""

    messages: list[tuple[Route, Message]] = field(default_factory=list)
    hang_ups: list[Route] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)
    """To be written, by name."""

    @property
    def port(self) -> int:
        return self.state.port or 0

    def chat(self, line: Chatted) -> None:
        line = replace(line, line=self.state.lines_of_chat + 1)
        self.state.chat = [*self.state.chat, line][-SAVED_CHAT:]
        self.events.append(line)

    def whereabouts(self, key: bytes) -> tuple[tuple[str, ...], int]:
        """Where a computer listens, as the wire says it: some addresses, and one port."""
        if key == self.key.public:
            return self.addresses[:MOST_ADDRESSES], self.port
        known = self.state.addresses.get(key, [])
        port = known[0][1] if known else 0
        return tuple(host for host, its_port in known if its_port == port)[:MOST_ADDRESSES], port


class Stage:
    """A stage never ends itself. It notes how things stand, and the machine moves on."""

    def __init__(self, here: Here, round_: int) -> None:
        self.round = round_
        self.deadline = math.inf
        """When to call `work` again if nothing arrives."""
        self._here = here
        self._state = here.state
        self._key = here.key.public

    def do(self, command: Command) -> None:
        """Only what `commands.objection` has let through."""

    def links(self) -> Mapping[bytes, Call | None]:
        """The computers to keep a link to, each with how to call it if I am to."""
        return {}

    def kinds(self, key: bytes) -> Sequence[type[Message]]:
        """The messages that belong on that link just now."""
        return ()

    def link_up(self, key: bytes, remote: str, *, dialled: bool) -> None:
        """It replaces any earlier link to that key. Through a relay, `remote` is empty."""

    def link_down(self, key: bytes) -> None: ...

    def call_failed(self, key: bytes, error: Exception) -> None: ...

    def receive(self, key: bytes, message: Message) -> None:
        """Raises `Malformed` if the link should be closed."""

    def work(self) -> bool:
        """Do at most one costly thing. False when there is nothing to do until `deadline`."""
        return False

    def leave(self) -> None:
        """Say goodbye, since this computer is leaving the table."""

    def _send(self, key: bytes, *messages: Message) -> None:
        self._here.messages += ((Route(key, self.round), message) for message in messages)

    def _hang_up(self, key: bytes) -> None:
        self._here.hang_ups.append(Route(key, self.round))

    def _call(
        self,
        key: bytes,
        places: tuple[Place | None, ...] | None,
        *,
        yields: bool = False,
        code: str | None = None,
        at_door: bool = False,
    ) -> Call:
        return Call(tuple(self._state.addresses.get(key, ())), places, yields, code, at_door)
