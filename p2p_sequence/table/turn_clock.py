"""The countdown for a turn. Each computer runs its own, from when it sees the turn begin."""

from p2p_sequence.table.log.chain import Chain


class TurnClock:
    def __init__(self, chain: Chain) -> None:
        self.ends: float | None = None
        self._chain = chain
        self._turn: tuple[int, int] | None = None

    def restart(self) -> None:
        self._turn = None

    def run(self, now: float, *, paused: bool) -> None:
        """A dead card's exchange is part of the turn, and so gives no more time."""
        chain, seconds = self._chain, self._chain.lineup.customs.clock
        turn = chain.state.game.turns, len(chain.drops)
        if seconds is None or paused or chain.decided:
            self._turn = self.ends = None
        elif turn != self._turn:
            moving = chain.state.phase == "move"
            self._turn, self.ends = (turn, now + seconds) if moving else (None, None)
