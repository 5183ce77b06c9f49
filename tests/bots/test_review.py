import random
from collections import Counter

import pytest
from msgspec.structs import replace

from p2p_sequence.bots.review import MOST_FOR_A_SEAT, REAL, Decision, costliest, second_opinion
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from tests.bots.positions import build

ONE_TO_WIN = Settings.choose(rules="official", target=1)


def decision(hand, move, *teams):
    chips = build("2S", *teams, settings=ONE_TO_WIN).chips
    game = replace(Game.start(ONE_TO_WIN, 1), owed=(), chips=chips)
    return Decision(game, [None if card == "?" else card for card in hand.split()], Move.read(move))


def test_a_missed_win_is_costly_and_the_win_is_named():
    opinion = second_opinion(decision("2H 2S 9C", "2S b1", "a6 b6 c6 d6", "b7 e3 h8 h9"))
    assert (str(opinion.move), opinion.reason.purpose) == ("2H e6", "win")
    assert opinion.cost > REAL


def test_the_best_move_costs_nothing():
    opinion = second_opinion(decision("2H 2S 9C", "2H e6", "a6 b6 c6 d6", "b7 e3"))
    assert (str(opinion.move), opinion.cost) == ("2H e6", 0)


def test_a_small_difference_is_not_reported():
    opening = decision("2H 2S 9C KD 4D QS 7C", "9C c7")
    opinion = second_opinion(opening)
    assert opinion.move != opening.move
    assert opinion.cost == 0


def test_a_hand_that_was_never_shown_whole_is_not_blamed():
    hidden = decision("2H 2S ?", "2S b1", "a6 b6 c6 d6", "b7 e3 h8 h9")
    assert second_opinion(hidden)[2:] == (0, False)
    assert costliest([hidden]) == {}


@pytest.mark.slow
def test_each_seat_gets_its_few_costliest_moves_in_order():
    chance, decisions = random.Random(1), []
    table = OpenGame(ONE_TO_WIN, 0, chance.shuffle)
    while not table.game.result:
        decisions.append(Decision(table.game, table.view.hand, chance.choice(table.view.legal)))
        table.play(decisions[-1].move)
    found = costliest(decisions)
    costs = [opinion.cost for opinion in found.values()]
    assert costs == sorted(costs, reverse=True)
    assert min(costs) >= REAL
    assert set(Counter(decisions[n].game.mover for n in found).values()) == {MOST_FOR_A_SEAT}
    assert all(second_opinion(decisions[n]) == opinion for n, opinion in found.items())
