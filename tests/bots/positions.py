"""Positions for the bots' tests: built by hand, or reached by play."""

import random
from collections.abc import Callable, Iterator
from itertools import count

from msgspec.structs import replace

from p2p_sequence.bots.levels import choose
from p2p_sequence.rules.board import SPACE_NAMED
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View

DUEL = Settings.choose(rules="official")
SEATINGS = [(2, 2), (3, 3), (4, 2), (6, 2), (6, 3), (8, 2), (9, 3), (10, 2), (12, 2), (12, 3)]


def ticks(limit: int) -> Callable[[], bool]:
    """A clock that runs out after so many looks, so that no test depends on real time."""
    looks = count()
    return lambda: next(looks) >= limit


def build(hand: str, *teams: str, settings: Settings = DUEL, exchanged: bool = False) -> View:
    """Seat 0's view, with each team's chips on the spaces named, placed in team order."""
    game = replace(Game.start(settings, settings.players - 1), owed=(), exchanged=exchanged)
    for team, names in enumerate(teams):
        for name in names.split():
            chips, gained = game.chips.place(SPACE_NAMED[name], team)
            scores = tuple(score + gained * (n == team) for n, score in enumerate(game.scores))
            scorers = (*(n for n in game.scorers if n != team), team) if gained else game.scorers
            game = replace(game, chips=chips, scores=scores, scorers=scorers)
    return View.of(game, hand.split())


def played(settings: Settings, seed: int) -> Iterator[OpenGame]:
    """One table, before each move of a game between `easy` bots."""
    table = OpenGame(settings, 0, random.Random(seed).shuffle)
    while not table.game.result:
        yield table
        table.play(choose(table.view, "easy", seed, ticks(0)))
