"""Plays the likeliest moves forward in sampled deals, and keeps the one that fares best.

Every candidate meets the same deals, so that luck cancels out of their differences. The one-move
odds are the prior, which the samples must overturn. A candidate that falls clearly behind is
dropped, and the search stops when only one is left.
"""

import random
from collections.abc import Callable
from math import inf, sqrt

from p2p_sequence.bots.appraisal import options
from p2p_sequence.bots.deals import Deal, Dealer
from p2p_sequence.bots.model import Model, chance
from p2p_sequence.bots.pairs import CHOICES
from p2p_sequence.bots.position import Position
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

CANDIDATES = 5
MARGIN = 0.25
"""How far behind the best, in log-odds, a move may be and still be searched."""
DOUBT = 0.05
"""The typical error in the gap between two moves' one-move log-odds."""
CONFIDENCE = 1.3
"""Standard deviations by which a candidate must trail before it is dropped."""
TRIFLE = 0.003
"""A gain in the chance of winning that is not worth more thought."""
BATCH = 8


class Candidate:
    def __init__(self, odds: float, move: Move, position: Position, view: View) -> None:
        self.move = move
        self.prior = chance(odds)
        self.after = position.copy()
        self.after.play(view.team, move.card, move.space)
        self.hand = list(view.hand)
        self.hand.remove(move.card)
        self.outcomes: list[float] = []

    def lead_over(self, other: "Candidate") -> tuple[float, float]:
        """How much better this move probably is, and the standard deviation of that."""
        gaps = [a - b for a, b in zip(self.outcomes, other.outcomes, strict=False)]
        mean, even = sum(gaps) / len(gaps), other.prior * (1 - other.prior)
        # The added term stands for rare swings that a small sample has not met yet.
        noise = (sum((gap - mean) ** 2 for gap in gaps) + 0.08 * even + 1e-9) / len(gaps) ** 2
        doubt = (DOUBT * (even + 0.02)) ** 2
        lead = (mean * doubt + (self.prior - other.prior) * noise) / (doubt + noise)
        return lead, sqrt(doubt * noise / (doubt + noise))


def search(
    model: Model,
    position: Position,
    view: View,
    ranked: list[tuple[float, Move]],
    rng: random.Random,
    out_of_time: Callable[[], bool],
) -> Move:
    top, favourite = ranked[0]
    close = [(odds, move) for odds, move in ranked[:CANDIDATES] if odds >= top - MARGIN]
    if abs(top) == inf or len(close) == 1 or out_of_time():
        return favourite
    alive = [Candidate(odds, move, position, view) for odds, move in close]
    best, dealer, order = alive[0], Dealer(position, view, rng), turn_order(view)
    while len(alive) > 1:
        for _ in range(BATCH):
            deal = dealer.deal()
            for candidate in alive:
                if out_of_time():
                    return best.move
                candidate.outcomes.append(_play_on(model, candidate, view, deal, order))
        leads = {candidate: candidate.lead_over(best) for candidate in alive}
        leader = max(alive, key=leads.__getitem__)
        if leader is best:
            hopes = {c: lead + CONFIDENCE * spread for c, (lead, spread) in leads.items()}
            alive = [c for c in alive if c is best or hopes[c] > TRIFLE]
        best = leader
    return best.move


def turn_order(view: View) -> list[int]:
    """Who plays each move up to my next, which is as far as the search looks."""
    players, order = view.settings.players, list[int]()
    turn = view.seat
    while view.seat not in order:
        turn = (turn + 1) % players
        game = Game(view.settings, 0, turn, view.scores, (), absent=view.absent)
        if game.team in game.teams_in:
            order.append(game.mover)
    return order


def _play_on(model: Model, start: Candidate, view: View, deal: Deal, order: list[int]) -> float:
    """My team's chance once everyone in `order` has made the move that looks best to them."""
    position, teams, me = start.after.copy(), view.settings.teams, view.team
    hands, pile = [*map(list.copy, deal.hands)], deal.pile[:]
    hands[view.seat] = start.hand[:]
    mover = view.seat
    for remaining, seat in zip(range(len(order), 0, -1), order, strict=True):
        if not position.empty:
            return 1 / teams if position.leader is None else position.leader == me
        # Drawing after one turn or before the next gives the same hand to play from.
        if pile:
            hands[mover].append(pile.pop())
        mover, team, hand = seat, seat % teams, hands[seat]
        for card, pair in position.held_pairs(team, hand).items():
            if pile and not CHOICES[pair].plays:
                position.play(team, card, None)
                hand[hand.index(card)] = pile.pop()
                break
        if not (found := options(model, position, team, hand)):
            continue
        odds, card, space = max(found)
        if remaining == 1:
            return chance(odds)
        hand.remove(card)
        if position.play(team, card, space):
            return team == me
    return start.prior
