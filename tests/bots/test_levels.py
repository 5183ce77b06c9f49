import copy
import random
from itertools import islice

import pytest
from msgspec.structs import replace

from p2p_sequence.bots import levels
from p2p_sequence.bots.levels import LEVELS, choose
from p2p_sequence.bots.search import turn_order
from p2p_sequence.cli.arena.match import play
from p2p_sequence.presenter.wording.reasons import describe_reason
from p2p_sequence.rules.board import NAMES
from p2p_sequence.rules.cards import JACKS
from p2p_sequence.rules.legality import legal_moves
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from tests.bots.positions import DUEL, SEATINGS, build, played, ticks

ONE_TO_WIN = Settings.choose(rules="house")


@pytest.mark.parametrize("rules", ["house", "official"])
@pytest.mark.parametrize(("players", "teams"), SEATINGS)
@pytest.mark.slow
def test_the_levels_finish_a_game_at_every_table(players, teams, rules):
    table = OpenGame(Settings.choose(players, teams, rules), 0, random.Random(players).shuffle)
    while not table.game.result:
        view, turns = table.view, table.game.turns
        move = choose(view, LEVELS[turns % 3], 1, ticks(3))
        assert move in view.legal
        table.play(move)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("settings", [DUEL, Settings.choose(6, 3)])
def test_the_hidden_cards_make_no_difference(level, settings):
    rng = random.Random(5)
    for table in islice(played(settings, 5), 3, 40, 9):
        other = copy.deepcopy(table)
        hidden = [hand for seat, hand in enumerate(other.hands) if seat != other.game.mover]
        cards = [card for place in (*hidden, other.pile) for card in place]
        rng.shuffle(cards)
        for place in (*hidden, other.pile):
            place[:] = [cards.pop() for _ in place]
        assert other.hands != table.hands
        assert choose(other.view, level, 7, ticks(50)) == choose(table.view, level, 7, ticks(50))


@pytest.mark.parametrize("level", LEVELS)
def test_a_win_comes_before_a_block_or_an_exchange(level):
    view = build("7H 6D 2S JS", "c3 d3 e3 f3", "b1 g9 c7 d7 e7 f7", settings=ONE_TO_WIN)
    assert "dead 2S" in map(str, view.legal)
    assert str(choose(view, level, 1, ticks(50))) == "6D g3"


@pytest.mark.parametrize("level", LEVELS)
def test_a_dead_card_is_exchanged(level):
    assert str(choose(build("7H 2S", "b1", "g9"), level, 1, ticks(50))) == "dead 2S"


@pytest.mark.parametrize("level", LEVELS)
def test_jacks_are_kept_on_a_quiet_board(level):
    view = build("JD JS 2S 9C KH 4D QS", "e5", "f6")
    assert not {choose(view, level, seed, ticks(20)).card for seed in range(10)} & JACKS


def advise(view, seed, out_of_time):
    move, reason = levels.advise(view, seed, out_of_time)
    return move, describe_reason(reason)


def test_a_forced_pass_keeps_the_jack():
    view = build("JS 2S", "b1 g9", exchanged=True)
    assert advise(view, 1, ticks(0)) == (view.legal[1], "No card can be played.")


def test_hard_stops_a_winning_four():
    view = build("2H 2S 9C KH", "b7 e3", "a6 b6 c6 d6", settings=ONE_TO_WIN)
    move, why = advise(view, 1, ticks(200))
    assert (str(move), why) == ("2H e6", "It blocks their 4 on the line a6-e6.")


def test_hard_breaks_a_four_that_is_open_at_both_ends():
    view = build("JS 2S 9C KD", "b9 h2", "c6 d6 e6 f6", settings=ONE_TO_WIN)
    move, why = advise(view, 1, ticks(200))
    assert (move.card, why) == ("JS", "It breaks their 4 on the line c6-g6.")


def test_hard_makes_a_double_threat():
    view = build("5D 2S 9C KD", "c3 d3 e3", "b9 h8 j5", settings=ONE_TO_WIN)
    move, why = advise(view, 1, ticks(200))
    assert (str(move), why) == ("5D f3", "It threatens a sequence in two places.")


def _nearly_full(scorers):
    """Three teams, with only e5 free, and no lines but a sequence each for teams 0 and 1."""
    view = build("5H JS", "b1 c1 d1 e1", "b10 c10 d10 e10", settings=Settings.choose(3))
    cells = [
        str((space // 10 + space % 10 // 2) % 3) if cell == "." and NAMES[space] != "e5" else cell
        for space, cell in enumerate(view.chips.cells)
    ]
    chips = replace(view.chips, cells="".join(cells))
    legal = tuple(legal_moves(chips, 0, view.hand, False))
    return replace(view, chips=chips, legal=legal, scorers=scorers)


def test_hard_fills_the_board_only_if_it_holds_the_tie_break():
    move, why = advise(_nearly_full((0, 1)), 1, ticks(50))
    assert (str(move), why) == ("5H e5", "It fills the board while you lead.")
    assert choose(_nearly_full((1, 0)), "hard", 1, ticks(50)).card == "JS"


def test_the_search_follows_the_turns_of_those_who_remain():
    view = build("2S", settings=Settings.choose(6, 3))
    assert turn_order(view) == [1, 2, 3, 4, 5, 0]
    assert turn_order(replace(view, absent=frozenset({1, 2, 4}))) == [5, 3, 5, 0]


def test_the_search_ends_by_itself():
    view = next(islice(played(DUEL, 1), 20, None)).view
    assert choose(view, "hard", 1, lambda: False) in view.legal


def test_every_hint_has_a_short_reason():
    reasons = {advise(table.view, 1, ticks(0))[1] for table in played(Settings.choose(3), 2)}
    assert len(reasons) > 10
    assert all(0 < len(reason) <= 60 for reason in reasons)


@pytest.mark.slow
def test_normal_beats_easy():
    def bot(level):
        return lambda view: choose(view, level, 1, ticks(0))

    results = [play(bot("normal"), bot("easy"), DUEL, 1, number) for number in range(40)]
    assert results.count(1) > 24


def test_an_unknown_level_is_refused():
    with pytest.raises(ValueError, match="no level"):
        choose(build("2S"), "expert", 1, ticks(0))
