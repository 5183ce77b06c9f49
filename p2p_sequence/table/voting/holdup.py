"""Who is holding the game up, for how long, and whether I am willing to go on without them."""

from collections.abc import Collection, Mapping

from p2p_sequence.table.gossip.presence import QUIET

GRACE = 1.5
"""Seconds for a link to come back before anyone is told."""
PATIENCE = 5.0
"""Seconds for a share, which needs no thought."""
VOTE_PATIENCE = QUIET + PATIENCE
"""Seconds for a signature, whose signer may first have to find that one of its links is dead."""
SHUFFLE_PATIENCE = 20.0
"""Seconds for a step that may come behind eleven shuffle proofs on a slow computer."""
CLOCK_PATIENCE = 10.0
"""Seconds after the turn clock has run out, for the mover's computer to choose a move."""
MOVE_PATIENCE = 120.0
"""Seconds before people may vote against a player who is connected but does not move."""
STANCE_PATIENCE = SHUFFLE_PATIENCE
"""Seconds for a stance that needs no thought, from a computer that may first have to catch up."""
MAJORITY_PATIENCE = MOVE_PATIENCE
"""Seconds for a person to join a vote that a majority wants."""
PAUSE_PATIENCE = 300.0
"""Seconds after resuming a stopped game before people are offered a vote against the others."""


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
        self._awaited: dict[int, float] = {}

    def restart(self, now: float) -> None:
        """After a sleep, the silence was mine, and is held against nobody."""
        self.since = now
        self.unreachable = dict.fromkeys(self.unreachable, now)

    def review(
        self,
        now: float,
        missing: Collection[int],
        unreachable: Collection[int],
        patience: float | None,
        voting: bool,
        expected: bool,
        paused: bool,
        holdouts: Mapping[int, float],
    ) -> None:
        """`patience` is None for a move, over which a player may think.

        `expected` says that those who are away were meant to be, and have not had long to return.
        A game that is `paused` is held up by them, and not by whoever is to move.
        `holdouts` are late in the vote itself, each after that long a wait.
        """
        self.unreachable = {writer: self.unreachable.get(writer, now) for writer in unreachable}
        self._awaited = {
            writer: max(self._awaited.get(writer, now), self.since) for writer in missing
        }
        waited = {
            writer: now - at for writer, at in self._awaited.items() if writer not in unreachable
        }
        gone = {writer: now - at for writer, at in self.unreachable.items() if now - at >= GRACE}
        silent = {writer: late for writer, late in waited.items() if patience and late >= patience}
        # A vote needs everyone who is left, so once one writer stalls, all the absent ones do.
        held_up = voting or bool(holdouts) or any(it in gone or it in silent for it in missing)
        held_up |= paused and self._wait is None
        lateness = {**gone, **silent} if held_up else {}
        lateness |= {each: max(late, lateness.get(each, 0)) for each, late in holdouts.items()}
        self.stalling = self.droppable = frozenset(lateness)
        if self._wait is not None:
            self.consent = frozenset(
                writer for writer, late in lateness.items() if late >= self._wait
            )
        elif expected and not voting:
            self.droppable = frozenset()
        elif missing and not paused and now - self.since >= MOVE_PATIENCE:
            self.droppable = self.droppable.union(missing, gone)
        self.consent &= self.droppable
