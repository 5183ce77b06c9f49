"""Who is holding the game up, for how long, and whether I am willing to go on without them."""

from collections.abc import Collection

from p2p_sequence.table.gossip.presence import QUIET

GRACE = 1.5
"""Seconds for a link to come back before anyone is told."""
PATIENCE = 5.0
"""Seconds for a share, which needs no thought."""
VOTE_PATIENCE = QUIET + PATIENCE
"""Seconds for a signature, whose signer may first have to find that one of its links is dead."""
SHUFFLE_PATIENCE = 20.0
"""Seconds for a step that may come behind eleven shuffle proofs on a slow computer."""
MOVE_PATIENCE = 120.0
"""Seconds before people may vote against a player who is connected but does not move."""
RECENTLY = 30.0


class Holdup:
    def __init__(self, wait: float | None, now: float) -> None:
        """With a `wait`, I agree by myself after that long. With none, a person decides."""
        self.unreachable: dict[int, float] = {}
        """Since when."""
        self.stalling: frozenset[int] = frozenset()
        self.droppable: frozenset[int] = frozenset()
        self.consent: frozenset[int] = frozenset()
        self.since = now
        """When the present wait began."""
        self._wait = wait
        self._woke = now
        self._last_gone: dict[int, float] = {}
        self._overdue = False
        self._awaited: dict[int, float] = {}

    def restart(self, now: float) -> None:
        """After a sleep, the silence was mine, and is held against nobody."""
        self.since = self._woke = now
        self.unreachable = dict.fromkeys(self.unreachable, now)

    def gave_cause(self, seats: Collection[int], now: float) -> bool:
        """Whether these seats could honestly have thought of late that I was holding them up."""
        apart = max(self._woke, *(self._last_gone.get(seat, self._woke) for seat in seats))
        return self._overdue or now - apart < RECENTLY

    def review(
        self,
        now: float,
        missing: Collection[int],
        unreachable: Collection[int],
        patience: float | None,
        voting: bool,
    ) -> None:
        """`patience` is None for a move, over which a player may think."""
        self.unreachable = {seat: self.unreachable.get(seat, now) for seat in unreachable}
        self._awaited = {seat: max(self._awaited.get(seat, now), self.since) for seat in missing}
        waited = {seat: now - at for seat, at in self._awaited.items() if seat not in unreachable}
        gone = {seat: now - at for seat, at in self.unreachable.items() if now - at >= GRACE}
        silent = {seat: late for seat, late in waited.items() if patience and late >= patience}
        self._last_gone.update(dict.fromkeys(gone, now))
        # Half, since their clocks may have started before mine.
        self._overdue = now - self.since >= (patience or MOVE_PATIENCE) / 2
        # A vote needs everyone who is left, so once one seat stalls, all the absent ones do.
        held_up = voting or any(seat in gone or seat in silent for seat in missing)
        lateness = {**gone, **silent} if held_up else {}
        self.stalling = self.droppable = frozenset(lateness)
        if self._wait is not None:
            self.consent = frozenset(seat for seat, late in lateness.items() if late >= self._wait)
        elif missing and now - self.since >= MOVE_PATIENCE:
            self.droppable = self.droppable.union(missing, gone)
        self.consent &= self.droppable
