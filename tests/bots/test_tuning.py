import random
import runpy
from itertools import islice

import pytest

from examples import window_counter
from p2p_sequence.bots.appraisal import evaluate
from p2p_sequence.bots.model import OddsModel, weights_for
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.weights import WEIGHTS
from p2p_sequence.rules.settings import Settings
from scripts import tune, tune_baseline
from scripts.tune_fit import Fit, solve
from tests.bots.positions import played


def test_the_gradient_matches_a_small_nudge():
    view = next(islice(played(Settings.choose(3), 1), 40, None)).view
    position, weights = Position(view), weights_for("three")
    fit = Fit(OddsModel(weights), random.Random(1))
    seen = position.standing(view.team, view.hand), position.seen_by(view.team, view.hand)
    fit.add([(fit.slopes(seen), 1)], error=1, spread=0.25)
    before = evaluate(OddsModel(weights), position, view.team, view.hand)
    slopes = sorted(fit.gradient().items(), key=lambda item: item[1])
    assert slopes[3][1] < 0 < slopes[-4][1]
    for name, slope in slopes[:4] + slopes[-4:]:
        nudged = OddsModel(weights | {name: weights.get(name, 0) + 1e-6})
        after = evaluate(nudged, position, view.team, view.hand)
        assert (after - before) / 1e-6 == pytest.approx(slope, rel=1e-3)


def test_solve():
    assert solve([[4], [2, 10], [0, 3, 5]], [8, 31, 21]) == pytest.approx([1, 2, 3])


def test_tuning_changes_its_own_column_alone(tmp_path):
    tuned = tune.tune("duel", weights_for("duel"), rounds=1, games=4, rate=1, seed=0)
    tune.save("duel", tuned, tmp_path / "weights.py")
    saved = runpy.run_path(str(tmp_path / "weights.py"))["WEIGHTS"]
    assert any(saved[name][0] != row[0] for name, row in WEIGHTS.items())
    assert all(saved[name][1:] == row[1:] for name, row in WEIGHTS.items())


def test_the_baseline_tuner_gives_weights_that_the_baseline_takes():
    tuned = tune_baseline.tune(decks=6, seed=-1)
    assert tuned.keys() == window_counter.WEIGHTS.keys()
    assert tuned == pytest.approx(window_counter.WEIGHTS, rel=0.2, abs=0.01)
