"""The stayers that keep a vote from being signed, and for how long each has.

A Drop needs all who stay, so without this one of them could stop the game for good by doing
nothing. What each computer wants is its own affair, until someone has resigned or a majority is of
one mind.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import TypeAlias

from p2p_sequence.table.voting.holdup import MAJORITY_PATIENCE, STANCE_PATIENCE
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.signed import Stance

NO_STANCE = Stance(0, (), ())

_Debts: TypeAlias = Mapping[int, Collection[int]]
"""For each computer that stays, those whose accounts it lacks after resuming."""


class Holdouts:
    def __init__(self, voter: Voter) -> None:
        self._voter = voter
        self._vote = voter.vote
        self._since: dict[tuple[int, float], float] = {}
        """By computer, and by the seconds that it is allowed for that fault."""
        self._reached: dict[tuple[int, ...], int] = {}
        """My last ballot for each set of leavers."""

    @property
    def awaited(self) -> set[int]:
        return {peer for peer, _ in self._since}

    def restart(self, now: float) -> None:
        self._since = dict.fromkeys(self._since, now)

    def review(self, away: Collection[int], owed: _Debts, now: float) -> dict[int, float]:
        """The computers that are late, each with how long I have waited for it."""
        vote = self._voter.vote
        if vote is not self._vote:
            self._vote, self._since, self._reached = vote, {}, {}
        self._reached[vote.current.leavers] = vote.current.number
        faults = (*self._debtors(owed), *self._faults(away, owed))
        self._since = {fault: self._since.get(fault, now) for fault in faults}
        waits = sorted((now - since, *fault) for fault, since in self._since.items())
        return {peer: waited for waited, peer, allowed in waits if waited >= allowed}

    def _debtors(self, owed: _Debts) -> Iterator[tuple[int, float]]:
        """One that has resumed can name only all who owe it an account, so each holds up a vote."""
        debtors = {debtor for each in owed.values() for debtor in each}
        stances = self._voter.all_stances().values() if debtors else ()
        if self._voter.quitters or any(each and each.leavers for each in stances):
            yield from ((debtor, STANCE_PATIENCE) for debtor in debtors)

    def _faults(self, away: Collection[int], owed: _Debts) -> Iterator[tuple[int, float]]:
        voter, mine = self._voter, self._vote.current
        if not mine.leavers:
            return
        quitters, spoilers = voter.quitters, voter.spoilers.found
        voters = {c: each for c, each in voter.all_stances().items() if c not in quitters}
        stances = {c: each or NO_STANCE for c, each in voters.items() if c not in away}
        settled = _settled(stances, mine.leavers, (voter.me, *voter.others), len(voters))
        is_due = bool(quitters) or not settled.isdisjoint(mine.leavers)
        for peer, stance in stances.items():
            # It cannot take my stance while I spare one who owes it an account.
            if peer == voter.me or not set(owed[peer]).issubset(mine.leavers):
                continue
            spoils = peer in spoilers and (voter.frozen or not spoilers.issuperset(mine.leavers))
            needs_no_thought = quitters.issuperset(owed[peer])
            if spoils or (needs_no_thought and not quitters.issubset(stance.leavers)):
                yield peer, STANCE_PATIENCE
            differs = settled.intersection({*stance.leavers} ^ {*mine.leavers}) - {peer}
            # While a spoiler stays, the ballot may rise faster than an honest computer follows.
            lags = spoilers.issubset(stance.leavers) and self._lags(peer, stance)
            if is_due and (differs or lags):
                yield peer, MAJORITY_PATIENCE

    def _lags(self, peer: int, stance: Stance) -> bool:
        """It will not come up to my ballot. Once I have named it, that is the one that I left."""
        leavers = self._vote.current.leavers
        comparable = stance.leavers == leavers or peer in leavers
        return comparable and stance.ballot < self._reached.get(stance.leavers, 0)


def _settled(
    stances: Mapping[int, Stance], leavers: Collection[int], computers: Collection[int], voters: int
) -> set[int]:
    """The computers that a majority of the voters names if I do, or spares if I do."""
    return {
        computer
        for computer in computers
        if 2 * sum((computer in each.leavers) == (computer in leavers) for each in stances.values())
        > voters
    }
