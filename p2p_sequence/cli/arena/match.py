"""The games of a match, and what their results say."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from p2p_sequence.language import tr_n
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View

Bot: TypeAlias = Callable[[View], Move]

_Z = 1.96


def play(first: Bot, second: Bot, settings: Settings, seed: int, number: int) -> float | None:
    """1 if `first` wins this game of the match, 0 if it loses, and `None` for a draw.

    Each deck is played once from each team's seats. `second` plays all the other teams.
    """
    deck, team = divmod(number, settings.teams)
    table = OpenGame(settings, deck % settings.players, random.Random(f"{seed} {deck}").shuffle)
    while not (result := table.game.result):
        table.play((first if table.game.team == team else second)(table.view))
    return None if result.winner is None else float(result.winner == team)


@dataclass
class MatchResults:
    """The first bot's results. A draw is worth an equal share of the game."""

    teams: int
    results: dict[int, float | None] = field(default_factory=dict)

    def count(self, result: float | None) -> int:
        return list(self.results.values()).count(result)

    @property
    def score(self) -> float:
        return (self.count(1) + self.count(None) / self.teams) / len(self.results)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval. Games on one deck share their luck, so it is on the wide side."""
        games, score = len(self.results), self.score
        centre = score + _Z**2 / (2 * games)
        spread = _Z * math.sqrt(score * (1 - score) / games + (_Z / (2 * games)) ** 2)
        scale = 1 + _Z**2 / games
        return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)

    def __str__(self) -> str:
        low, high = self.interval
        return tr_n(
            "The first scored {score} (95% interval {low} to {high}) in {count} game: {won} won, "
            "{lost} lost, {drawn} drawn.",
            "The first scored {score} (95% interval {low} to {high}) in {count} games: {won} won, "
            "{lost} lost, {drawn} drawn.",
            len(self.results),
            score=f"{self.score:.1%}",
            low=f"{low:.1%}",
            high=f"{high:.1%}",
            won=self.count(1),
            lost=self.count(0),
            drawn=self.count(None),
        )
