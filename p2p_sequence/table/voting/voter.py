"""Going on without a computer: from what I want, through the vote, to a Drop that has carried."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.gossip.presence import Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.departures import CarriedVote
from p2p_sequence.table.log.referee import step_hash
from p2p_sequence.table.voting.spoilers import Spoilers
from p2p_sequence.table.voting.vote import Ballot, Vote
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.signed import Drop, Presence, Signed, Stance


class Voter:
    def __init__(self, me: int, chain: Chain, inbox: Inbox, presences: Presences) -> None:
        self.me = me
        self._chain = chain
        self._lineup = chain.lineup
        self._inbox = inbox
        self._presences = presences
        self._vote = Vote(b"", ())
        self._spoilers = Spoilers(chain, presences, self._vote)
        self.deserters: set[int] = set()
        """Writers that have signed me away while too few to speak for the table."""
        self.unheard: Collection[int] = ()
        """Computers that may hold ballots of mine that I have forgotten, as I have just resumed."""

    @property
    def vote(self) -> Vote:
        """Each head has a vote of its own."""
        if self._vote.parent != self._chain.state.head:
            computers = self._lineup.computers_of(self._chain.state.writers)
            self._vote = Vote(self._chain.state.head, sorted(computers - {self.me}))
        return self._vote

    @property
    def spoilers(self) -> Spoilers:
        if self._spoilers.vote is not self.vote:
            self._spoilers = Spoilers(self._chain, self._presences, self.vote)
        return self._spoilers

    @property
    def others(self) -> Sequence[int]:
        """The other computers that stay."""
        return self.vote.others

    @property
    def frozen(self) -> bool:
        """A Drop that I signed may yet complete, so the chain must not move otherwise."""
        return bool(self.vote.signed) and not self._chain.decided

    @property
    def quitters(self) -> set[int]:
        """Writers that need nobody's patience, since they have said that they are gone."""
        return {*self._inbox.resignations, *self.deserters}.intersection(self._chain.state.writers)

    def witness(self, item: Signed, presence: Presence) -> bool:
        return self.spoilers.witness(item, presence)

    def review(self, consent: Collection[int], now: float, spared: int | None) -> None:
        """I sign nothing yet against the `spared` writer, a slow mover whose warning still runs."""
        if not self._chain.may_drop or not (consent or self.quitters or self.vote.current.leavers):
            return
        computers = self._lineup.computers_of({*consent, *self.quitters}) - {self.me}
        if not computers.issuperset(self.unheard):
            # A new stance could contradict one that those who would stay have had from me.
            if not set(self.vote.current.leavers).issuperset(self.unheard):
                return
            computers = set()
        wanted = set(self._lineup.writers_of(computers)).intersection(self._chain.state.writers)
        self.vote.review(wanted, self.stances(), self._went_elsewhere, now, spared not in wanted)

    def stances(self) -> dict[int, Stance]:
        head = self._chain.state.head
        here = (each for each in self._latest() if each.parent == head and not each.done)
        return {each.writer: each.stance for each in here}

    def all_stances(self) -> dict[int, Stance | None]:
        """For every computer that stays, mine included. None for one that is at another head."""
        return {**dict.fromkeys(self.others), **self.stances(), self.me: self.vote.stance}

    def strayed(self) -> set[int]:
        """The computers that have taken a Drop that I never will, and so sit at another table.

        A cheat can bring that about by giving its signature to some stayers only.
        """
        mine = self._chain.drop_hashes
        return {
            each.writer
            for each in self._latest()
            if each.drops != mine and not self._may_meet(each, mine)
        }

    def drop(self, ballot: Ballot) -> Drop:
        state = self._chain.state
        stayers = tuple(writer for writer in state.writers if writer not in ballot.leavers)
        return Drop(state.table, self.me, state.step, state.head, *ballot, stayers)

    def unsigned(self) -> list[int]:
        return self._inbox.unsigned(self.drop(self.vote.signed[-1]))

    def answerable(self, away: Collection[int]) -> list[int]:
        """Those who have not signed, less any who may be waiting on a spoiler or an absentee."""
        stayers = self.drop(self.vote.signed[-1]).stayers
        excused = not self.spoilers.found.union(away).isdisjoint(stayers)
        return [writer for writer in self.unsigned() if writer in away or not excused]

    def is_afoot(self, awaited: Collection[int]) -> bool:
        """Whether the game waits for a vote. A mover who wants one does not move."""
        stances = self.stances()
        theirs = (stances.get(computer) for computer in self._lineup.computers_of(awaited))
        return self.frozen or bool(self.quitters) or any(each and each.leavers for each in theirs)

    def carried(self) -> CarriedVote | None:
        """Only my largest counts: the stayers of that one may complete it, whatever I do."""
        if not self.frozen or self.unsigned():
            return None
        return self._inbox.carried(self.drop(self.vote.signed[-1]))

    def _may_meet(self, theirs: Presence, mine: tuple[bytes, ...]) -> bool:
        """Whether one of us is only behind the other, given that our Drops differ."""
        if len(theirs.drops) < len(mine):
            return self._chain.has(theirs.step, theirs.parent)
        live = ((*mine, self._hash(ballot)) for ballot in self.vote.signed)
        return theirs.drops[: len(mine) + 1] in live

    def _went_elsewhere(self, peer: int, ballot: Ballot) -> bool:
        """Whether this peer has shown that it left my head without signing this ballot."""
        presence, drops = self._presences.presence(peer), self._chain.drop_hashes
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
        return step_hash(Signed(encode(replace(drop, seat=each)), b"") for each in drop.stayers)

    def _latest(self) -> list[Presence]:
        heard = self._presences.heard
        return [heard[peer].presence for peer in self.others if peer in heard]
