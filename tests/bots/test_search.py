import random
from collections import Counter
from itertools import islice

import pytest
from msgspec.structs import replace

from p2p_sequence.bots.deals import Dealer, keeping
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.search import shortlist
from p2p_sequence.rules.cards import DECK
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.settings import Settings
from tests.bots.positions import DUEL, build, played


@pytest.mark.parametrize("settings", [DUEL, Settings.choose(12)])
def test_a_sampled_deal_holds_exactly_the_unseen_cards(settings):
    table = next(islice(played(settings, 1), 15, None))
    view = table.view
    hands, pile = Dealer(Position(view), view, random.Random(1)).deal()
    dealt = [card for place in (*hands, pile, view.hand, view.discards) for card in place]
    assert Counter(dealt) == Counter(DECK)
    assert {len(hand) for hand in hands} == {0, len(view.hand)}


def test_a_few_deals_give_each_card_close_to_its_share():
    view = next(islice(played(DUEL, 1), 24, None)).view
    position, other = Position(view), 1 - view.seat
    odds, dealer = keeping(position, view, other), Dealer(position, view, random.Random(1))
    unseen = Counter(DECK) - Counter((*view.hand, *view.discards))
    held = Counter(card for _ in range(40) for card in dealer.deal().hands[other])
    total = sum(odds[card] for card in unseen.elements())
    for card, copies in unseen.items():
        assert held[card] == pytest.approx(40 * 7 * copies * odds[card] / total, abs=1.2 * copies)


def test_a_four_that_was_left_unfinished_suggests_that_they_lack_the_card():
    view = build("2S", "b1 g9", "a6 b6 c6 d6")
    fresh, stale = (
        keeping(Position(view), replace(view, discards=(last,)), 1) for last in ("7H", "AD")
    )
    assert stale["2H"] < fresh["2H"] < fresh["KD"] == stale["KD"] == 1
    assert stale["2S"] < 1 < stale["JD"]


def test_a_jack_has_places_on_the_shortlist_but_not_all_of_them():
    wilds = [(1 - n / 100, Move("play", "JD", 20 + n)) for n in range(10)]
    plain = [(0.6, Move.read("7H d6")), (0.1, Move.read("2S b1"))]
    assert shortlist(wilds + plain) == [*wilds[:2], plain[0]]
