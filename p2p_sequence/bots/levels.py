"""The three strengths of bot. They share one judgement, and differ in how well they use it."""

import random
from collections.abc import Callable
from math import inf

from p2p_sequence.bots.appraisal import rank
from p2p_sequence.bots.model import model_for
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.reasons import Reason, reason
from p2p_sequence.bots.search import search
from p2p_sequence.rules.cards import JACKS
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

LEVELS = ("easy", "normal", "hard")

_BLUR = {"easy": 0.7, "normal": 0.05}
"""The error, in log-odds, with which a level sees each ordinary move."""


def choose(view: View, level: str, seed: int, out_of_time: Callable[[], bool]) -> Move:
    """Only `hard` looks at the clock. The same view, seed and clock give the same move."""
    if level not in LEVELS:
        raise ValueError(f"there is no level {level!r}")
    rng = random.Random(f"{seed} {view.chips.cells} {sorted(view.hand)}")
    model, position = model_for(view.settings), Position(view)
    ranked = rank(model, position, view)
    if ranked and ranked[0][0] == inf:
        return ranked[0][1]
    # An exchange costs nothing, and the new card may be better than any in hand.
    exchange = next((move for move in view.legal if move.kind == "dead"), None)
    if exchange or not ranked:
        return exchange or min(view.legal, key=lambda move: move.card in JACKS)
    if level == "hard":
        return search(model, position, view, ranked, rng, out_of_time)
    return _blurred(view, ranked, _BLUR[level], rng)


def advise(view: View, seed: int, out_of_time: Callable[[], bool]) -> tuple[Move, Reason]:
    """The move that `hard` would make, and its reason."""
    move = choose(view, "hard", seed, out_of_time)
    return move, reason(view, move)


def _blurred(view: View, ranked: list[tuple[float, Move]], blur: float, rng: random.Random) -> Move:
    """Misjudge as a person might, but never throw a jack away or overlook a sequence in hand."""
    best = ranked[0][1]
    if best.card in JACKS or (
        best.space is not None and view.chips.place(best.space, view.team)[1]
    ):
        return best
    plain = [(odds, move) for odds, move in ranked if move.card not in JACKS]
    return max(plain, key=lambda option: option[0] + rng.gauss(0, blur))[1]
