"""The three strengths of bot."""

import random
from collections.abc import Callable

from p2p_sequence.bots.windows import THROUGH, WINDOWS
from p2p_sequence.rules.cards import JACKS, ONE_EYED
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

LEVELS = ("easy", "normal", "hard")


def choose(view: View, level: str, seed: int, out_of_time: Callable[[], bool]) -> Move:
    rng = random.Random(seed)
    return max(view.legal, key=lambda move: _worth(view, move) + rng.random())


def advise(view: View, seed: int, out_of_time: Callable[[], bool]) -> tuple[Move, str]:
    """The move that `hard` would make, and its reason in a few words."""
    return choose(view, "hard", seed, out_of_time), "does most for the open lines"


def _worth(view: View, move: Move) -> float:
    if move.space is None:
        return 1000
    total = -80.0 * (move.card in JACKS)
    for number in THROUGH[move.space]:
        cells = [view.chips.cells[space] for space in WINDOWS[number]]
        teams = set(cells) - {".", "*"}
        if len(teams) < 2 and sum(space in view.chips.locked for space in WINDOWS[number]) < 2:
            count = 5 - cells.count(".") - (move.card in ONE_EYED) / 2
            total += 3.5**count * (0.7 if teams - {str(view.team)} else 1)
    return total
