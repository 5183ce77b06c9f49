import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_sequence.rules.board import CORNERS, LAYOUT, NAMES, SPACE_NAMED, SPACES_OF
from p2p_sequence.rules.cards import FACES, JACKS
from p2p_sequence.rules.chips import Chips, worth
from p2p_sequence.rules.legality import targets


def placed(names, chips=None, team=0):
    chips, score = chips or Chips(), 0
    for name in names.split():
        chips, gained = chips.place(SPACE_NAMED[name], team)
        score += gained
    return chips, score


def locked(chips):
    return " ".join(NAMES[space] for space in sorted(chips.locked))


def test_every_card_but_the_jacks_shows_twice():
    assert {card: len(SPACES_OF[card]) for card in FACES} == {
        card: 0 if card in JACKS else 2 for card in FACES
    }
    assert {NAMES[space] for space in CORNERS} == {"a1", "j1", "a10", "j10"}
    assert LAYOUT[SPACE_NAMED["d6"]] == "7H"


@pytest.mark.parametrize(
    ("spaces", "score", "locks"),
    [
        ("b4 c4 d4 e4", 0, ""),
        ("b4 c4 d4 e4 f4 g4", 1, "b4 c4 d4 e4 f4"),
        ("b4 c4 d4 e4 f4 g4 h4 i4", 1, "b4 c4 d4 e4 f4"),
        ("c4 d4 e4 f4 g4 b4", 1, "c4 d4 e4 f4 g4"),
        ("b4 c4 d4 f4 g4 h4 e4", 1, "b4 c4 d4 e4 f4"),
        ("b1 c1 d1 e1", 1, "b1 c1 d1 e1"),
        ("b1 c1 d1 e1 f1", 1, "b1 c1 d1 e1"),
        ("a5 b5 c5 d5 f5 g5 h5 i5 e5", 2, "a5 b5 c5 d5 e5 f5 g5 h5 i5"),
        ("a5 b5 c5 d5 e5 f5 g5 h5 i5 j5", 2, "a5 b5 c5 d5 e5 f5 g5 h5 i5"),
        ("b1 c1 d1 e1 f1 g1 h1 i1", 2, "b1 c1 d1 e1 f1 g1 h1 i1"),
        ("c3 d3 e3 f3 g3 e4 e5 e6 e7", 2, "c3 d3 e3 f3 g3 e4 e5 e6 e7"),
        ("h2 g3 f4 d6 c7 e5", 1, "h2 g3 f4 e5 d6"),
        ("c3 d3 f3 g3 e1 e2 e4 e5 e3", 2, "e1 e2 c3 d3 e3 f3 g3 e4 e5"),
        ("h2 i2 j2 a3 b3", 0, ""),
    ],
)
def test_scores_and_locks(spaces, score, locks):
    chips, gained = placed(spaces)
    assert (gained, locked(chips)) == (score, locks)


def test_the_sixth_chip_beside_a_corner_can_be_removed():
    chips, _ = placed("b1 c1 d1 e1 f1")
    assert targets(chips, 1, "JS") == [SPACE_NAMED["f1"]]


def test_two_teams_share_a_corner():
    chips, first = placed("b1 c1 d1 e1")
    _, second = placed("a2 a3 a4 a5", chips, team=1)
    assert (first, second) == (1, 1)


def test_another_teams_chip_breaks_a_run():
    chips, _ = placed("d4", team=1)
    assert placed("a4 b4 c4 e4 f4", chips)[1] == 0


@given(st.permutations(sorted(set(range(100)) - CORNERS)), st.integers(0, 96), st.integers(2, 5))
def test_the_running_score_is_the_worth_of_the_runs(order, count, share):
    chips, score = Chips(), 0
    for n, space in enumerate(order[:count]):
        team = int(n % share == 0)
        chips, gained = chips.place(space, team)
        score += gained * (team == 0)
    assert score == sum(worth(len(run)) for run in chips.sequences(0))
