"""The bots' fast board must agree with the engine, and its short cuts with the long way."""

import random
from math import inf

import pytest

from p2p_sequence.bots.appraisal import evaluate, options
from p2p_sequence.bots.lines import LINES, LIVE_WINDOWS
from p2p_sequence.bots.model import model_for
from p2p_sequence.bots.position import Position
from p2p_sequence.rules.cards import JACKS, ONE_EYED
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from tests.bots.positions import DUEL, build, played

LONG_GAMES = [Settings.choose(2, target=4), Settings.choose(3), Settings.choose(4, target=3)]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("settings", LONG_GAMES)
def test_moving_in_place_matches_the_engine(settings, seed):
    rng = random.Random(seed)
    table = OpenGame(settings, 0, rng.shuffle)
    position = Position(table.game)
    while not table.game.result:
        move = rng.choice(table.view.legal)
        won = position.play(table.game.team, move.card, move.space)
        table.play(move)
        game = table.game
        assert won == (max(game.scores) >= settings.target)
        if not game.discards:
            position = Position(game)
        if not won:
            assert position.lines == Position(game).lines
            assert (position.locked, position.scores) == (game.chips.locked, game.scores)
            assert position.leader == game.leader


def _effect(card, space):
    return (card in ONE_EYED if card in JACKS else card), space


@pytest.mark.parametrize("settings", [DUEL, *LONG_GAMES])
def test_the_options_are_the_legal_moves_at_their_true_odds(settings):
    model = model_for(settings)
    for table in played(settings, 3):
        view, position = table.view, Position(table.game)
        found = options(model, position, view.team, view.hand, thorough=True)
        legal = {_effect(move.card, move.space) for move in view.legal if move.kind == "play"}
        assert {_effect(card, space) for _, card, space in found} == legal
        for odds, card, space in sorted(found)[-4:]:
            after, rest = position.copy(), list(view.hand)
            rest.remove(card)
            if after.play(view.team, card, space):
                assert odds == inf
            else:
                # The short cut leaves the count of chips as it was.
                assert odds == pytest.approx(evaluate(model, after, view.team, rest), abs=0.15)


@pytest.mark.parametrize(
    ("chips", "live"),
    [
        ("b4 c4 d4 e4", [0, 1, 2, 3, 4, 5]),
        ("b4 c4 d4 e4 f4", [5]),
        ("c4 d4 e4 f4 g4", []),
        ("c4 d4 e4 f4 g4 b4 h4 i4", [0, 5]),
    ],
)
def test_beside_a_sequence_only_a_run_of_nine_is_worth_building(chips, live):
    row = LINES.index(tuple(range(30, 40)))
    assert list(LIVE_WINDOWS[Position(build("2S", chips)).lines[0][row]]) == live


def test_a_line_is_worth_less_when_its_missing_card_is_gone():
    view, model = build("9S", "c3 d3 e3 f3", "b3"), model_for(DUEL)
    position, odds = Position(view), []
    for _ in range(3):
        odds.append(evaluate(model, position, 0, view.hand))
        position.play(1, "6D", None)
    assert odds[0] > odds[2]
