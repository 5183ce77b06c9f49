"""Checks each statement from a link, files it, and passes it on."""

from collections import defaultdict

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.table.company import Company
from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.gossip.presence import Heard, Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.wire.codec import UnknownTag
from p2p_sequence.wire.signed import (
    Chat,
    Drop,
    Entry,
    Note,
    Presence,
    Resign,
    Signed,
    Statement,
    Status,
)

RATES = {
    "presence": (15, 60),
    "drop": (2, 48),
    "chat": (2, 10),
    "note": (4, 40),
    "status": (4, 40),
}
"""For each author: so many a second, and in a burst. A flood stops at the first honest peer."""


def read(item: Signed, version: int) -> Statement | None:
    """None for a statement that a later release has added. Raises `Malformed` for any other."""
    try:
        return item.read(version)
    except UnknownTag:
        if version == 1:
            raise
        return None


class Intake:
    def __init__(
        self,
        me: int,
        chain: Chain,
        inbox: Inbox,
        presences: Presences,
        courier: Courier,
        company: Company,
    ) -> None:
        self._me = me
        self._chain = chain
        self._inbox = inbox
        self._presences = presences
        self._courier = courier
        self._company = company
        self._rates: dict[str, dict[int, RateLimit]] = defaultdict(dict)

    def admit(self, item: Signed, source: int, now: float) -> Statement | None:
        """The statement, if it is new and authentic. Raises `Malformed` if it is not one."""
        said = read(item, self._chain.lineup.version)
        # The cheap test goes first, as most of what a relay brings is known already.
        if not (said and self._is_new(item, said, source) and self._chain.is_authentic(item, said)):
            return None
        if said.tag in RATES:
            rate = self._rates[said.tag].setdefault(said.writer, RateLimit(*RATES[said.tag]))
            if not rate.spend(now):
                return None
        match said:
            case Entry():
                self._inbox.hold(item, said)
            case Drop():
                if self._inbox.hold_drop(item, said):
                    self._courier.broadcast(item, but=source)
            case Resign():
                self._inbox.resignations[said.writer] = item
                self._courier.broadcast(item, but=source)
            case Presence():
                self._presences.heard[said.writer] = Heard(item, said, now)
                self._courier.relay(item, said.writer, but=source)
            case Chat() | Note() | Status():
                self._company.hear(item, said, now)
                self._courier.relay(item, said.writer, but=source)
        return said

    def _is_new(self, item: Signed, said: Statement, source: int) -> bool:
        chain = self._chain
        match said:
            case Entry():
                if source not in chain.state.writers and self._would_void_the_game(said):
                    return False
                known = chain.is_known(item, said)
                return not known and self._inbox.has_room(said, chain.state.step)
            case Drop():
                return not self._inbox.has_drop(said)
            case Resign():
                return said.writer not in self._inbox.resignations
            case Presence():
                speaks = said.writer != self._me and self._company.has_voice(said.writer)
                return speaks and self._presences.is_news(said)
            case Chat() | Note() | Status():
                return said.writer != self._me and self._company.is_news(said)

    def _would_void_the_game(self, entry: Entry) -> bool:
        """At version 1 even a leaver's fork ends the game, so I take none from a leaver's link."""
        chain = self._chain
        if chain.lineup.version > 1 or entry.writer in chain.state.writers:
            return False
        return chain.has(entry.step, entry.parent) and entry.writer in chain.entries(entry.step)
