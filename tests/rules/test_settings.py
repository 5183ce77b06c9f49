import pytest

from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.cut import cut_for_dealer
from p2p_sequence.rules.settings import BadSettings, Settings

TABLES = [
    (2, 2, 7),
    (3, 3, 6),
    (4, 2, 6),
    (6, 2, 5),
    (6, 3, 5),
    (8, 2, 4),
    (9, 3, 4),
    (10, 2, 3),
    (12, 2, 3),
    (12, 3, 3),
]


@pytest.mark.parametrize(("players", "teams", "hand"), TABLES)
def test_hand_sizes_and_targets(players, teams, hand):
    house, official = (Settings.choose(players, teams, rules) for rules in ("house", "official"))
    assert house.hand_size == official.hand_size == hand
    assert house.target == (1 if players == 2 else 2)
    assert official.target == (2 if teams == 2 else 1)


def test_default_teams():
    assert [Settings.choose(n).teams for n in (2, 3, 6, 9, 12)] == [2, 3, 2, 3, 2]


@pytest.mark.parametrize(
    ("players", "teams", "nearest"),
    [(5, None, "4 or 6"), (7, None, "6 or 8"), (11, None, "10 or 12"), (1, None, "2"),
     (13, None, "12"), (4, 3, "3 or 6"), (9, 2, "8 or 10")],
)  # fmt: skip
def test_other_tables_are_refused_with_the_nearest_and_a_word_on_bots(players, teams, nearest):
    with pytest.raises(BadSettings) as refusal:
        Settings.choose(players, teams)
    assert f"--players {nearest}; bots" in explain(refusal.value).advice


@pytest.mark.parametrize("wrong", [{"target": 0}, {"target": 5}, {"teams": 4}, {"rules": "pub"}])
def test_other_settings_are_refused(wrong):
    with pytest.raises(BadSettings):
        Settings.choose(4, **wrong)


def test_the_lowest_rank_deals_with_aces_high_and_ties_cut_again():
    decks = iter([["AS", "3H", "KD", "3C"], ["10S", "9S", "2S", "2H"]])
    cut = cut_for_dealer([0, 1, 2, 3], lambda: next(decks))
    assert cut.dealer == 3
    assert cut.rounds[1] == ((1, "10S"), (3, "9S"))
