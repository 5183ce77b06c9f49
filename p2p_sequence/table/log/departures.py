"""Complete votes to go on without some writers, and the state in which one can stand."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from p2p_sequence.table.events import Departure
from p2p_sequence.table.log.charter import Lineup
from p2p_sequence.table.log.state import State
from p2p_sequence.wire.signed import Drop, Resign, Signed, Statement


class CarriedVote(NamedTuple):
    """A Drop that all of its stayers have signed."""

    drop: Drop
    votes: tuple[Signed, ...]
    resignations: tuple[Signed, ...] = ()

    @staticmethod
    def read(items: Sequence[Signed], said: Sequence[Statement]) -> "CarriedVote | None":
        """None unless these are the votes in order, and then any resignations in order."""
        drop = said[0]
        if not isinstance(drop, Drop):
            return None
        count = len(drop.stayers)
        resigned = {each.writer: each for each in said[count:] if confirms(each, drop)}
        expected: list[Statement] = [replace(drop, seat=writer) for writer in drop.stayers]
        expected += [resigned[writer] for writer in drop.leavers if writer in resigned]
        if list(said) != expected:
            return None
        return CarriedVote(drop, tuple(items[:count]), tuple(items[count:]))

    @property
    def is_claim(self) -> bool:
        return len(self.resignations) < len(self.drop.leavers)

    def is_by_majority(self, lineup: Lineup) -> bool:
        """Computers are counted, so that bots and extra seats add no weight."""
        signers = lineup.computers_of(self.drop.stayers)
        return 2 * len(signers) > len(signers | lineup.computers_of(self.drop.leavers))

    def describe(self, lineup: Lineup, state: State, *, followed: bool) -> Departure:
        """`state` is the one at this vote's parent."""
        holders = list(enumerate(lineup.holders))
        return Departure(
            leavers=tuple(seat for seat, writer in holders if writer in self.drop.leavers),
            signers=tuple(seat for seat, writer in holders if writer in self.drop.stayers),
            moves=state.moves,
            resigned=not self.is_claim,
            majority=self.is_by_majority(lineup),
            followed=followed,
        )


def confirms(said: Statement, drop: Drop) -> bool:
    """Whether this is a resignation that had been made by the time of this Drop."""
    return isinstance(said, Resign) and said.step <= drop.step


def fits(drop: Drop, state: State) -> bool:
    """Whether matching Drops from all of its stayers could replace this state's open step.

    Nobody can be said to leave a table that they never agreed to, or a finished game.
    """
    return (
        (drop.step, drop.parent) == (state.step, state.head)
        and state.phase != "agree"
        and not state.game.result
        and bool(drop.leavers)
        and tuple(sorted(drop.leavers + drop.stayers)) == state.writers
    )
