import pytest
from msgspec.structs import replace

from p2p_sequence.presenter.wording import moves, phrases, reports
from p2p_sequence.rules.game import Result
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Moved, Player, Verdict

PLAYERS = (Player("ada"), Player("bob", computer=1))
SETTINGS = Settings.choose()


def verdict(winner, reason, scores=(1, 0), **changes):
    return replace(Verdict(Result(winner, reason), scores, None, None, (), 30, 2, 70), **changes)


def saved(outcome, key=b"bob!"):
    return SavedGame(
        "id",
        b"table",
        0,
        PLAYERS,
        (b"me", key),
        SETTINGS,
        Notes(1e9, moves=30, verdict=outcome),
        None,
    )


@pytest.mark.parametrize(
    ("outcome", "told"),
    [
        (verdict(0, "sequences"), "Blue (ada) wins with 1 sequence."),
        (
            verdict(1, "full board", (1, 1)),
            "The board is full. Green (bob) wins with 1 sequence. "
            "It was a tie, which goes to whoever got there first.",
        ),
        (verdict(None, "turn limit"), "500 turns are up. Nobody has a sequence, so it is a draw."),
        (verdict(0, "forfeit", claimed_by=(0,)), "Blue (ada) claims the win by forfeit."),
        (
            verdict(None, "cheat", cheater=1, offence="lied"),
            "The game was stopped by a cheat: bob (seat 2) lied.",
        ),
        (verdict(0, "sequences", result=None), "The game is unfinished after 30 moves."),
    ],
)
def test_each_ending_is_told(outcome, told):
    assert phrases.describe_result(outcome, PLAYERS, SETTINGS) == told


@pytest.mark.parametrize(
    ("move", "gained", "told"),
    [
        ("7H d6", 1, "bob played 7H on d6 and made a sequence"),
        ("JD e5", 0, "bob played JD (wild) on e5"),
        ("JS e5", 0, "bob removed the chip on e5 with JS"),
        ("dead 7H", 0, "bob exchanged the dead card 7H"),
        ("pass 7H", 0, "bob had no move and discarded 7H"),
    ],
)
def test_each_kind_of_move_is_told(move, gained, told):
    assert moves.played(Moved(1, 1, Move.read(move), gained), "bob", suits=False) == f"{told}."


def test_a_claim_and_a_late_proof_are_told_beside_the_result():
    outcome = verdict(0, "forfeit", claimed_by=(0,), cheater=1, offence="lied")
    told = " ".join(phrases.what_was_verified(outcome, PLAYERS))
    assert "Not proved: that a player left is a claim by ada" in told
    assert "proves it: bob (seat 2) lied" in told


@pytest.mark.parametrize("reason", ["sequences", "full board"])
def test_a_game_played_on_after_a_claim_is_vouched_for_only_among_the_stayers(reason):
    def told(outcome):
        result = phrases.describe_result(outcome, PLAYERS, SETTINGS)
        return " ".join([result, *phrases.what_was_verified(outcome, PLAYERS)])

    assert "stayed" not in told(verdict(0, reason))
    claimed = told(verdict(0, reason, claimed_by=(0,)))
    assert "among those who stayed." in claimed
    assert "nobody stacked the deck, unless all who stayed joined in." in claimed


def test_controls_are_neutralised_and_other_scripts_are_kept():
    assert phrases.plain_text("a\x1b[2J\x9b\u202eb\r\n\udc80") == "a?[2J??b  ?"
    assert phrases.plain_text("小明 می\u200cرود") == "小明 می\u200cرود"


def test_the_rules_follow_the_table_and_fit_a_narrow_screen():
    house = phrases.rules_in_force(SETTINGS)
    official = phrases.rules_in_force(Settings.choose(rules="official"))
    assert "1 sequence" in house[0] and "get a card, then play" in house[2]
    assert "2 sequences" in official[0] and "play a card, then get" in official[2]
    assert max(map(len, house + official)) <= 76


def test_my_record_is_kept_by_key_and_skips_unfinished_games():
    won, lost = verdict(0, "sequences"), verdict(1, "sequences")
    games = [saved(won), saved(won), saved(lost), saved(None), saved(lost, key=b"fake")]
    lines = reports.describe_games([replace(it, table=bytes([n])) for n, it in enumerate(games)])
    assert "  against bob (key 626f6221): won 2, lost 1" in lines
    assert "  against bob (key 66616b65): won 0, lost 1" in lines
    assert lines[3].endswith("against bob (Green): unfinished, 30 moves")


def test_the_rules_say_that_nine_count_as_two_and_which_five_lock():
    told = " ".join(phrases.rules_in_force(SETTINGS))
    assert "nine as two" in told and "first five chips, from its top or left end" in told


def test_a_name_that_looks_like_a_card_keeps_its_letters():
    moved = Moved(1, 0, Move.read("KC h5"))
    assert moves.played(moved, "KC", suits=True) == "KC played K♣ on h5."


def test_a_deck_that_one_computer_shuffled_alone_is_not_vouched_for():
    outcome, one_computer = verdict(0, "sequences"), (Player("ada"), Player("bob"))
    assert "nobody stacked the deck" in phrases.what_was_verified(outcome, PLAYERS)[0]
    alone = phrases.what_was_verified(outcome, one_computer)[0]
    assert "nobody" not in alone and "One computer alone chose its order." in alone
