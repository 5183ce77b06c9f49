"""What a session shows. A view never changes, so news can keep the one that it came with."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.network.invitation import Invitation
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import Ended
from p2p_sequence.session.match import Match
from p2p_sequence.session.options import Setup
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.score import Score
from p2p_sequence.session.seating import open_places
from p2p_sequence.table.events import Credits, PlayerKind, Snapshot

StageName: TypeAlias = Literal["seeking", "hosting", "joining", "playing", "watching"]


class SeatView(Struct, frozen=True):
    name: str
    kind: PlayerKind
    computer: int
    """An index into `LobbyView.computers`."""
    player: str | None = None
    """The local player's id, if they sit at this computer."""
    last_seat: int | None = None
    """The seat that they had when the last game ended."""
    would_swap: bool = False
    """They have asked for another team, and none has room."""


class ComputerView(Struct, frozen=True):
    name: str
    ready: bool = True
    away: bool = False
    """It cannot be reached, and its seats are kept for it."""


class LobbyView(Struct, frozen=True):
    setup: Setup
    seats: tuple[SeatView | None, ...]
    """Seat 0 is kept for the host's computer."""
    computers: tuple[ComputerView, ...]
    """The host is first. A guest that holds no seat will watch the game."""
    me: int
    """My index in `computers`."""
    party: frozenset[str] = frozenset()
    """The local players who have a seat, or have asked the host for one."""
    asking_to_move: frozenset[str] = frozenset()
    """At a guest, those whose wish for another team stands, whatever the host says of it."""
    addresses: tuple[str, ...] = ()
    """What to type after `join` if discovery fails, likeliest first."""
    code: str | None = None
    waits_for_host: bool = False
    """As the host sees it: a full table does not start until it says so."""
    match: Match | None = None
    """That which this lobby's game will be in."""
    unnamed: bool = False
    """My name is only that of my login."""
    connected: bool = True
    """False for a guest who cannot hear the host. The link is made again unaided."""
    may_chat: bool = True
    """False for a guest with no seat, until the host lets it in."""
    shut_out: tuple[str, ...] = ()
    """As the host sees it: the watchers that it has not let into the chat."""
    undiscoverable: Failure | None = None
    """Why the host's table cannot be found by looking."""

    @property
    def hosting(self) -> bool:
        return self.me == 0

    @property
    def full(self) -> bool:
        return None not in self.seats

    @property
    def ready(self) -> bool:
        return self.computers[self.me].ready

    @property
    def has_room(self) -> bool:
        """One more person could sit at this computer, in an empty seat, a bot's or a new one."""
        can_grow = len(self.seats) < self.setup.most_seats
        return can_grow or bool(open_places(self.seats, self.hosting))

    @property
    def holds_seats(self) -> bool:
        return any(seat and seat.computer == self.me for seat in self.seats)

    @property
    def watchers(self) -> tuple[str, ...]:
        holders = {0, *(seat.computer for seat in self.seats if seat)}
        return tuple(it.name for number, it in enumerate(self.computers) if number not in holders)

    def place_of(self, player: str) -> int | None:
        return next((n for n, it in enumerate(self.seats) if it and it.player == player), None)


class InternetView(Struct, frozen=True):
    online: bool = False
    """This computer may use a relay."""
    invitation: Invitation | None = None
    relay_is_down: bool = False


class EveningView(Struct, frozen=True):
    stage: StageName
    lobby: LobbyView | None
    """None in a game, and until a guest first hears from its host."""
    table: Snapshot | None
    """The present game, or in a lobby the last one."""
    credits: Credits
    """Who has played each seat of `table`."""
    ended: Ended | None
    """Set once the game in `table` is over and its record is written."""
    seated: Mapping[int, LocalPlayer]
    """The local players of the game in `table`, by seat. Bots play my other seats."""
    players: Mapping[str, LocalPlayer]
    """By id, all who have had a seat at this computer."""
    score: Score
    match: Match | None
    """That of the game in `table`, which counts in it once it has ended."""
    attended: bool
    """A person is at this computer."""
    solo: bool
    """No other computer can come to this table."""
    auto: bool
    """A bot plays for all but the phones."""
    keeps_watchers: bool
    """This computer lets in the watchers of the game in `table`, and may send them away."""
    shut_out: tuple[str, ...] = ()
    """Those of the present game's watchers that it has not let into the chat."""
    may_chat: bool = False
    """For a watcher: it has been let into the chat."""
    internet: InternetView = InternetView()

    @property
    def has_seat_on_offer(self) -> bool:
        """This computer had no seat in the last game, and could have one in the next."""
        lobby = self.lobby
        return bool(self.table and lobby and lobby.has_room and not lobby.holds_seats)

    @property
    def seat_to_undo(self) -> int | None:
        """In a solo game, that of the person who moved last."""
        if self.table is None or self.table.verdict or not self.solo:
            return None
        people = self.seated.keys() & self.table.can_undo
        return next((it.seat for it in reversed(self.table.moves) if it.seat in people), None)

    def seat_of(self, player: str | None) -> int | None:
        return next((seat for seat, each in self.seated.items() if each.id == player), None)

    def bot_plays(self, seat: int) -> bool:
        player = self.seated.get(seat)
        return player is None or player.resting or (self.auto and player.kind != "phone")

    def turn_of(self, seat: int | None) -> View | None:
        """Set if this seat must move, and a person or a program decides how."""
        view = self.table.view if self.table else None
        return view if view and view.seat == seat and not self.bot_plays(view.seat) else None
