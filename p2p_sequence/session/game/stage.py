"""What the session needs of a game, whether this computer plays in it or only watches."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping

from p2p_sequence.network.addresses import Address
from p2p_sequence.session.events import Amended, Changed, Ended
from p2p_sequence.session.game.aftermath import outcome_of
from p2p_sequence.session.tasks import Alarm
from p2p_sequence.session.this_computer import ThisComputer
from p2p_sequence.table.events import Snapshot, Verdict
from p2p_sequence.table.log.charter import Lineup


class GameStage(ABC):
    """It runs from when it is made until `stop`, so that it serves stragglers after its end."""

    def __init__(self, computer: ThisComputer, lineup: Lineup) -> None:
        self.lineup = lineup
        self.ended: Ended | None = None
        self.returning = False
        """It had ended here before a person resumed it, so the table may have moved since."""
        self.protocols: Mapping[bytes, int] = {}
        """The version that each key is known to speak."""
        self._computer = computer
        self._alarm = Alarm()
        self._outcome: asyncio.Future[Ended] = asyncio.get_running_loop().create_future()
        self._revision: object = None

    @abstractmethod
    def snapshot(self) -> Snapshot: ...

    @abstractmethod
    def addresses(self) -> Mapping[int, list[Address]]:
        """Where the other computers were last reached."""

    @abstractmethod
    def linked(self) -> Collection[bytes]: ...

    @abstractmethod
    def stop(self, *, leaving: bool) -> None:
        """`leaving` the table, and not merely going on to its next game."""

    async def outcome(self) -> Ended:
        """Raises `Failure` if the game ends for me without a result."""
        return await self._outcome

    def _note_revision(self, revision: object) -> None:
        if revision != self._revision:
            self._revision = revision
            self._computer.emit(Changed())

    def _count(self, ended: Ended) -> None:
        carried = self._computer.carried
        outcome = outcome_of(self.lineup.table, self.snapshot(), ended.verdict)
        carried.score = carried.score.with_game(outcome)

    def _end(self, ended: Ended) -> None:
        before, self.ended = self.ended, ended
        if not self._outcome.done():
            self._outcome.set_result(ended)
        elif before and _gist(before.verdict) != _gist(ended.verdict):
            self._computer.emit(Amended(ended))
        self._computer.emit(Changed())

    def _fail(self, failure: Exception) -> None:
        if not self._outcome.done():
            self._outcome.set_exception(failure)


def _gist(verdict: Verdict) -> object:
    return verdict.result, verdict.cheater, verdict.is_claim
