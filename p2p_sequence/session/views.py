"""What a session shows of its lobby and of the evening so far."""

from collections import Counter

from msgspec import Struct

from p2p_sequence.errors import Failure
from p2p_sequence.session.options import Setup
from p2p_sequence.table.events import PlayerKind

MOST_GAMES = 100
"""The longest running score that a host can tell."""


class SeatView(Struct, frozen=True):
    name: str
    kind: PlayerKind
    computer: int
    """An index into `LobbyView.computers`."""
    player: str | None = None
    """The local player's id, if they sit at this computer."""


class ComputerView(Struct, frozen=True):
    name: str
    ready: bool = True
    away: bool = False
    """It cannot be reached, and its seats are kept for it."""
    protocol: int = 2
    """1 for a computer that should upgrade."""


class LobbyView(Struct, frozen=True):
    setup: Setup
    """As the game would begin now, so `stand_ins` is never None."""
    seats: tuple[SeatView | None, ...]
    """Seat 0 is kept for the host's computer."""
    computers: tuple[ComputerView, ...]
    """The host is first. A guest that holds no seat will watch the game."""
    me: int
    """My index in `computers`."""
    protocol: int = 2
    words: tuple[str, ...] = ()
    """To compare aloud at a version 1 table. In version 2 they appear with the cut."""
    addresses: tuple[str, ...] = ()
    """What to type after `join` if discovery fails, likeliest first."""
    code: str | None = None
    waits_for_host: bool = False
    """As the host sees it: filling the last seat would not start the game."""
    unnamed: bool = False
    """My name is only that of my login."""
    connected: bool = True
    """False for a guest who cannot hear the host. The link is made again unaided."""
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
        """One more person could sit at this computer, in an empty seat or a bot's."""
        open_to_me = self.seats if self.hosting else self.seats[1:]
        return any(seat is None or seat.kind == "bot" for seat in open_to_me)

    def may_swap(self, first: int, second: int) -> bool:
        """Seat 0 changes places only with another seat that the host's computer holds."""
        if first == second or not {first, second} <= set(range(len(self.seats))):
            return False
        other = self.seats[max(first, second)]
        return min(first, second) > 0 or (other is not None and other.computer == 0)


class Outcome(Struct, frozen=True):
    """One finished game of the evening."""

    table: str
    """Its id, in hexadecimal."""
    teams: tuple[tuple[str, ...], ...]
    """Who played for each team when it ended."""
    winner: int | None
    claimed: bool = False
    """The win rests on somebody's word that the others left."""
    verified: bool = True
    """False if this computer did not see the game, and has only a host's word for it."""


class Tally(Struct, frozen=True):
    name: str
    wins: int
    claims: int
    games: int


class Score(Struct, frozen=True):
    """The running score. It goes by person, because the teams can change between games."""

    games: tuple[Outcome, ...] = ()

    @property
    def tallies(self) -> tuple[Tally, ...]:
        """Most wins first. Claims are counted apart from wins."""
        played = Counter(name for game in self.games for team in game.teams for name in team)
        won = Counter(
            (name, game.claimed)
            for game in self.games
            if game.winner is not None
            for name in game.teams[game.winner]
        )
        tallies = (Tally(name, won[name, False], won[name, True], n) for name, n in played.items())
        return tuple(sorted(tallies, key=lambda tally: -tally.wins))

    def with_game(self, outcome: Outcome) -> "Score":
        """A game counts once, so a played-out ending replaces a claim."""
        return Score((*(game for game in self.games if game.table != outcome.table), outcome))

    def with_hearsay(self, told: Outcome) -> "Score":
        """What I verified stands, but takes its place in the host's order."""
        known = next((game for game in self.games if game.table == told.table), None)
        if known is None and len(self.games) >= MOST_GAMES:
            return self
        return self.with_game(known if known and known.verified else told)
