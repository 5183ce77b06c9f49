"""All that depends on how long I have waited: who is away, who is slow, and the turn clock."""

from collections.abc import Collection
from typing import Protocol

from p2p_sequence.table.company import Company
from p2p_sequence.table.events import TableEvent, Waiting, Warned
from p2p_sequence.table.gossip.presence import Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.state import State
from p2p_sequence.table.turn_clock import TurnClock
from p2p_sequence.table.voting import holdup
from p2p_sequence.table.voting.holdouts import Holdouts
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.table.voting.warning import MoveWarning

CALM = 0.2
"""Seconds for which a review that found nothing amiss holds, while only entries arrive."""


class Resuming(Protocol):
    """What patience needs to know of the computers that wait after resuming, mine included."""

    @property
    def ahead(self) -> set[int]: ...

    def debtors(self, asker: int, away: Collection[int], now: float) -> Collection[int]: ...

    def answerable(
        self, missing: Collection[int], away: Collection[int], now: float
    ) -> list[int]: ...


class Patience:
    def __init__(
        self,
        me: int,
        chain: Chain,
        presences: Presences,
        voter: Voter,
        company: Company,
        resumption: Resuming,
        wait: float | None,
        now: float,
    ) -> None:
        self.holdup = holdup.Holdup(wait, now)
        self.warning = MoveWarning(me)
        self.paused = False
        self.clock = TurnClock(chain)
        self.spared: int | None = None
        """The mover's writer, while it is connected and its warning has not run out."""
        self._me = me
        self._mine = chain.lineup.writers_of([me])
        self._chain = chain
        self._presences = presences
        self._voter = voter
        self._company = company
        self._holdouts = Holdouts(voter)
        self._resumption = resumption
        self._started = now
        self._calm: tuple[State, float] | None = None
        self._not_back: set[int] = set()

    def resume(self, *, i_stopped: bool) -> None:
        """Whoever stopped first never heard the others do so, and so expects all of them."""
        self._not_back = set(self._voter.others if i_stopped else self._company.stopped)

    def restart(self, now: float) -> None:
        """Time that passed while I slept, or on steps that are void, is held against nobody."""
        self.stir()
        self.holdup.restart(now)
        self._holdouts.restart(now)
        self.clock.restart()
        self.warning.ends = None

    def deadlines(self, now: float) -> list[float]:
        return [each for each in (self.clock.ends, self.warning.ends) if each and each > now]

    def stir(self) -> None:
        """Something other than an entry has come or gone."""
        self._calm = None

    def is_calm(self, now: float) -> bool:
        """Whether the last review still holds, so that each entry need not have its own."""
        return self._calm is not None and self._calm[0] is self._chain.state and now < self._calm[1]

    def review(self, now: float) -> list[TableEvent]:
        chain, voter = self._chain, self._voter
        # A Drop that I lack is no sign of another table, if a later run of mine has taken it.
        strayed = voter.strayed() - self._resumption.ahead
        here = {self._me, *self._presences.reachable(now, voter.others)} - strayed
        away = [each for each in chain.state.writers if chain.lineup.computer_of[each] not in here]
        self._not_back.intersection_update(away)
        expected = self._not_back or any(map(self._company.has_stopped, away))
        self.paused = bool(expected) and not chain.decided
        self.clock.run(now, paused=self.paused or bool(voter.unheard))
        events = [*self._review_holdup(away, now), *self._review_warning(away, now)]
        troubled = away or self.holdup.droppable or voter.quitters or voter.vote.current.leavers
        self._calm = None if troubled or chain.asides else (chain.state, now + CALM)
        return events

    def _review_holdup(self, away: list[int], now: float) -> list[TableEvent]:
        chain, voter, stalling = self._chain, self._voter, self.holdup.stalling
        owed = {it: self._resumption.debtors(it, away, now) for it in (self._me, *voter.others)}
        late = {} if chain.decided else self._holdouts.review(away, owed, now)
        missing = voter.answerable(away) if voter.frozen else self._answerable(away)
        missing = self._resumption.answerable(missing, away, now)
        missing = [] if chain.decided else [each for each in missing if each not in self._mine]
        voting = bool(away) and not chain.decided and voter.is_afoot(missing)
        expected = bool(self._not_back) and now - self._started < holdup.PAUSE_PATIENCE
        holdouts = {
            writer: waited
            for peer, waited in late.items()
            for writer in chain.lineup.writers_of([peer])
        }
        self.holdup.review(
            now, missing, away, self._allowed(), voting, expected, self.paused, holdouts
        )
        if self.holdup.stalling and self.holdup.stalling != stalling:
            return [Waiting(chain.state.seats_of(self.holdup.stalling))]
        return []

    def _answerable(self, away: list[int]) -> list[int]:
        """Those whose entries are missing, less any who wait with me for a holdout to vote."""
        chain, holdouts = self._chain, self._holdouts.awaited
        voting = {c for c, stance in self._voter.stances().items() if stance.leavers}
        suspects = {*away, *holdouts, *self._voter.vote.current.leavers}
        excused = voting - suspects if holdouts else ()
        return [each for each in chain.awaited if chain.lineup.computer_of[each] not in excused]

    def _allowed(self) -> float | None:
        """How long the open step may take."""
        state, clock = self._chain.state, self._chain.lineup.customs.clock
        if self._voter.frozen:
            return holdup.VOTE_PATIENCE
        if state.phase == "move":
            return clock + holdup.CLOCK_PATIENCE if clock and not self.paused else None
        return (
            holdup.PATIENCE if state.phase == "draw" and state.opened else holdup.SHUFFLE_PATIENCE
        )

    def _review_warning(self, away: list[int], now: float) -> list[TableEvent]:
        chain, state, voter, given = self._chain, self._chain.state, self._voter, self.warning.given
        writer = state.due[0] if state.phase == "move" and not chain.decided else None
        if writer is None or writer in away or writer in voter.quitters:
            self.warning.review(None, {}, now)
            self.spared = None
            return []
        # A vote from the time when the mover was away is about to be withdrawn, and is no warning.
        slow = writer in self._mine or writer in self.holdup.droppable
        stances = voter.all_stances() if slow else {}
        self.warning.review(chain.lineup.computer_of[writer] if slow else None, stances, now)
        self.spared = None if self.warning.has_run_out(now) else writer
        return [Warned(state.game.mover)] if self.warning.given and not given else []
