"""The numerical half of tuning: one damped Gauss-Newton step on the log loss."""

import math
import random
from collections import defaultdict
from operator import mul
from typing import NamedTuple, TypeAlias

from p2p_sequence.bots.features import Stage, Standing, stage_of, standing_features, window_features
from p2p_sequence.bots.lines import LIVE_WINDOWS, Line
from p2p_sequence.bots.memo import Memo
from p2p_sequence.bots.model import FLOOR, OddsModel
from p2p_sequence.bots.windows import Window

Weights: TypeAlias = dict[str, float]
Seen: TypeAlias = tuple[Standing, list[Line]]

DAMPING = 30.0
"""How hard a step holds each weight to where it was, so that rare features move slowly."""
LONGEST_STEP = 0.5
THINNING = 8
"""Curvature is costly and need not be exact, so one sample in this many counts toward it."""


class Slopes(NamedTuple):
    """How a position's log-odds move with half of each window's square, mine and theirs."""

    standing: Standing
    stage: Stage
    windows: dict[Window, complex]


class Fit:
    def __init__(self, model: OddsModel, rng: random.Random) -> None:
        self._model, self._rng = model, rng
        self._terms = Memo(self._window_terms, limit=1_000_000)
        self._windows: dict[Stage, dict[Window, complex]] = defaultdict(
            lambda: defaultdict(complex)
        )
        self._standings: dict[Standing, float] = defaultdict(float)
        self._curvature: dict[str, Weights] = defaultdict(lambda: defaultdict(float))

    def slopes(self, seen: Seen) -> Slopes:
        standing, lines = seen
        values, _ = self._model.at[standing]
        worths = [values[line] for line in lines]
        total = sum(worths, 0j)
        mine, theirs = 0.5 / math.sqrt(total.real + FLOOR), -0.5 / math.sqrt(total.imag + FLOOR)
        windows: dict[Window, complex] = defaultdict(complex)
        for line, worth in zip(lines, worths, strict=True):
            slope = complex(worth.real and mine / worth.real, worth.imag and theirs / worth.imag)
            for window in (LIVE_WINDOWS[line] or {}).values():
                windows[window] += slope
        return Slopes(standing, stage_of(standing), windows)

    def add(self, parts: list[tuple[Slopes, float]], error: float, spread: float) -> None:
        """Count one observation of a weighted sum of positions' log-odds."""
        for slopes, share in parts:
            pull, windows = error * share, self._windows[slopes.stage]
            self._standings[slopes.standing] += pull
            for window, slope in slopes.windows.items():
                windows[window] += slope * pull
        if self._rng.randrange(THINNING):
            return
        row: Weights = defaultdict(float)
        for slopes, share in parts:
            self._add_standing(row, slopes.standing, share)
            self._add_windows(row, slopes.stage, slopes.windows, share)
        entries = sorted(entry for entry in row.items() if abs(entry[1]) > 1e-5)
        for index, (name, slope) in enumerate(entries, 1):
            products, scaled = self._curvature[name], slope * spread * THINNING
            for other, other_slope in entries[:index]:
                products[other] += scaled * other_slope

    def gradient(self) -> Weights:
        gradient: Weights = defaultdict(float)
        for standing, pull in self._standings.items():
            self._add_standing(gradient, standing, pull)
        for stage, windows in self._windows.items():
            self._add_windows(gradient, stage, windows, 1)
        return gradient

    def step(self) -> Weights:
        gradient = self.gradient()
        names = sorted(gradient)
        lower = [
            [self._curvature[name][other] + DAMPING * (name == other) for other in names[:index]]
            for index, name in enumerate(names, 1)
        ]
        steps = solve(lower, [gradient[name] for name in names])
        scale = LONGEST_STEP / max(LONGEST_STEP, *map(abs, steps))
        return {name: scale * step for name, step in zip(names, steps, strict=True)}

    def _add_standing(self, into: Weights, standing: Standing, share: float) -> None:
        for name, amount in standing_features(standing):
            if amount:
                into[name] += share * amount

    def _add_windows(
        self, into: Weights, stage: Stage, windows: dict[Window, complex], share: float
    ) -> None:
        for window, slope in windows.items():
            for name, theirs, amount in self._terms[stage, window]:
                into[name] += share * amount * (slope.imag if theirs else slope.real)

    def _window_terms(self, key: tuple[Stage, Window]) -> list[tuple[str, bool, float]]:
        stage, window = key
        squares = [self._model.square_for(stage, window, side) for side in range(len(stage.needs))]
        return [
            (name, side > 0, amount * square)
            for side, square in enumerate(squares)
            for name, amount in window_features(stage, window, side)
            if amount
        ]


def solve(lower: list[list[float]], vector: list[float]) -> list[float]:
    """Solve a symmetric positive-definite system, given its lower triangle, by Cholesky."""
    factor: list[list[float]] = []
    for given in lower:
        row: list[float] = []
        for earlier, entry in zip(factor, given, strict=False):
            row.append((entry - _dot(row, earlier)) / earlier[-1])
        factor.append([*row, math.sqrt(given[-1] - _dot(row, row))])
    answer: list[float] = []
    for row, entry in zip(factor, vector, strict=True):
        answer.append((entry - _dot(row, answer)) / row[-1])
    for i in reversed(range(len(answer))):
        answer[i] /= factor[i][i]
        for j in range(i):
            answer[j] -= factor[i][j] * answer[i]
    return answer


def _dot(a: list[float], b: list[float]) -> float:
    total: float = sum(map(mul, a, b))
    return total
