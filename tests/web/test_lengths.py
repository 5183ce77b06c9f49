"""The lengths of what a phone is sent do not depend on its hand."""

import json
from itertools import pairwise

import pytest
from msgspec.structs import replace

from p2p_sequence.language import languages, set_computers_language
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.model import Board, Hand, Hint, Line, Model, to_json
from p2p_sequence.presenter.pictures import parts
from p2p_sequence.presenter.viewer import phone
from p2p_sequence.rules.board import LAYOUT, NAMES
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.settings import Settings
from p2p_sequence.rules.view import View
from p2p_sequence.table.log import words
from p2p_sequence.web import channel, updates
from scripts.web_client import updated

GRACE = phone("grace")
MOVES = ["2S b1", "7H d6", "3S c1", "7H i5", "4S d1", "2H e6"]
"""Grace's and bob's in turn."""
HANDS = {
    "plain": ["2C", "3C", "4C", "5C", "6C", "7C", "8C", "9C"],
    "jacks": ["JD", "JC", "JS", "JH", "JD", "JC", "JS", "JH"],
    "pairs of tens": ["10C", "10C", "10D", "10D", "10H", "10H", "10S", "10S"],
    "touched by the moves": ["2H", "2S", "3S", "4S", "5S", "6S", "QD", "KD"],
    "dead": ["AH", "AH", "KC", "KC", "QD", "KD", "9D", "JS"],
}
"""The five cards that she never plays, and the three that she draws."""


@pytest.fixture(params=languages())
def in_each_language(request):
    set_computers_language(request.param)


async def game_with(town, cards):
    """Grace at ada's computer against bob, whose chips start on both spaces of `AH`."""
    hands = {0: ["2S", "3S", "4S", *cards[:5]], 1: ["7H", "7H", "2H", "2D", "3D", "4D", "5D"]}
    pile = ["6D", cards[5], "6D", cards[6], "7D", cards[7]]
    taken = " ".join(name for name, card in zip(NAMES, LAYOUT, strict=True) if card == "AH")
    ada, company = await town.begin(seats=0, guests=[], hands=hands, pile=pile, chips=["", taken])
    ada.attach(GRACE, lambda: None)
    await ada.do("sit", "Grace", viewer=GRACE)
    await company.arrive("bob")
    await ada.reaches("game", viewer=GRACE)
    return ada, company


async def models_with(town, cards):
    """What Grace's page holds after each move, and after each hint that she asks for."""
    ada, company = await game_with(town, cards)
    models = [ada.model(GRACE)]
    for move in MOVES:
        if models[-1].me.my_turn:
            await ada.do("hint", viewer=GRACE)
            models.append(ada.model(GRACE))
            assert models[-1].hint.move
        await company.advance(move)
        models.append(ada.model(GRACE))
    assert {held.card for held in models[-1].hand.cards} == set(cards)
    return models, ada.history(GRACE)


async def test_other_cards_change_the_length_of_no_update_and_of_no_history(
    town, monkeypatch, in_each_language
):
    # Rounding up would hide a difference of a few bytes, except when it crossed a block.
    monkeypatch.setattr(channel, "BLOCK", 1)
    # The words to compare aloud differ from table to table, whatever the cards.
    monkeypatch.setattr(words, "WORDS", ["word"] * len(words.WORDS))
    sent, unpadded = set(), set()
    for cards in HANDS.values():
        models, history = await models_with(town, cards)
        steps = [*pairwise(models), *((None, model) for model in models)]
        lines = [*(updates.update(*step) for step in steps), channel.padded(history)]
        sent.add(tuple(map(len, lines)))
        unpadded.add(tuple(len(line.rstrip()) for line in lines))
    assert (len(sent), len(unpadded)) == (1, len(HANDS))


@pytest.mark.parametrize("cards", HANDS.values(), ids=HANDS)
async def test_a_page_rebuilds_every_model_from_its_updates(town, cards):
    models, _ = await models_with(town, cards)
    page = {}
    for before, model in pairwise([None, *models]):
        page = updated(page, json.loads(updates.update(before, model))["model"])
        assert page == json.loads(to_json(model))


@pytest.mark.usefixtures("in_each_language")
@pytest.mark.parametrize("cards", HANDS.values(), ids=HANDS)
async def test_every_refusal_of_a_move_is_as_long_as_its_acceptance(town, cards):
    ada, _ = await game_with(town, cards)
    legal = {each.move for each in ada.model(GRACE).hand.legal}
    tried = {
        form.format(card) for card in DECK for form in ("{} a1", "{} e5", "dead {}", "pass {}")
    }
    lengths = {len(channel.padded({"answer": {}}))}
    for move in sorted(tried - legal):
        with pytest.raises(Refused) as refused:
            ada.act(GRACE, "move", value=move)
        lengths.add(len(channel.padded({"answer": {"refusal": str(refused.value)}})))
    assert lengths == {channel.BLOCK}


@pytest.mark.usefixtures("in_each_language")
def test_there_is_room_for_the_largest_hand_beside_the_fullest_board(monkeypatch):
    monkeypatch.setattr(channel, "BLOCK", 1)
    game = Game.start(Settings.choose(2), 1)
    cards = ("JD", "JC", "10C", "10D", "10H", "10S", "QC", "QD")
    view = View(
        game.settings, 0, cards, game.chips, game.scores, (), tuple(game.legal_moves(cards))
    )
    runs = (NAMES[-5:],) * 12
    board = Board("." * 100, NAMES, runs, NAMES[-20:], NAMES[-12:], "j10", (), 104, DECK)
    before = Model("game", board=board, hand=Hand())
    after = Model(
        "game",
        board=replace(board, playable=NAMES[-16:]),
        hand=parts.hand(view, "QD", suits=True),
        hint=Hint("x" * 300, "10C j10"),
        guidance=Line("x" * 300),
    )
    assert len(after.hand.legal) > 200
    least = updates.update(before, replace(before, guidance=Line("x")))
    assert len(updates.update(before, after)) == len(least)
