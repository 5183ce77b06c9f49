"""The half minute that a connected player has to move in, once the others have voted them out.

No message carries the warning. The mover sees the others' stances, and they do not sign until
their stances have stood for long enough. So it works at a table of either version.
"""

from collections.abc import Mapping

from p2p_sequence.wire.signed import Stance

WARNING = 30.0


class MoveWarning:
    def __init__(self, me: int) -> None:
        self.given = False
        self.ends: float | None = None
        """Set while all who would stay agree."""
        self._me = me

    def review(self, mover: int | None, stances: Mapping[int, Stance | None], now: float) -> None:
        """`mover` is the computer that could be warned. `stances` has every computer that stays."""
        against = {c: each for c, each in stances.items() if each and mover in each.leavers}
        self.given = bool(against)
        # A voter counts from its own vote, since a cheat may not have shown the mover its own.
        ballots = (each for c, each in against.items() if self._me in (c, mover))
        if not any(stances.keys() <= {*against, *ballot.leavers} for ballot in ballots):
            self.ends = None
        elif self.ends is None:
            self.ends = now + WARNING

    def has_run_out(self, now: float) -> bool:
        return self.ends is not None and now >= self.ends
