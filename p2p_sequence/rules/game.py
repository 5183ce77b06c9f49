"""The public state of a game: all that every seat knows, and nothing of any hand's faces."""

from collections.abc import Collection, Iterable, Sequence
from itertools import filterfalse
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from p2p_sequence.rules.cards import DECK, ONE_EYED, Card
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.legality import check_move, legal_moves
from p2p_sequence.rules.moves import IllegalMove, Move
from p2p_sequence.rules.settings import Settings

TURN_LIMIT = 500


class Result(Struct, frozen=True):
    winner: int | None
    reason: Literal["sequences", "full board", "turn limit", "forfeit", "cheat", "disputed"]


class Game(Struct, frozen=True):
    settings: Settings
    dealer: int
    turn: int
    """The seat whose turn it is. If that seat is empty, `mover` plays in its place."""
    scores: tuple[int, ...]
    held: tuple[int, ...]
    """How many cards each seat holds."""
    owed: tuple[int, ...] = ()
    """The seats that must draw, in order, before the next move."""
    pile: int = len(DECK)
    discards: tuple[Card, ...] = ()
    chips: Chips = field(default_factory=Chips)
    scorers: tuple[int, ...] = ()
    """The teams that have scored, in the order in which they reached their present scores."""
    exchanged: bool = False
    turns: int = 0
    absent: frozenset[int] = frozenset()
    result: Result | None = None

    @staticmethod
    def start(settings: Settings, dealer: int, absent: Iterable[int] = ()) -> "Game":
        """A game in which the whole first deal is still owed."""
        scores, held = (0,) * settings.teams, (0,) * settings.players
        game = Game(settings, dealer, dealer, scores, held, absent=frozenset(absent))
        if len(game.teams_in) == 1:
            return game._ended(Result(game.teams_in[0], "forfeit"))
        round_ = tuple(seat for seat in game._after(dealer) if seat not in game.absent)
        return replace(game, owed=round_ * settings.hand_size)._next_turn()

    @property
    def needs(self) -> Literal["draw", "reshuffle", "move", "nothing"]:
        if self.result:
            return "nothing"
        if self.owed:
            return "draw" if self.pile else "reshuffle"
        return "move"

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats that are still played."""
        seats = range(self.settings.players)
        return tuple(filterfalse(self.absent.__contains__, seats))

    @property
    def teams_in(self) -> tuple[int, ...]:
        return tuple(sorted({self.settings.team(seat) for seat in self.seats}))

    @property
    def team(self) -> int:
        return self.settings.team(self.turn)

    @property
    def mover(self) -> int:
        """Who plays this turn: its own seat, or else the next teammate who remains."""
        players, teams = self.settings.players, self.settings.teams
        teammates = ((self.turn + step) % players for step in range(0, players, teams))
        return next((seat for seat in teammates if seat not in self.absent), self.turn)

    @property
    def draws(self) -> tuple[int, ...]:
        """The owed draws that the pile can supply now."""
        return self.owed[: self.pile]

    @property
    def leader(self) -> int | None:
        """The team that would win if the board filled now."""
        contenders = [team for team in self.scorers if team in self.teams_in]
        return max(contenders, key=self.scores.__getitem__, default=None)

    def legal_moves(self, hand: Sequence[Card]) -> list[Move]:
        return legal_moves(self.chips, self.team, hand, self.exchanged)

    def drawn(self) -> "Game":
        """The game once every seat in `draws` has taken its card."""
        draws = self.draws
        held = tuple(count + draws.count(seat) for seat, count in enumerate(self.held))
        return replace(self, held=held, owed=self.owed[len(draws) :], pile=self.pile - len(draws))

    def reshuffled(self) -> "Game":
        return replace(self, pile=self.pile + len(self.discards), discards=())

    def play(self, move: Move, hand: Sequence[Card]) -> "Game":
        """The game after the mover's move. Only a pass needs more of `hand` than its card."""
        if self.needs != "move":
            raise IllegalMove("game over" if self.result else "draw due")
        check_move(self.chips, self.team, hand, self.exchanged, move)
        mover = self.mover
        held = tuple(count - (seat == mover) for seat, count in enumerate(self.held))
        game = replace(self, held=held, discards=(*self.discards, move.card))
        if move.kind == "dead":
            return replace(game, exchanged=True, owed=(mover,))
        game = replace(game._with_chip(move), turns=self.turns + 1)
        if result := game._ending():
            return game._ended(result)
        return replace(game, owed=() if self.settings.draws_first else (mover,))._next_turn()

    def without(self, leavers: Iterable[int]) -> "Game":
        """The game once these seats have left, with their cards back in the pile."""
        absent = self.absent.union(leavers)
        game = replace(self._with_cards_returned(absent), absent=absent)
        if len(game.teams_in) == 1:
            return game._ended(Result(game.teams_in[0], "forfeit"))
        if self.mover not in absent:
            return game
        return game._begin_turn() if game.team in game.teams_in else game._next_turn()

    def with_stand_ins(self, seats: Collection[int]) -> "Game":
        """The game once these seats have new players, who are owed new hands."""
        game = self._with_cards_returned(seats)
        game = replace(game, owed=game.owed + tuple(sorted(seats)) * self.settings.hand_size)
        return game._begin_turn() if self.mover in seats else game

    def survives(self, leavers: Collection[int]) -> bool:
        """Whether the seats other than these make two teams or more."""
        return len({self.settings.team(seat) for seat in self.seats if seat not in leavers}) > 1

    def heir(self, seat: int, leavers: Collection[int]) -> int:
        """The next teammate who stays, or else the next seat that stays."""
        staying = [each for each in self._after(seat) if each in self.seats and each not in leavers]
        team = self.settings.team
        return next((each for each in staying if team(each) == team(seat)), staying[0])

    def _with_cards_returned(self, seats: Collection[int]) -> "Game":
        held = tuple(0 if seat in seats else count for seat, count in enumerate(self.held))
        owed = tuple(seat for seat in self.owed if seat not in seats)
        return replace(self, held=held, pile=self.pile + sum(self.held) - sum(held), owed=owed)

    def _with_chip(self, move: Move) -> "Game":
        if move.space is None:
            return self
        if move.card in ONE_EYED:
            return replace(self, chips=self.chips.remove(move.space))
        chips, gained = self.chips.place(move.space, self.team)
        if not gained:
            return replace(self, chips=chips)
        scores = tuple(n + gained * (team == self.team) for team, n in enumerate(self.scores))
        scorers = (*(team for team in self.scorers if team != self.team), self.team)
        return replace(self, chips=chips, scores=scores, scorers=scorers)

    def _ending(self) -> Result | None:
        if self.scores[self.team] >= self.settings.target:
            return Result(self.team, "sequences")
        if self.chips.full:
            return Result(self.leader, "full board")
        if self.turns >= TURN_LIMIT:
            return Result(self.leader, "turn limit")
        return None

    def _ended(self, result: Result) -> "Game":
        return replace(self, result=result, owed=())

    def _after(self, seat: int) -> list[int]:
        players = self.settings.players
        return [(seat + step) % players for step in range(1, players + 1)]

    def _next_turn(self) -> "Game":
        teams_in = self.teams_in
        turn = next(seat for seat in self._after(self.turn) if self.settings.team(seat) in teams_in)
        return replace(self, turn=turn)._begin_turn()

    def _begin_turn(self) -> "Game":
        owed = (*self.owed, self.mover) if self.settings.draws_first else self.owed
        return replace(self, exchanged=False, owed=owed)
