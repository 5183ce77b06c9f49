import random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from p2p_sequence.presenter.parser import AmbiguousMove, RefusedMove, completions, parse_move
from p2p_sequence.rules.board import SPACE_NAMED
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.legality import legal_moves
from p2p_sequence.rules.moves import MalformedMove, MoveError
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View


def view_of(hand, theirs="", exchanged=False):
    chips = Chips()
    for name in theirs.split():
        chips, _ = chips.place(SPACE_NAMED[name], 1)
    cards = tuple(hand.split())
    legal = tuple(legal_moves(chips, 0, cards, exchanged))
    return View(Settings.choose(), 0, cards, chips, (0, 0), (), legal)


@pytest.mark.parametrize(
    "typed",
    [
        "10H i2",
        "10h I2",
        "  10H \t  i2 \r\n",
        "10H,i2",
        "10H, i2",
        "\ufeff10H i2",
        "TH i2",
        "10♥ i2",
        "10♥\ufe0f i2",
        "10 ♡\ufe0e i2",
        "Play 10H on i2",
        "i2 th",
        "i210h",
        "10hi2",
        "10H\u00a0i2",
        "１０Ｈ ｉ２",
        "i2",
        "play I2",
        "ten of hearts i2",
        "Put the Ten of Hearts on I2!",
        "10 hearts at i2",
        "10H to i2",
        "10H-i2",
        "10H -> i2",
        "10H → i2",
        "10H: i2",
        "10H i2.",
        '"10H i2"',
        "i2 with 10h",
        "2i",
        "10H 2i",
        "2i 10H",
        "10 to 2i",
    ],
)
def test_a_move_is_understood_however_it_is_typed(typed):
    assert str(parse_move(typed, view_of("10H JD 2S"))) == "10H i2"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("7h", "7H i5"),
        ("jack of diamonds to 5d", "JD d5"),
        ("dead", "dead 2S"),
        ("2♠ DEAD", "dead 2S"),
        ("d10 jd", "JD d10"),
    ],
)
def test_what_can_mean_only_one_move_is_enough(typed, meant):
    assert str(parse_move(typed, view_of("7H 2S JD", theirs="d6 b1 g9"))) == meant


@pytest.mark.parametrize(
    ("hand", "typed", "meant"),
    [
        ("JD 2S", "j e5", "JD e5"),
        ("JS JD", "e5 J", "JD e5"),
        ("JD JS", "play j on b1", "JS b1"),
        ("JC JD", "j e5", "JC e5"),
        ("7S 7H JD", "7 d6", "7H d6"),
        ("10H", "t i2", "10H i2"),
        ("2H 2S", "dead 2", "dead 2S"),
    ],
)
def test_a_bare_rank_is_enough_where_the_suit_is_settled(hand, typed, meant):
    assert str(parse_move(typed, view_of(hand, theirs="b1 g9"))) == meant


def test_a_bare_rank_that_fits_two_discards_gets_a_question():
    with pytest.raises(AmbiguousMove, match="Discard J♠ or J♥"):
        parse_move("pass j", view_of("JS JH"))


@pytest.mark.parametrize(
    ("typed", "question"),
    [("6d", "You don't hold 6♦; do you mean the space d6?"), ("7h 6d", "Do you mean 7♥ on d6?")],
)
def test_a_space_typed_backwards_that_could_be_a_card_gets_a_question(typed, question):
    with pytest.raises(AmbiguousMove) as asked:
        parse_move(typed, view_of("7H 2S"))
    assert (str(asked.value), [*map(str, asked.value.choices)]) == (question, ["7H d6"])


def test_a_card_that_i_hold_is_never_taken_for_a_space():
    assert str(parse_move("6d", view_of("6D 7H", theirs="g3"))) == "6D i10"


@pytest.mark.parametrize("typed", ["6♦", "six of diamonds"])
def test_a_suit_by_name_or_glyph_is_never_a_column(typed):
    with pytest.raises(RefusedMove, match=r"^You don't hold 6♦\.$"):
        parse_move(typed, view_of("7H"))


