"""A match is read off the evening's games, so whatever keeps the score keeps the match too."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from p2p_sequence.session.people import is_bot_id
from p2p_sequence.session.score import Outcome, Score

Side: TypeAlias = frozenset[str]
"""The ids of a team's people, or of its bots if it has nobody else."""


class Match(Struct, frozen=True):
    best_of: int
    sides: tuple[Side, ...]
    """By team, all who have played for it. A side keeps its wins when its colour changes."""
    wins: tuple[int, ...]
    drawn: int = 0
    verified: bool = True
    """False if some of its games count only on a host's word."""

    @property
    def played(self) -> int:
        return sum(self.wins) + self.drawn

    @property
    def winner(self) -> int | None:
        """The team that no other can catch."""
        most, next_most, *_ = sorted(self.wins, reverse=True)
        return self.wins.index(most) if most - next_most > self.best_of - self.played else None

    @property
    def is_over(self) -> bool:
        return self.winner is not None or self.played == self.best_of

    def after(self, game: Outcome) -> "Match":
        """Somebody who took a seat during the game joins that side."""
        joined = ({it for it in team if not is_bot_id(it)} for team in game.teams)
        match = replace(self, sides=tuple(map(frozenset.union, self.sides, joined)))
        if game.claimed:
            return match
        return replace(
            match,
            wins=tuple(won + (team == game.winner) for team, won in enumerate(self.wins)),
            drawn=self.drawn + (game.winner is None),
            verified=self.verified and game.verified,
        )


def latest_match(score: Score) -> Match | None:
    """As the last game that I saw left it, by that game's teams. None if that was a single game."""
    games = list(score.games)
    while games and not games[-1].verified:
        games.pop()
    return _after(games)


def coming_match(score: Score, best_of: int, teams: Sequence[Sequence[str]]) -> Match | None:
    """The one that a game belongs to, if the people with these ids begin it."""
    return _going_on(_after(score.games), best_of, teams) if best_of > 1 else None


def _after(games: Iterable[Outcome]) -> Match | None:
    match = None
    for game in games:
        match = _going_on(match, game.best_of, game.began or game.teams)
        match = match and match.after(game)
    return match


def _going_on(last: Match | None, best_of: int, teams: Sequence[Sequence[str]]) -> Match | None:
    """It is the last match while each side is one team, though people may come and go."""
    if best_of == 1:
        return None
    sides = tuple(map(_side, teams))
    if last and last.best_of == best_of and not last.is_over:
        were = [[n for n, old in enumerate(last.sides) if old & side] for side in sides]
        if sorted(were) == [[n] for n in range(len(last.sides))]:
            sides = tuple(side | last.sides[n] for side, (n,) in zip(sides, were, strict=True))
            return replace(last, sides=sides, wins=tuple(last.wins[n] for (n,) in were))
    return Match(best_of, sides, (0,) * len(sides))


def _side(team: Sequence[str]) -> Side:
    return frozenset([it for it in team if not is_bot_id(it)] or team)
