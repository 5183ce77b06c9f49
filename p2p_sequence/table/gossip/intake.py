"""Checks each statement from a link, files it, and passes it on."""

from collections.abc import Callable

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.table.company import Company
from p2p_sequence.table.gossip.courier import Courier
from p2p_sequence.table.gossip.inbox import Brought, Inbox
from p2p_sequence.table.gossip.presence import Heard, Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.departures import CarriedVote
from p2p_sequence.wire.codec import UnknownTag
from p2p_sequence.wire.record import Aside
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
"""For each author: so many a second, and in a burst.

Each link has this allowance for what it brings, and I have it once for what I pass on. So a flood
stops at the first honest peer, however many links it comes by.
"""
VOTE_RATE = (2, 48)
"""Whole votes from one link, each of which may have a dozen signatures to check."""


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
        witness: Callable[[Signed, Presence], bool],
    ) -> None:
        """`witness` sees every presence, unchecked, and says whether the others must see it too."""
        self._me = me
        self._chain = chain
        self._inbox = inbox
        self._presences = presences
        self._courier = courier
        self._company = company
        self._witness = witness
        self._rates: dict[tuple[int, str, int], RateLimit] = {}
        self._vote_rates: dict[int, RateLimit] = {}

    def admit(self, item: Signed, source: int, now: float) -> Statement | None:
        """The statement, if it is new and authentic. Raises `Malformed` if it is not one.

        A neighbour's own presence is always answered by the newest that I have from it. Otherwise a
        cheat that passed each on first could keep me from ever asking that neighbour for anything.
        """
        said = read(item, self._chain.lineup.version)
        if isinstance(said, Presence) and self._witness(item, said):
            self._courier.broadcast(item, but=source)
        # The cheap test goes first, as most of what a relay brings is known already.
        if not (said and self._is_new(item, said, source) and self._chain.is_authentic(item, said)):
            own = isinstance(said, Presence) and said.writer == source
            return (
                self._presences.presence(source)
                if own and self._company.has_voice(source)
                else None
            )
        if not self._spend(source, said, now):
            return None
        passes_on = self._spend(self._me, said, now)
        match said:
            case Entry():
                self._inbox.hold(said, Brought(item, source))
            case Drop():
                self._inbox.hold_drop(item, said)
                if passes_on:
                    self._courier.broadcast(item, but=source)
            case Resign():
                self._inbox.resignations[said.writer] = item
                self._courier.broadcast(item, but=source)
            case Presence():
                self._presences.heard[said.writer] = Heard(item, said, now)
                if passes_on:
                    self._courier.relay_presence(item, said.writer, but=source)
            case Chat() | Note() | Status():
                self._company.hear(item, said, now)
                if passes_on:
                    self._courier.relay(item, said.writer, but=source)
        return said

    def admit_vote(self, aside: Aside, source: int, now: float) -> None:
        """Keep a vote that comes whole, if all of its stayers have signed it.

        Raises `Malformed` if it holds something that is not a statement.
        """
        if self._inbox.has_vote(aside.items, source):
            return
        if not self._vote_rates.setdefault(source, RateLimit(*VOTE_RATE)).spend(now):
            return
        said = [each for item in aside.items if (each := read(item, self._chain.lineup.version))]
        vote = CarriedVote.read(aside.items, said) if said else None
        # Any item beyond the stayers' own, even one that I cannot read, is among `resignations`.
        if vote and not vote.resignations and all(map(self._chain.is_authentic, vote.votes, said)):
            self._inbox.hold_vote(vote, source)

    def _spend(self, computer: int, said: Statement, now: float) -> bool:
        """Charge this computer for sending it. A signature that I wait for is free."""
        if said.tag not in RATES or (isinstance(said, Drop) and said in self._inbox.awaited):
            return True
        account = computer, said.tag, said.writer
        return self._rates.setdefault(account, RateLimit(*RATES[said.tag])).spend(now)

    def _is_new(self, item: Signed, said: Statement, source: int) -> bool:
        chain = self._chain
        match said:
            case Entry():
                if source not in chain.state.writers and self._would_void_the_game(said):
                    return False
                known = chain.is_known(item, said)
                return not known and self._inbox.has_room(said, source, chain.state.step)
            case Drop():
                return self._inbox.would_keep(said)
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
