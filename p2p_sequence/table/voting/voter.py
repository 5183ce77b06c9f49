"""Going on without a seat: from what I want, through the vote, to a Drop on the chain."""

from collections.abc import Collection, Iterable

from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.gossip.presence import QUIET, Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.charter import peers_of
from p2p_sequence.table.log.referee import step_hash
from p2p_sequence.table.voting.holdup import Holdup
from p2p_sequence.table.voting.vote import Ballot, Vote
from p2p_sequence.wire.codec import changed, encode
from p2p_sequence.wire.signed import Drop, Presence, Signed, Stance


class Voter:
    def __init__(self, me: int, chain: Chain, inbox: Inbox, presences: Presences) -> None:
        self._me = me
        self._chain = chain
        self._inbox = inbox
        self._presences = presences
        self._peer_of = peers_of(chain.charter)
        self._vote = Vote(b"", ())
        self.deserters: set[int] = set()
        """Seats that have signed away the rest of us while too few to speak for the table."""
        self._spurned: set[int] = set()
        """Half of the table, which signed us away for no cause. Hanging up does not make one."""

    @property
    def vote(self) -> Vote:
        """Each head has a vote of its own."""
        if self._vote.parent != self._chain.state.head:
            self._vote = Vote(self._chain.state.head, self.others)
        return self._vote

    @property
    def others(self) -> list[int]:
        return sorted(self._peers(self._chain.state.seats) - {self._me})

    @property
    def frozen(self) -> bool:
        """A Drop that I signed may yet complete, so the chain must not move otherwise."""
        return bool(self.vote.signed) and not self._chain.decided

    @property
    def quitters(self) -> set[int]:
        """Seats that need nobody's patience, since they have said that they are gone."""
        return {*self._inbox.resignations, *self.deserters}.intersection(self._chain.state.seats)

    def review(self, consent: Collection[int], now: float) -> None:
        peers = self._peers({*consent, *self.quitters}) - {self._me}
        wanted = [seat for seat in self._chain.state.seats if self._peer_of[seat] in peers]
        if self._chain.may_drop and (wanted or self.vote.current.leavers):
            self.vote.review(wanted, self.stances(), self._went_elsewhere, now)

    def stances(self) -> dict[int, Stance]:
        head = self._chain.state.head
        here = (each for each in self._latest() if each.parent == head and not each.done)
        return {each.seat: each.stance for each in here}

    def drop(self, ballot: Ballot) -> Drop:
        state = self._chain.state
        stayers = tuple(seat for seat in state.seats if seat not in ballot.leavers)
        return Drop(state.table, self._me, state.step, state.head, *ballot, stayers)

    def unsigned(self) -> list[int]:
        return self._inbox.unsigned(self.drop(self.vote.signed[-1]))

    def answerable(self, away: Collection[int]) -> list[int]:
        """Those who have not signed, less any who may be waiting for word from one who is away."""
        stayers = self.drop(self.vote.signed[-1]).stayers
        excused = any(seat in away for seat in stayers)
        return [seat for seat in self.unsigned() if seat in away or not excused]

    def is_afoot(self, awaited: Collection[int]) -> bool:
        """Whether the game waits for a vote. A mover who wants one does not move."""
        stances = self.stances()
        theirs = (stances.get(self._peer_of[seat]) for seat in awaited)
        return self.frozen or bool(self.quitters) or any(each and each.leavers for each in theirs)

    def carried(self) -> Drop | None:
        """Only my largest counts: the stayers of that one may complete it, whatever I do."""
        return self.drop(self.vote.signed[-1]) if self.frozen and not self.unsigned() else None

    def ousting(self, holdup: Holdup, now: float) -> Drop | None:
        """A complete Drop that leaves me out, if its signers speak for the table."""
        seats = set(self._chain.state.seats)
        pledged = self.vote.signed[-1].leavers if self.vote.signed else ()
        for drop in self._inbox.carried():
            signers = seats.intersection(drop.stayers)
            uncovered = seats.difference(drop.stayers, drop.leavers, pledged)
            if self._me not in drop.leavers or self._me in signers or uncovered or not signers:
                continue
            # A cheat can hold back its signature until the others have given the ballot up.
            if any(self._chain.went_on(seat, drop.step) for seat in signers):
                continue
            # One cheat must not be able to send home two honest players who can still play.
            here = (s for s in seats - signers if now - holdup.unreachable.get(s, now) < QUIET)
            margin = len(self._peers(signers)) - len(self._peers(here))
            if margin == 0 and not holdup.gave_cause(signers, now):
                self._spurned = signers
            if margin > 0 or (margin == 0 and signers != self._spurned):
                return drop
            self.deserters |= signers
        return None

    def _went_elsewhere(self, peer: int, ballot: Ballot) -> bool:
        """Whether this peer has shown that it left my head without signing this ballot."""
        presence, drops = self._presences.presence(peer), tuple(self._chain.drops.values())
        if presence is None or presence.step < self._chain.state.step:
            return False
        if presence.step == self._chain.state.step:
            # It has seen a cheat, which it cannot do while it has a ballot open.
            return presence.done
        # A larger Drop proves nothing: it may have signed both, and someone may complete mine.
        smaller = (self._hash(each) for each in self.vote.signed if each < ballot)
        return presence.drops[: len(drops) + 1] in (drops, *((*drops, each) for each in smaller))

    def _hash(self, ballot: Ballot) -> bytes:
        drop = self.drop(ballot)
        return step_hash(Signed(encode(changed(drop, seat=seat)), b"") for seat in drop.stayers)

    def _latest(self) -> list[Presence]:
        return [each for peer in self.others if (each := self._presences.presence(peer))]

    def _peers(self, seats: Iterable[int]) -> set[int]:
        return {self._peer_of[seat] for seat in seats}