def test_a_card_with_two_spaces_gets_a_question():
    with pytest.raises(AmbiguousMove, match=r"7♥ on i5 or d6\?") as question:
        parse_move("7h", view_of("7H 2S"))
    assert [str(move) for move in question.value.choices] == ["7H i5", "7H d6"]


@pytest.mark.parametrize(
    ("hand", "theirs", "typed", "reason"),
    [
        ("2S", "", "d6", "d6 shows 7♥, which you don't hold."),
        ("JD", "", "d6", "d6 shows 7♥, which you don't hold. To spend your jack, type JD d6."),
        ("JS", "d6", "d6", "d6 already has a chip. To spend your jack, type JS d6."),
        ("2S", "", "j e5", "You hold no jack."),
        ("2S", "", "2 d6", "d6 shows 7♥, not 2♠."),
        ("2S", "", "7h", "You don't hold 7♥."),
        ("2S", "", "2s d6", "d6 shows 7♥, not 2♠."),
        ("2S", "", "a1", "a1 is a corner, which counts for everyone and takes no chip."),
        ("2S", "", "dead", "You hold no dead card."),
        ("2S", "", "pass", "You can't pass while you have a move, such as 2♠ b1."),
        (
            "7H",
            "d6 i5",
            "7h",
            "7♥ is dead: both of its spaces have chips. To discard it, type dead 7H.",
        ),
        ("JS 2S", "", "js", "J♠ is a one-eyed jack, and there is no chip that it can remove."),
    ],
)
def test_an_illegal_move_gets_its_reason(hand, theirs, typed, reason):
    with pytest.raises(RefusedMove) as refusal:
        parse_move(typed, view_of(hand, theirs))
    assert str(refusal.value) == reason


def test_after_an_exchange_a_dead_hand_must_pass():
    view = view_of("7H JH", exchanged=True, theirs="d6 i5 e6 f6 g6 h6 i4 i3 i2 i1")
    with pytest.raises(RefusedMove, match="Only one dead card"):
        parse_move("dead 7h", view)
    with pytest.raises(AmbiguousMove, match="Discard 7♥ or J♥"):
        parse_move("pass", view)
    assert str(parse_move("pass jh", view)) == "pass JH"


@pytest.mark.parametrize(
    "typed", ["", "7H k6", "7H d11", "7H d0", "7H d6 i5", "jd5", "1H d6", "7" * 9999]
)
def test_what_is_not_a_move_is_malformed(typed):
    with pytest.raises(MalformedMove):
        parse_move(typed, view_of("7H"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("7", ["7H i5", "7H d6"]),
        ("play 7♥ D", ["7H d6"]),
        ("t", ["10H i2", "10H f7"]),
        ("d6", ["7H d6", "JD d6"]),
        ("dea", ["dead 2S"]),
        ("j e5", ["JD e5"]),
        ("x", []),
    ],
)
def test_completions_are_legal_moves_with_jacks_last(typed, offered):
    assert completions(typed, view_of("JD 7H 10H 2S", theirs="b1 g9")) == offered


def test_every_legal_move_of_a_game_reads_back():
    chance = random.Random(4)
    table = OpenGame(Settings.choose(3, target=4), 0, chance.shuffle)
    while not table.game.result:
        view = table.view
        assert [parse_move(str(move), view) for move in view.legal] == list(view.legal)
        table.play(chance.choice(view.legal))


PIECES = ["7", "10", "t", "h", "♥", "j", "d", "6", "s", " ", ",", "dead", "pass", "\x1b", "\u202e"]
VIEW = view_of("7H JD JS 2S", theirs="b1 g9")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
@example("7h d6")
def test_any_text_gives_a_legal_move_or_a_short_printable_refusal(typed):
    assert set(completions(typed, VIEW)) <= set(map(str, VIEW.legal))
    try:
        assert parse_move(typed, VIEW) in VIEW.legal
    except MoveError as refusal:
        assert typed.upper() not in {str(move).upper() for move in VIEW.legal} | {"7H D6"}
        assert str(refusal).isprintable()
        assert len(str(refusal)) < 80
