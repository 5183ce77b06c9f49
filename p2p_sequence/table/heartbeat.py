"""My presence: what it says, and when the next one is due."""

from p2p_sequence.table.gossip.presence import Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.signed import Presence

HEARTBEAT = 1.5
NEWS_DELAY = 0.1
"""The least time between two presences, so that a burst of changes makes one."""


class Heartbeat:
    def __init__(
        self, me: int, chain: Chain, presences: Presences, voter: Voter, now: float
    ) -> None:
        self.boot = 0
        self._me = me
        self._chain = chain
        self._presences = presences
        self._voter = voter
        self.beats = 0
        self._beat_at = now - HEARTBEAT
        self._told: tuple[object, ...] = ()
        self._told_done = False

    def hasten(self) -> None:
        """A new link has heard none of it."""
        self._told, self._told_done = (), False

    def fall_in(self, now: float) -> None:
        """Beat with a neighbour if mine is half due, so that a table wakes once and not in turn."""
        if now - self._beat_at >= HEARTBEAT / 2:
            self._beat_at = min(self._beat_at, now - HEARTBEAT)

    def deadline(self, now: float, addresses: tuple[str, ...]) -> float:
        stale = self._told != self._news(now, addresses)
        return self._beat_at + (NEWS_DELAY if stale else HEARTBEAT)

    def beat(
        self, now: float, done: bool, addresses: tuple[str, ...], port: int
    ) -> Presence | None:
        # The last word must not be held back, or I might exit before it is sent.
        if done == self._told_done and now < self.deadline(now, addresses):
            return None
        self._told, self._told_done, self._beat_at = self._news(now, addresses), done, now
        self.beats += 1
        state = self._chain.state
        return Presence(
            table=state.table,
            seat=self._me,
            boot=self.boot,
            beat=self.beats,
            step=state.step,
            parent=state.head,
            written=tuple(sorted(self._chain.written)),
            drops=self._chain.drop_hashes,
            stance=self._voter.vote.stance,
            done=done,
            links=tuple(self._presences.live_links(now)),
            addresses=addresses,
            port=port,
        )

    def _news(self, now: float, addresses: tuple[str, ...]) -> tuple[object, ...]:
        """The parts of my presence that should not wait for the next heartbeat."""
        vote = self._voter.vote
        voted_at = vote.parent if vote.current.number else None
        return (
            vote.status,
            voted_at,
            len(self._chain.drops),
            self._presences.live_links(now),
            addresses,
        )
