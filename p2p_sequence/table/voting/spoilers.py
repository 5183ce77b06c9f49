"""Finding the stayers whose stances keep a vote from ever coming to rest.

A stance binds nobody, so a cheat can show each computer another, or keep the ballot rising so that
no two honest computers are ever at the same one. Either makes honest computers seem to be at fault.
But an honest stance never goes back, and is seldom the first at a new ballot.
"""

from collections import Counter

from p2p_sequence.table.gossip.presence import Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.voting.vote import CLIMB, Vote
from p2p_sequence.wire.signed import Presence, Signed

LEADS = 16
"""How often a stayer may be the first at a higher ballot, at one head."""
RELAPSES = 4
"""How many of a stayer's starts may begin behind an earlier one, as an old copy's do."""


class Spoilers:
    def __init__(self, chain: Chain, presences: Presences, vote: Vote) -> None:
        """It serves for the head of this vote."""
        self.vote = vote
        self._chain = chain
        self._presences = presences
        self._first: dict[int, Presence] = {}
        self._highest: Counter[int] = Counter()
        self._leads: Counter[int] = Counter()
        self._two_faced: set[int] = set()
        self._relapses: dict[int, dict[int, Presence]] = {}
        """For each stayer, by the start that went back, the presence that it went back on."""

    @property
    def found(self) -> set[int]:
        """One that is out of my reach counts too, unless it may only be following another."""
        mine = self.vote.current
        found = self._two_faced | {peer for peer, leads in self._leads.items() if leads >= LEADS}
        found |= {peer for peer in self._relapses if self._stays_back(peer)}
        top = self._top if found.issubset(mine.leavers) else None
        return found | {
            peer
            for peer, ballot in self._highest.items()
            if ballot > mine.number + CLIMB and (ballot == top or peer in mine.leavers)
        }

    def witness(self, item: Signed, said: Presence) -> bool:
        """Take any presence, however old. True if it counts against its writer.

        That is so only a few times at each head, so all such can be passed on.
        """
        peer, here = said.writer, said.parent == self.vote.parent
        retreats = [] if peer in self._two_faced else self._retreats(said)
        lies = any(earlier.boot == later.boot for earlier, later in retreats)
        known = self._relapses.get(peer, {})
        relapses = {later.boot: earlier for earlier, later in retreats if later.boot not in known}
        rises = here and said.stance.ballot > self._highest[peer]
        if not (lies or relapses or rises or (here and peer not in self._first)):
            return False
        if peer not in self.vote.others or not self._chain.is_authentic(item, said):
            return False
        leads = rises and self._takes_the_lead(said)
        if here:
            self._first.setdefault(peer, said)
        if rises:
            self._highest[peer] = said.stance.ballot
        if leads:
            self._leads[peer] += 1
        if relapses:
            self._relapses[peer] = known | relapses
        if lies or len(known | relapses) >= RELAPSES:
            self._two_faced.add(peer)
        return lies or leads or bool(relapses)

    @property
    def _top(self) -> int:
        mine = self.vote.current
        theirs = (ballot for peer, ballot in self._highest.items() if peer not in mine.leavers)
        return max([mine.number, *theirs])

    def _takes_the_lead(self, said: Presence) -> bool:
        """Whoever seems to lead may only be following a spoiler, or one of my leavers."""
        leavers = self.vote.current.leavers
        if said.writer in leavers or not self.found.issubset(leavers):
            return False
        return said.stance.ballot > self._top and set(leavers).issubset(said.stance.leavers)

    def _retreats(self, said: Presence) -> list[tuple[Presence, Presence]]:
        """Each earlier and later presence, of which this is one, where the later goes back."""
        known = filter(None, (self._first.get(said.writer), self._presences.presence(said.writer)))
        return [
            (earlier, later)
            for other in known
            if self.vote.parent in (said.parent, other.parent)
            for earlier, later in ((said, other), (other, said))
            if (earlier.boot, earlier.beat) <= (later.boot, later.beat)
            if _goes_back(earlier, later)
        ]

    def _stays_back(self, peer: int) -> bool:
        """An old copy soon stands where its later run stood, and is then no spoiler."""
        latest = self._presences.presence(peer)
        abandoned = self._relapses[peer].values()
        return latest is not None and any(_goes_back(each, latest) for each in abandoned)


def _goes_back(earlier: Presence, later: Presence) -> bool:
    if earlier.step != later.step:
        return earlier.step > later.step or later.drops[: len(earlier.drops)] != earlier.drops
    if (earlier.parent, earlier.drops) != (later.parent, later.drops) or earlier.done > later.done:
        return True
    before, after = earlier.stance, later.stance
    return (
        before.ballot > after.ballot
        or (before.ballot == after.ballot and before.leavers != after.leavers)
        or any(ballot < before.ballot and ballot not in before.signed for ballot in after.signed)
    )
