"""Second opinions on a game that has been played: what `hard` would do, and what a move cost.

Each opinion is formed from the mover's hand alone, so hindsight plays no part. The work is counted
and not timed, so a replay says the same on every computer.
"""

import random
from collections.abc import Iterable, Sequence
from itertools import count
from math import inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from p2p_sequence.bots.appraisal import odds_after, rank
from p2p_sequence.bots.deals import Dealer
from p2p_sequence.bots.levels import advise
from p2p_sequence.bots.model import chance, model_for
from p2p_sequence.bots.position import Position
from p2p_sequence.bots.reasons import Reason
from p2p_sequence.bots.search import Candidate, play_on, turn_order
from p2p_sequence.rules.cards import Card
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

REAL = 0.05
"""The least loss in the chance of winning that is reported."""
CONFIDENCE = 2
"""Standard errors by which a loss must exceed half of that."""
DEALS = 24
SEARCH = 150
"""How many times `hard` may play a candidate forward."""
MOST_FOR_A_SEAT = 3


class Decision(NamedTuple):
    """One move of a record, with the game and the mover's hand just before it."""

    game: Game
    hand: Sequence[Card | None]
    """A card that was never shown is None."""
    move: Move


class Opinion(NamedTuple):
    move: Move
    """What `hard` would have played. It may be the move that was played."""
    reason: Reason
    cost: float
    """The chance of winning that the move played gave up, or 0 if too little to be sure of."""
    whole_hand: bool
    """False if some of the mover's cards were never shown, and so were left out."""


def second_opinion(decision: Decision) -> Opinion:
    view, looks = _view(decision), count()
    move, reason = advise(view, 0, lambda: next(looks) >= SEARCH)
    whole = None not in decision.hand
    return Opinion(move, reason, _cost(view, move, decision.move) if whole else 0.0, whole)


def costliest(decisions: Iterable[Decision]) -> dict[int, Opinion]:
    """Each seat's few costliest moves, by their index among `decisions`, costliest first."""
    by_seat: dict[int, list[tuple[int, Opinion]]] = {}
    for index, decision in enumerate(decisions):
        if _looks_costly(decision) and (opinion := second_opinion(decision)).cost:
            by_seat.setdefault(decision.game.mover, []).append((index, opinion))

    def by_cost(found: Iterable[tuple[int, Opinion]]) -> list[tuple[int, Opinion]]:
        return sorted(found, key=lambda each: -each[1].cost)

    return dict(by_cost(e for found in by_seat.values() for e in by_cost(found)[:MOST_FOR_A_SEAT]))


def _view(decision: Decision) -> View:
    return View.of(decision.game, [card for card in decision.hand if card])


def _looks_costly(decision: Decision) -> bool:
    """A glance at the one-move odds, which spares most moves the search."""
    view, played = _view(decision), decision.move
    if None in decision.hand or played.space is None:
        return False
    model, position = model_for(view.settings), Position(view)
    odds = odds_after(model, position, view.team, view.hand, played.card, played.space)
    return chance(rank(model, position, view)[0][0]) - chance(odds) >= REAL / 2


def _cost(view: View, better: Move, played: Move) -> float:
    """Both moves meet the same fresh deals: those that chose `better` would flatter it."""
    if better.space is None or played.space is None or better == played:
        return 0.0
    model, position = model_for(view.settings), Position(view)
    dealer, order = Dealer(position, view, random.Random(0)), turn_order(view)
    deals = [dealer.deal() for _ in range(DEALS)]

    def outcomes(move: Move, space: int) -> list[float]:
        odds = odds_after(model, position, view.team, view.hand, move.card, space)
        if abs(odds) == inf:
            return [chance(odds)] * DEALS
        start = Candidate(odds, move, position, view)
        return [play_on(model, start, view, deal, order) for deal in deals]

    pairs = zip(outcomes(better, better.space), outcomes(played, played.space), strict=True)
    gaps = [good - bad for good, bad in pairs]
    cost, error = fmean(gaps), stdev(gaps) / sqrt(DEALS)
    return cost if cost >= REAL and cost - CONFIDENCE * error >= REAL / 2 else 0.0
