"""What each kind of game, and each change of teams, does to a match."""

import pytest

from p2p_sequence.session.match import coming_match, latest_match
from p2p_sequence.session.score import Outcome, Score
from p2p_sequence.wire.lobby import Played

PAIRS = (("ada", "cy"), ("bo", "di"))
CLAIM = "claim"


def score_of(*winners, teams=PAIRS, best_of=3):
    games = (
        Outcome(bytes([n]), teams, 0 if it == CLAIM else it, it == CLAIM, best_of=best_of)
        for n, it in enumerate(winners)
    )
    return Score(
        tuple(games), {it: it for it in ("ada", "bo", "cy", "di", "eve", "bot a", "bot b")}
    )


@pytest.mark.parametrize(
    ("winners", "wins", "winner", "over"),
    [
        ((0,), (1, 0), None, False),
        ((0, 0), (2, 0), 0, True),
        ((0, 1, 1), (1, 2), 1, True),
        ((0, None), (1, 0), None, False),
        ((0, None, None), (1, 0), 0, True),
        ((0, None, 1), (1, 1), None, True),
        ((0, CLAIM, CLAIM), (1, 0), None, False),
        ((0, 0, 1), (0, 1), None, False),
    ],
)
def test_a_draw_uses_up_a_game_and_a_claim_does_not(winners, wins, winner, over):
    match = latest_match(score_of(*winners))
    assert (match.wins, match.winner, match.is_over) == (wins, winner, over)


def test_three_teams_can_end_level():
    match = latest_match(score_of(0, 1, 2, teams=(("ada",), ("bo",), ("cy",))))
    assert (match.winner, match.is_over) == (None, True)


@pytest.mark.parametrize(
    ("teams", "best_of", "wins"),
    [
        (PAIRS, 3, (1, 0)),
        (PAIRS[::-1], 3, (0, 1)),
        ((("bot a", "cy"), ("bo", "eve")), 3, (1, 0)),
        ((("ada", "bo"), ("cy", "di")), 3, (0, 0)),
        ((("ada", "cy"), ("eve", "bot a")), 3, (0, 0)),
        ((("ada",), ("bo",), ("cy",)), 3, (0, 0, 0)),
        (PAIRS, 5, (0, 0)),
    ],
)
def test_it_goes_on_while_the_sides_and_its_length_do(teams, best_of, wins):
    assert coming_match(score_of(0), best_of, teams).wins == wins


def test_bots_that_trade_places_change_no_side():
    score = score_of(0, teams=(("ada", "bot a"), ("bo", "bot b")))
    assert coming_match(score, 3, (("ada", "bot b"), ("bo", "bot a"))).wins == (1, 0)


def test_a_seat_that_changes_hands_in_a_game_stays_on_its_side():
    first = score_of(0, teams=(("ada",), ("bo",))).games[0]
    for heir in ("bot a", "eve"):
        second = Outcome(b"2", (("ada",), (heir,)), 1, best_of=3, began=first.teams)
        assert latest_match(Score((first, second))).wins == (1, 1)
    assert coming_match(Score((first, second)), 3, second.teams).wins == (1, 1)


def test_a_host_cannot_put_a_game_among_those_that_i_saw_and_what_it_adds_is_marked():
    score, invented = score_of(0, 1), Played(b"invented", PAIRS, 1, False, 3)
    first, second = score.as_told()
    assert score.with_hearsay(second, invented, first).games == score.games
    match = latest_match(score)
    added = coming_match(score_of(0).with_hearsay(first, invented), 3, PAIRS)
    assert (match.verified, added.verified, added.wins) == (True, False, (1, 1))


def test_single_games_are_no_match():
    assert latest_match(score_of(0, best_of=1)) is coming_match(score_of(0), 1, PAIRS) is None
    assert coming_match(score_of(0, best_of=1), 3, PAIRS).wins == (0, 0)
