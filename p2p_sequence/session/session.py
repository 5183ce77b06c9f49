"""One visit to a table, from looking for it to the closing screen, as a front end sees it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from p2p_sequence.rules.moves import Move
from p2p_sequence.session.events import Ended, Event, LobbyView
from p2p_sequence.table.events import Snapshot

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Reason


class Session(Protocol):
    """Before `lobby` or `table` is set, the session is still looking for its table."""

    @property
    def lobby(self) -> LobbyView | None: ...

    @property
    def table(self) -> Snapshot | None: ...

    @property
    def game_id(self) -> str | None:
        """What `resume` takes, once the game is saved."""

    async def run(self, listener: Callable[[Event], None]) -> Ended:
        """Play to the end, or raise `Failure`. Cancelling it saves the game and leaves."""

    async def close(self) -> None:
        """Release the port, links and locks. Until then, chat outlives the game."""

    def play(self, move: Move) -> None:
        """Make my move, or raise `IllegalMove` and send nothing."""

    async def hint(self) -> tuple[Move, "Reason"]:
        """The hard bot's move and its reason, or `IllegalMove` if it is not my turn."""

    def say(self, text: str) -> None:
        """Chat, or raise `ValueError` with the reason: too long, too fast or not plain text."""

    def vote(self, willing: bool) -> None:
        """Agree to go on without `table.droppable`, or take that back."""

    def resign(self) -> None:
        """Give up my seat for good. `Left` follows, and `run` raises `Failure`."""

    def change_team(self) -> None:
        """As a guest in the lobby, ask to move to the next team that has room."""

    def swap_seats(self, first: int, second: int) -> None:
        """As the host in the lobby, exchange two seats other than my own."""

    def remove(self, seat: int) -> None:
        """As the host in the lobby, send a guest or a bot away."""

    def fill_with_bots(self) -> None:
        """As the host in the lobby, put a bot in every empty seat."""

    def begin(self) -> None:
        """As the host of a full lobby that has not started by itself, start the game."""

    def rematch(self) -> "Session":
        """The same table again. Close this session, then run the new one."""
