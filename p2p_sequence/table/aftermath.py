"""After the result: when to stop writing, when to go, and whom to look for until then."""

from p2p_sequence.table.gossip.presence import Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.voting.voter import Voter

CLOSE_TIMEOUT = 5.0
"""Seconds after the result for the optional Close and Show steps."""
LINGER = 8.0
"""Seconds after the result for which I stay for a computer that may not have seen it."""
DISPUTE_LINGER = 1.0
"""Seconds for a winning move to arrive that the losers have raced with a vote."""


class Aftermath:
    def __init__(self, chain: Chain, presences: Presences, voter: Voter) -> None:
        self.since: float | None = None
        """When the present result came."""
        self._chain = chain
        self._presences = presences
        self._voter = voter

    @property
    def cheat(self) -> int | None:
        cheats = self._chain.cheats
        return self._chain.lineup.computer_of[cheats[0].writer] if cheats else None

    def is_done(self, now: float) -> bool:
        """I will write nothing more."""
        chain = self._chain
        if not chain.decided:
            return False
        ended = chain.state.phase == "done" or chain.accusation is not None or chain.disputed
        return ended or self._has_lasted(CLOSE_TIMEOUT, now)

    def is_finished(self, now: float) -> bool:
        """The game is over, and nobody needs me any longer."""
        if not self.is_done(now):
            return False
        others = (self._presences.presence(c) for c in self._voter.others if c != self.cheat)
        waited = self._has_lasted(DISPUTE_LINGER if self._chain.disputed else LINGER, now)
        return waited or all(each and each.done for each in others)

    def has_result(self, computer: int) -> bool:
        """Whether it has shown that it knows how the game ended, or need not be told."""
        chain, presence = self._chain, self._presences.presence(computer)
        if chain.disputed or computer == self.cheat:
            return True
        if not chain.state.game.result:
            return presence is not None and presence.done
        # At most the Close and Show steps, and the open one after them, have a result.
        closing = (state.step for state in chain.states[-3:] if state.game.result)
        return any(
            computer in chain.entries(step) or (presence and chain.has(step, presence.parent))
            for step in closing
        )

    def seeks(self, computer: int, now: float) -> bool:
        if computer in self._voter.others:
            return not (self.is_finished(now) and self.has_result(computer))
        # One whom I claimed had left may have an ending that I missed.
        claims = (self._chain.drops[step].drop for step in self._chain.claims)
        return self._chain.decided and any(computer in drop.leavers for drop in claims)

    def _has_lasted(self, seconds: float, now: float) -> bool:
        return self.since is not None and now - self.since >= seconds
