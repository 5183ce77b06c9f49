import random
from collections import Counter
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from p2p_sequence.presenter.wording.causes.rules import objection_to
from p2p_sequence.rules.board import CORNERS, SPACE_NAMED, SPACES_OF
from p2p_sequence.rules.cards import DECK, FACES
from p2p_sequence.rules.chips import Chips
from p2p_sequence.rules.game import TURN_LIMIT, Game, Result
from p2p_sequence.rules.moves import IllegalMove, MalformedMove, Move
from p2p_sequence.rules.open_game import OpenGame
from p2p_sequence.rules.settings import Settings
from tests.rules.test_chips import placed
from tests.rules.test_settings import TABLES


def dealt(players=2, rules="official", **changes):
    """Seat 0 is to move."""
    return replace(
        Game.start(Settings.choose(players, rules=rules), players - 1).drawn(), **changes
    )


def play(game, text, *rest):
    move = Move.read(text)
    return game.play(move, [move.card, *rest])


def covering(*cards):
    chips = Chips()
    for space in (space for card in cards for space in SPACES_OF[card]):
        chips, _ = chips.place(space, 1)
    return chips


def all_but(name):
    """A board with no sequence, on which one space is left."""
    cells = ("*" if n in CORNERS else str((n // 10 + n % 10 // 2) % 2) for n in range(100))
    return Chips("".join(cells)).remove(SPACE_NAMED[name])


def test_cards_go_round_one_at_a_time_from_the_seat_after_the_dealer():
    game = Game.start(Settings.choose(3, rules="official"), 1)
    assert (game.owed, game.mover) == ((2, 0, 1) * 6, 2)


def test_house_draws_then_plays_and_official_plays_then_draws():
    house, official = dealt(rules="house"), dealt(rules="official")
    assert (house.held, official.held) == ((8, 7), (7, 7))
    assert (play(house, "7H d6").owed, play(official, "7H d6").owed) == ((1,), (0,))


@contextmanager
def refused(reason):
    with pytest.raises(IllegalMove) as refusal:
        yield
    assert reason in objection_to(refusal.value)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("7H e6", "e6 shows 2H, not 7H"),
        ("8C c6", "already has a chip"),
        ("JD c6", "already has a chip"),
        ("JC a1", "corner"),
        ("JS a1", "corner"),
        ("JS d6", "has none"),
        ("JH c6", "your own"),
        ("JH b1", "locked"),
        ("dead 8C", "a4 is free"),
        ("dead JS", "never dead"),
        ("pass 7H", "such as 7H"),
    ],
)
def test_illegal_moves_say_why(text, reason):
    chips, _ = placed("b1 c1 d1 e1", placed("c6")[0], team=1)
    with refused(reason):
        play(dealt(chips=chips), text)


def test_a_card_must_be_held_and_a_draw_comes_first():
    with pytest.raises(IllegalMove, match="not held"):
        dealt().play(Move.read("7H d6"), ["8H"])
    with pytest.raises(IllegalMove, match="draw due"):
        play(play(dealt(), "7H d6"), "8H d7")


@pytest.mark.parametrize("text", ["", "7H", "7H k1", "7h d6", "7H  d6", "dead", "pass d6", "1H d6"])
def test_only_the_written_form_is_read(text):
    with pytest.raises(MalformedMove):
        Move.read(text)


def test_no_second_exchange_in_a_turn_even_if_the_replacement_is_dead():
    game = play(dealt(chips=covering("7H", "8H")), "dead 7H")
    assert (game.owed, game.mover, game.turns) == ((0,), 0, 0)
    with pytest.raises(IllegalMove, match="exchanged"):
        play(game.drawn(), "dead 8H")
    assert [str(move) for move in game.drawn().legal_moves(["8H", "8H"])] == ["pass 8H"]


def test_exchanging_is_optional_but_comes_before_a_pass():
    game = dealt(chips=covering("7H"))
    assert [str(move) for move in game.legal_moves(["7H", "2S"])] == ["dead 7H", "2S b1", "2S g9"]
    with refused("such as dead 7H"):
        play(game, "pass 7H")


def test_an_empty_pile_and_only_dead_cards_never_stall():
    game = play(dealt(chips=covering("7H", "8H"), pile=0, discards=("8H",)), "dead 7H")
    assert game.needs == "reshuffle"
    game = game.reshuffled()
    assert (game.pile, game.discards, game.needs) == (2, (), "draw")
    assert play(game.drawn(), "pass 8H").turn == 1


def test_a_one_eyed_jack_revives_a_dead_card():
    game = dealt(chips=covering("7H"))
    assert game.chips.is_dead("7H")
    assert Move.read("7H d6") in play(game, "JS d6").drawn().legal_moves(["7H"])


def test_reaching_the_target_wins_at_once_with_no_draw_owed():
    game = play(dealt(rules="house", chips=placed("b1 c1 d1")[0]), "5S e1")
    assert (game.result, game.owed, game.needs) == (Result(0, "sequences"), (), "nothing")
    with pytest.raises(IllegalMove, match="over"):
        play(game, "7H d6")


@pytest.mark.parametrize(
    ("scores", "scorers", "absent", "winner"),
    [
        ((0, 0, 0), (), (), None),
        ((1, 1, 0), (1, 0), (), 1),
        ((1, 1, 2), (0, 1, 2), (), 2),
        ((1, 2, 0), (1, 0), (1,), 0),
        ((0, 2, 0), (1,), (1,), None),
    ],
)
def test_a_full_board_goes_to_whoever_had_most_first(scores, scorers, absent, winner):
    game = dealt(3, chips=all_but("d6"), scores=scores, scorers=scorers, absent=frozenset(absent))
    game = replace(game, settings=replace(game.settings, target=4))
    assert play(game, "7H d6").result == Result(winner, "full board")


def test_a_new_score_puts_a_team_behind_those_that_had_it_already():
    game = dealt(chips=placed("b1 c1 d1")[0], scores=(1, 2), scorers=(0, 1))
    game = play(replace(game, settings=replace(game.settings, target=4)), "5S e1")
    assert (game.scores, game.leader) == ((2, 2), 1)


def test_endings_that_coincide_take_the_first_reason():
    last = {"turns": TURN_LIMIT - 1}
    assert play(dealt(turns=TURN_LIMIT - 2), "7H d6").result is None
    assert play(dealt(**last), "7H d6").result == Result(None, "turn limit")
    assert play(dealt(chips=all_but("d6"), **last), "7H d6").result.reason == "full board"
    cells = all_but("e1").cells
    winning = dealt(rules="house", chips=Chips("*000" + cells[4:]), **last)
    assert play(winning, "5S e1").result == Result(0, "sequences")


def test_the_next_teammate_takes_an_empty_seats_turn_afresh():
    game = dealt(6, "house", exchanged=True).without([0])
    assert (game.turn, game.mover, game.owed, game.exchanged) == (0, 2, (2,), False)
    assert game.pile + sum(game.held) == len(DECK)
    game = play(play(game.drawn(), "7H d6").drawn(), "8H d7")
    assert (game.turn, game.mover) == (2, 2)


def test_draws_owed_to_stayers_stand_and_those_to_leavers_do_not():
    game = play(dealt(4), "7H d6")
    assert (game.without([3]).owed, game.without([0]).owed) == ((0,), ())


def test_a_team_with_nobody_left_is_skipped_and_the_last_team_wins():
    game = play(dealt(3), "7H d6").drawn().without([1])
    assert (game.mover, game.result, game.chips.owner(SPACE_NAMED["d6"])) == (2, None, 0)
    assert game.without([0]).result == Result(2, "forfeit")


@pytest.mark.parametrize(("players", "teams", "_"), TABLES)
@settings(max_examples=4)
@given(st.sampled_from(["house", "official"]), st.integers(1, 4), st.integers(0, 2**32))
def test_all_104_cards_are_always_accounted_for(players, teams, _, rules, target, seed):
    chance = random.Random(seed)
    table = OpenGame(Settings(players, teams, rules, target), 0, chance.shuffle)
    while not (game := table.game).result:
        cards = [*table.pile, *game.discards, *(card for hand in table.hands for card in hand)]
        assert Counter(cards) == Counter(DECK)
        assert (game.pile, game.held) == (len(table.pile), tuple(map(len, table.hands)))
        view = table.view
        assert len(view.hand) == game.settings.hand_size + game.settings.draws_first
        assert len(set(view.legal)) == len(view.legal)
        _check_one_at_random(game, view, chance)
        if chance.random() < 0.01:
            table.leave([chance.choice(game.seats)])
        else:
            table.play(chance.choice(view.legal))
        assert table.game.chips.locked >= game.chips.locked


def _check_one_at_random(game, view, chance):
    card = chance.choice([*view.hand, chance.choice(FACES)])
    move = chance.choice([Move("play", card, chance.randrange(100)), Move("dead", card)])
    assert Move.read(str(move)) == move
    if move not in view.legal:
        with pytest.raises(IllegalMove):
            game.play(move, view.hand)
