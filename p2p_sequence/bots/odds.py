"""Which moves of a finished game mattered most."""

import math
from collections.abc import Sequence
from itertools import pairwise

from p2p_sequence.bots.windows import WINDOWS
from p2p_sequence.rules.game import Game


def turning_points(games: Sequence[Game]) -> dict[int, float]:
    """The few moves that most changed the odds, with the change in the mover's chance."""
    changes = [_chance(b, a.team) - _chance(a, a.team) for a, b in pairwise(games)]
    biggest = sorted(range(len(changes)), key=lambda index: -abs(changes[index]))[:3]
    return {index: changes[index] for index in sorted(biggest)}


def _chance(game: Game, team: int) -> float:
    if game.result:
        return float(game.result.winner == team)
    strengths = [float(score) for score in game.scores]
    for window in WINDOWS:
        cells = [game.chips.cells[space] for space in window]
        if len(teams := set(cells) - {".", "*"}) == 1 and "." in cells:
            strengths[int(teams.pop())] += 3.0 ** -cells.count(".")
    return math.exp(strengths[team]) / sum(map(math.exp, strengths))
