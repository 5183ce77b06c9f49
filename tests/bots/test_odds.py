from itertools import pairwise

import pytest

from p2p_sequence.bots.odds import MARKS, chances, turning_points
from p2p_sequence.rules.settings import Settings
from tests.bots.positions import DUEL, played


def _games(settings, seed):
    tables = [(table, table.game) for table in played(settings, seed)]
    return [game for _, game in tables] + [tables[0][0].game]


@pytest.mark.parametrize("settings", [DUEL, Settings.choose(3)])
def test_the_marks_are_the_largest_swings_for_the_mover(settings):
    games = _games(settings, 4)
    swings = [
        chances(after)[before.team] - chances(before)[before.team]
        for before, after in pairwise(games)
    ]
    marks = turning_points(games)
    assert 0 < len(marks) <= MARKS
    assert all(change == swings[index] for index, change in marks.items())
    assert sorted(map(abs, marks.values())) == sorted(map(abs, swings))[-len(marks) :]
    assert swings[-1] > 0


def test_an_empty_board_is_even():
    assert chances(_games(Settings.choose(3), 1)[0]) == pytest.approx([1 / 3] * 3)


def test_a_forfeit_is_no_credit_to_the_last_move():
    first, second = _games(DUEL, 1)[:2]
    assert turning_points([first, second.without([0])]) == {}


def test_a_game_without_moves_has_no_marks():
    assert turning_points([]) == turning_points(_games(DUEL, 1)[:1]) == {}
