"""My part in the vote to go on without some writers, at one head of the chain.

Once I sign a Drop, someone may complete it without my hearing, so I write nothing until I know
its fate. Ballot numbers make that knowable. A peer names one set of leavers for each ballot, and
signs only its current one, and completes only its largest. So a stayer who has moved to a higher
ballot without signing mine, or to a later step by entries or by a smaller Drop, proves that mine
is dead.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from p2p_sequence.rate_limit import RateLimit
from p2p_sequence.wire.rows import Voted
from p2p_sequence.wire.signed import Stance

CLIMB = 64
CLIMBS = (2, 16)
"""I follow another's ballot so far at a time, and so often: a second, and in a burst.

A fixed ceiling would let a cheat strand honest peers above it, and with no limit it could make the
field overflow.
"""


class Ballot(NamedTuple):
    number: int
    leavers: tuple[int, ...]


class Vote:
    def __init__(self, parent: bytes, others: Sequence[int]) -> None:
        """`others` are the other computers that are still at the table."""
        self.parent = parent
        self.current = Ballot(0, ())
        self.signed: list[Ballot] = []
        """Those that may yet complete. Each has more leavers than the one before."""
        self.others = others
        self._climbs = RateLimit(*CLIMBS)

    @property
    def stance(self) -> Stance:
        return Stance(*self.current, tuple(ballot.number for ballot in self.signed))

    @property
    def status(self) -> tuple[Ballot, ...]:
        """Changes whenever `stance` does, and is cheap enough to compare after every message."""
        return self.current, *self.signed

    def saved(self) -> Voted:
        return Voted(self.parent, self.stance, tuple(ballot.leavers for ballot in self.signed))

    def restore(self, row: Voted) -> None:
        self.current = Ballot(row.stance.ballot, row.stance.leavers)
        self.signed = list(map(Ballot, row.stance.signed, row.leavers))

    def review(
        self,
        wanted: Collection[int],
        stances: Mapping[int, Stance],
        went_elsewhere: Callable[[int, Ballot], bool],
        now: float,
        may_sign: bool = True,
    ) -> None:
        """Bring my stance up to date with my wishes and the other peers' stances at this head."""
        self.signed = [
            ballot
            for ballot in self.signed
            if not any(
                went_elsewhere(peer, ballot) or _passed_over(stances.get(peer), ballot)
                for peer in self._stayers(ballot)
            )
        ]
        pledged = self.signed[-1].leavers if self.signed else ()
        leavers = tuple(sorted({*wanted, *pledged}))
        if leavers != self.current.leavers:
            self.current = Ballot(self.current.number + 1, leavers)
        if not leavers:
            return
        theirs = [stances.get(peer) for peer in self._stayers(self.current)]
        alike = (each.ballot for each in theirs if each and each.leavers == leavers)
        gap = max(alike, default=0) - self.current.number
        if gap > 0 and self._climbs.spend(now):
            self.current = Ballot(self.current.number + min(gap, CLIMB), leavers)
        if (
            may_sign
            and leavers != pledged
            and all(_backs(stance, self.current) for stance in theirs)
        ):
            self.signed.append(self.current)

    def _stayers(self, ballot: Ballot) -> list[int]:
        return [peer for peer in self.others if peer not in ballot.leavers]


def _backs(stance: Stance | None, ballot: Ballot) -> bool:
    return stance is not None and (
        (stance.ballot, stance.leavers) == ballot or ballot.number in stance.signed
    )


def _passed_over(stance: Stance | None, ballot: Ballot) -> bool:
    return (
        stance is not None and stance.ballot > ballot.number and ballot.number not in stance.signed
    )
