"""Plays the likeliest moves forward in sampled deals, and keeps the one that fares best.

Every candidate meets the same deals, so that luck cancels out of their differences. The one-move
odds are the prior, which the samples must overturn. A candidate that falls clearly behind is
dropped, and the search stops when only one is left.
"""

import random
from collections import Counter
from collections.abc import Callable
from math import inf, sqrt

from p2p_sequence.bots.appraisal import options
from p2p_sequence.bots.deals import Deal, Dealer
from p2p_sequence.bots.model import OddsModel, chance
from p2p_sequence.bots.pairs import CHOICES
from p2p_sequence.bots.position import Position
from p2p_sequence.rules.cards import JACKS, ONE_EYED
from p2p_sequence.rules.game import Game
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

CANDIDATES = 4
MARGIN = 0.2
"""How many ordinary moves are searched, and how far behind the best, in log-odds, one may be."""
JACK_CANDIDATES = 2
JACK_MARGIN = 0.55
"""The same for each kind of jack, whose one-move odds are the least sure."""
PRIOR = 5
"""How many deals the one-move odds count for. They err most where the deals differ most."""
SURPRISE = 0.25
"""In log-odds: a swing that is taken to be possible in one deal, though none has shown it yet."""
CONFIDENCE = 1.5
"""Standard deviations by which a candidate must trail before it is dropped."""
TRIFLE = 0.0007
"""A gain in the chance of winning that is not worth more thought."""
BATCH = 4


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
        gaps = [a - b for a, b in zip(self.outcomes, other.outcomes, strict=True)]
        count = len(gaps) + PRIOR
        lead = (sum(gaps) + PRIOR * (self.prior - other.prior)) / count
        unmet = SURPRISE * (other.prior * (1 - other.prior) + 0.02)
        return lead, sqrt(sum((gap - lead) ** 2 for gap in gaps) + unmet**2) / count


def search(
    model: OddsModel,
    position: Position,
    view: View,
    ranked: list[tuple[float, Move]],
    rng: random.Random,
    out_of_time: Callable[[], bool],
) -> Move:
    (top, favourite), close = ranked[0], shortlist(ranked)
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
                candidate.outcomes.append(play_on(model, candidate, view, deal, order))
        leads = {candidate: candidate.lead_over(best) for candidate in alive}
        leader = max(alive, key=leads.__getitem__)
        if leader is best:
            hopes = {c: lead + CONFIDENCE * spread for c, (lead, spread) in leads.items()}
            alive = [c for c in alive if c is best or hopes[c] > TRIFLE]
        best = leader
    return best.move


def shortlist(ranked: list[tuple[float, Move]]) -> list[tuple[float, Move]]:
    """The moves worth a search, best first. A jack's many spaces must not crowd out the rest."""
    top, favourite = ranked[0]
    taken: Counter[tuple[bool, bool]] = Counter()
    found = []
    for odds, move in ranked:
        jack = move.card in JACKS
        kind = jack, move.card in ONE_EYED
        margin = JACK_MARGIN if jack or favourite.card in JACKS else MARGIN
        if odds >= top - margin and taken[kind] < (JACK_CANDIDATES if jack else CANDIDATES):
            taken[kind] += 1
            found.append((odds, move))
    return found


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


def play_on(model: OddsModel, start: Candidate, view: View, deal: Deal, order: list[int]) -> float:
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
