"""Decides what goes on which link: my own statements, relays, and catching up."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.table.gossip.inbox import WINDOW, Inbox
from p2p_sequence.table.gossip.presence import Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.departures import CarriedVote
from p2p_sequence.wire.link import Want
from p2p_sequence.wire.record import Aside
from p2p_sequence.wire.signed import Presence, Signed

FORK_DEPTH = 20
"""Steps. Two branches cannot both get further than this from where they parted."""

Gossip: TypeAlias = Signed | Want | Aside


class Courier:
    def __init__(self, chain: Chain, inbox: Inbox, presences: Presences) -> None:
        self.outbox: list[tuple[int, Gossip]] = []
        self._chain = chain
        self._inbox = inbox
        self._presences = presences
        self._answers: dict[int, RateLimit] = defaultdict(lambda: RateLimit(2, 10))
        self._asked: dict[int, set[int]] = defaultdict(set)
        self._handed_ending: set[int] = set()

    def send(self, peer: int, items: Iterable[Gossip]) -> None:
        self.outbox += ((peer, item) for item in items)

    def broadcast(self, item: Gossip, but: int | None = None) -> None:
        self.outbox += ((peer, item) for peer in self._neighbours() if peer != but)

    def broadcast_vote(self, vote: CarriedVote) -> None:
        for message in _in_full(vote):
            self.broadcast(message)

    def relay(self, item: Signed, author: int, but: int | None = None) -> None:
        """In a full mesh this sends nothing, as everyone hears from the author directly."""
        if needy := self._presences.unlinked_from(author) - {but}:
            self.outbox += ((peer, item) for peer in self._neighbours() if peer in needy)

    def relay_presence(self, item: Signed, author: int, but: int) -> None:
        """In a vote everyone gets it, so that a cheat cannot show each computer another stance."""
        if self._presences.is_voting_at(self._chain.state.head):
            needy = set(self._neighbours()) - {author, but}
            self.outbox += ((peer, item) for peer in sorted(needy))
        else:
            self.relay(item, author, but)

    def greet(self, peer: int, news: Iterable[Signed]) -> None:
        """What a new link may have missed and would not know to ask for."""
        self._asked.pop(peer, None)
        self._handed_ending.discard(peer)
        if peer in self._chain.state.writers:
            self.send(peer, (*self._loose_ends(), *news))
        else:
            self.tell_leavers([peer])

    def tell_leavers(self, peers: Iterable[int]) -> None:
        for peer in self._presences.links.keys() & peers:
            for vote in self._chain.drops.values():
                self.send(peer, _in_full(vote))

    def ask_once(self, peers: Iterable[int], step: int) -> None:
        """For peers that have gone on without me, and so send me no presence to compare."""
        for peer in self._presences.links.keys() & peers:
            if step not in self._asked[peer]:
                self._asked[peer].add(step)
                self.send(peer, [Want(step, ())])

    def hand_over_ending(self, peers: Iterable[int], now: float) -> None:
        """For peers that made a claim because they never saw how the game was played out."""
        for peer in (self._presences.links.keys() & peers) - self._handed_ending:
            self._handed_ending.add(peer)
            self.answer(peer, Want(max(0, self._chain.state.step - FORK_DEPTH), ()), now)

    def compare(self, theirs: Presence, voting: bool, now: float) -> None:
        """Ask a neighbour for whatever its presence shows that I lack."""
        chain, state, peer = self._chain, self._chain.state, theirs.writer
        if chain.played_out and len(theirs.drops) > len(chain.drops):
            self.hand_over_ending([peer], now)
        if theirs.step <= state.step and not chain.has(theirs.step, theirs.parent):
            # With other Drops behind us we are two tables. With the same ones, someone forked.
            if theirs.drops == chain.drop_hashes:
                self.send(peer, [Want(max(0, theirs.step - FORK_DEPTH), ())])
            return
        have = {*chain.written, *self._inbox.writers_at(state.step, state.head)}
        ahead = theirs.step > state.step and not have.issuperset(state.due)
        beside = theirs.step == state.step and not have.issuperset(theirs.written)
        # Evidence of a cheat shows in a presence only as an early end.
        ended = theirs.done and not chain.decided
        if ahead or beside or ended or voting:
            self.send(peer, [Want(state.step, tuple(sorted(have)))])

    def answer(self, peer: int, want: Want, now: float) -> None:
        chain = self._chain
        if not self._answers[peer].spend(now):
            return
        for number in range(want.step, min(want.step + WINDOW, chain.state.step + 1)):
            if number in chain.drops:
                self.send(peer, _in_full(chain.drops[number]))
                continue
            known = want.written if number == want.step else ()
            entries = chain.entries(number).items()
            self.send(peer, (item for writer, item in entries if writer not in known))
        self.send(peer, self._loose_ends())

    def _loose_ends(self) -> list[Gossip]:
        chain = self._chain
        return [
            *self._inbox.resignations.values(),
            *self._inbox.drops_from(chain.state.step),
            *(message for vote in chain.asides for message in _in_full(vote)),
            *chain.evidence,
        ]

    def _neighbours(self) -> list[int]:
        writers = self._chain.state.writers
        return [peer for peer in self._presences.links if peer in writers]


def _in_full(vote: CarriedVote) -> list[Gossip]:
    """Whole, so that no signer can crowd its part out, and in parts for a peer that skips that."""
    return [*vote.votes, *vote.resignations, Aside(vote.votes)]
