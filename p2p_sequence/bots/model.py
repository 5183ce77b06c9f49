"""Turns tuned weights into tables, from which a position's odds can be summed.

A window's value to a side is a product of factors, like a chance of completing it. The windows of
a line share their luck, so the line is worth the root of the sum of their squares. The lines add
up to my prospects and theirs, which travel together as the real and imaginary parts of a complex
number so that one addition does both. The log-odds of winning are then

    sqrt(mine) - sqrt(theirs) + the standing's own terms.
"""

from collections.abc import Iterable, Mapping
from functools import cache, partial
from itertools import count
from math import exp, sqrt, tanh
from typing import TypeAlias

from p2p_sequence.bots.features import Stage, Standing, stage_of, standing_features, window_features
from p2p_sequence.bots.lines import FIVE_SPACES, LIVE_WINDOWS, WINDOW, Line
from p2p_sequence.bots.memo import Memo, forget_all
from p2p_sequence.bots.weights import WEIGHTS
from p2p_sequence.bots.windows import Window, is_full
from p2p_sequence.rules.settings import Settings

Values: TypeAlias = Mapping[Line, complex]

TABLES = ("duel", "partners", "three")
"""The kinds of table that have weights of their own, in the order of `WEIGHTS`' columns."""
SCORES = 1e6
"""The value of a line that has just scored: no real value, but a sign to ask the rules."""
FLOOR = 0.01
"""Added to both prospects, so that rounding can never make one negative."""

_FULL = 1e9
"""Stands for the square of a full window, whose line needs a closer look."""
_LINES_KEPT = 15_000
_POSITIONS_KEPT = 200
"""How many positions are judged between emptyings of the memos: those of about two games."""

_positions = count(1)


class OddsModel:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self.squares = Memo[Stage, Mapping[Window, complex]](
            lambda s: Memo(partial(self._square, s))
        )
        """At each stage, the squares of each window's values."""
        self._lines = Memo[Stage, Values](lambda s: _LineValues(self.squares[s]))
        self.at = Memo[Standing, tuple[Values, float]](
            lambda s: (self._lines[stage_of(s)], self._sum(standing_features(s)))
        )
        """For a standing: the lines' values, and its own terms in the log-odds."""

    def square_for(self, stage: Stage, window: Window, side: int) -> float:
        features = list(window_features(stage, window, side))
        return exp(2 * self._sum(features)) if features else 0.0

    def _square(self, stage: Stage, window: Window) -> complex:
        if is_full(window):
            return complex(_FULL)
        if not window:
            return 0j
        mine, *theirs = (self.square_for(stage, window, side) for side in range(len(stage.needs)))
        return complex(mine, sum(theirs))

    def _sum(self, features: Iterable[tuple[str, float]]) -> float:
        return sum(self._weights.get(name, 0.0) * amount for name, amount in features if amount)


class _LineValues(dict[Line, complex]):
    """Like a `Memo`, but written out: about one look-up in ten misses, so a miss must be fast."""

    def __init__(self, squares: Mapping[Window, complex]) -> None:
        self._squares = squares

    def __missing__(self, line: Line) -> complex:
        squares, window, five = self._squares, WINDOW, FIVE_SPACES
        total = (
            squares[window[line & five]]
            + squares[window[line >> 4 & five]]
            + squares[window[line >> 8 & five]]
            + squares[window[line >> 12 & five]]
            + squares[window[line >> 16 & five]]
            + squares[window[line >> 20]]
        )
        if total.real >= _FULL:
            live = LIVE_WINDOWS[line]
            total = SCORES**2 if live is None else sum(map(squares.__getitem__, live.values()), 0j)
        if len(self) >= _LINES_KEPT:
            self.clear()
        value = self[line] = complex(sqrt(total.real), sqrt(total.imag))
        return value


def weights_for(kind: str) -> dict[str, float]:
    return {name: row[TABLES.index(kind)] for name, row in WEIGHTS.items()}


def model_for(settings: Settings) -> OddsModel:
    """Ask again for each position, since this also keeps the memos small."""
    # Their own limits suit one long search. Quick moves would take hundreds of games to reach
    # them, and the process would grow all that time with lines from boards that are gone.
    if next(_positions) % _POSITIONS_KEPT == 0:
        forget_all()
    if settings.teams == 3:
        return _tuned("three")
    return _tuned("duel" if settings.players == 2 else "partners")


@cache
def _tuned(kind: str) -> OddsModel:
    return OddsModel(weights_for(kind))


def log_odds(prospects: complex, terms: float) -> float:
    return sqrt(prospects.real + FLOOR) - sqrt(prospects.imag + FLOOR) + terms


def chance(odds: float) -> float:
    """From log-odds, which may be infinite."""
    return 0.5 + 0.5 * tanh(odds / 2)
