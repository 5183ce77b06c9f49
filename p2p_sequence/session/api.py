"""All that the presenter may ask of the layers below it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol

from p2p_sequence.network.listing import Listing
from p2p_sequence.rules.moves import Move
from p2p_sequence.session.events import Ended, Event
from p2p_sequence.session.nearby import Nearby
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.session.views import LobbyView, Score
from p2p_sequence.storage.store import SavedGame, Store
from p2p_sequence.table.events import Audit, PlayerKind, Snapshot

if TYPE_CHECKING:
    from p2p_sequence.bots.reasons import Reason


class Session(Protocol):
    """One computer at one table, for a whole evening.

    Two properties give the stage. With neither `lobby` nor `table`, it is looking for its table.
    With `lobby` alone, it waits for the first game. With `table` alone, a game is on. With both,
    `table` is the last game and `lobby` is the next one's.

    A request that is not allowed raises a `Failure` and changes nothing. `player` is always the
    id of a local player. `Changed` follows whatever alters a property.
    """

    @property
    def lobby(self) -> LobbyView | None: ...

    @property
    def table(self) -> Snapshot | None: ...

    @property
    def ended(self) -> Ended | None:
        """Set once the game in `table` is over and its record is written."""

    @property
    def score(self) -> Score: ...

    @property
    def game_id(self) -> str | None:
        """What `resume` takes for the game in `table`. A watcher has none."""

    @property
    def solo(self) -> bool:
        """No other computer can come to this table."""

    @property
    def can_undo(self) -> bool: ...

    @property
    def seated(self) -> Mapping[int, LocalPlayer]:
        """The local players of the game in `table`, by seat. Bots play my other seats."""

    @property
    def keeps_watchers(self) -> bool:
        """This computer lets in the watchers of the game in `table`, and may send them away."""

    @property
    def kept(self) -> Mapping[str, str]:
        """What `keep` was given. After `resume`, it is there by the first event."""

    def keep(self, key: str, value: str) -> None:
        """Save this with every game of the evening, and between them."""

    async def run(self, listener: Callable[[Event], None]) -> Ended:
        """Raises `Failure` if the evening cannot go on. Cancelling it saves the game and leaves.

        An unattended session returns after one game. An attended one runs until it is cancelled.
        """

    async def close(self) -> None:
        """Say goodbye to a lobby, and release the port, links and locks."""

    # In the lobby and in a game.

    def say(self, player: str | None, text: str) -> None:
        """Chat. In the lobby, None speaks as this computer, for an owner who has no seat."""

    def rename(self, player: str, name: str) -> None: ...

    def stand(self, player: str) -> None:
        """Give up the seat. In the lobby it becomes empty, and in a game a bot plays it."""

    def send_away(self, watcher: str) -> None:
        """As the host, put out the watcher of this name for the rest of the evening."""

    # In the lobby.

    def sit(self, player: str, name: str, kind: PlayerKind) -> None:
        """Take an empty seat, or else a bot's. At a guest, `Seated` comes with the host's word."""

    def change_team(self, player: str) -> None:
        """Move to the next team that has an empty seat or a bot's."""

    def ready(self, ready: bool) -> None:
        """The game starts when the table is full and every computer at it is here and ready.

        A computer is ready when it arrives. After a game it is not, so this asks for a rematch.
        """

    # In the lobby, as the host.

    def swap_seats(self, first: int, second: int) -> None:
        """`LobbyView.may_swap` says which."""

    def remove(self, seat: int) -> None:
        """Empty a bot's or a local player's seat, or put out a guest with all of its seats."""

    def fill_with_bots(self) -> None: ...

    def change_setup(self, setup: Setup) -> None:
        """People keep their seats where they can, and bots make room for them."""

    def begin(self) -> None:
        """Be ready, for a full table that has not started by itself."""

    # In a game.

    def play(self, seat: int, move: Move) -> None:
        """Make the move, or raise `IllegalMove` and send nothing."""

    async def hint(self, seat: int) -> tuple[Move, "Reason"]:
        """The hard bot's move. The table is told."""

    def hand_over(self, seat: int, player: LocalPlayer) -> None:
        """Give a seat that this computer holds to someone who has none. Its player loses it."""

    def rest(self, player: str, resting: bool) -> None:
        """Have a bot play for this player, or take the seat back."""

    def nudge(self, player: str) -> None:
        """Remind whoever must move."""

    def vote(self, willing: bool) -> None:
        """Agree to go on without `table.droppable`, or take that back."""

    def resign(self) -> None:
        """Give up this computer's seats for good. `Left` follows, and `run` raises `GaveUp`."""

    def undo(self) -> None:
        """In a solo game, take back the last turn that a person played. `TakenBack` follows."""

    def stop_for_now(self) -> None:
        """Tell the others that I am leaving on purpose and will resume. Call it before `close`."""


class Launcher(Protocol):
    """The ways to a table. Each returns at once, and errors come out of the session's `run`."""

    @property
    def store(self) -> Store:
        """Saved games, records, and what is remembered."""

    def nearby(self, options: Options, on_change: Callable[[], None]) -> Nearby:
        """An asynchronous context in which the list of tables is kept up to date."""

    def last_setup(self) -> Setup | None:
        """The table that a person last hosted or played alone."""

    def audit(self, wanted: str) -> Audit:
        """Check the record that this id or path names."""

    def seats_to_resume(self, wanted: str | None) -> list[SavedGame]:
        """For a person, to whom a finished game is the way back to its table's next lobby."""

    def host(self, options: Options, setup: Setup, bots: int) -> Session: ...

    def solo(self, options: Options, setup: Setup) -> Session: ...

    def join(self, options: Options, where: str | Listing | None) -> Session: ...

    def watch(self, options: Options, where: str | Listing | None) -> Session:
        """Join with no seat, in the lobby or in the middle of a game."""

    def resume(self, options: Options, game: str | None) -> Session: ...
