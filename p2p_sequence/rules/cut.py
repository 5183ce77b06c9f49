"""The cut for dealer."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from p2p_sequence.rules.cards import Card, height


class Cut(Struct, frozen=True):
    dealer: int
    rounds: tuple[tuple[tuple[int, Card], ...], ...]
    """Who cut what, round by round."""


def cut_for_dealer(seats: Sequence[int], shuffled: Callable[[], Sequence[Card]]) -> Cut:
    """The lowest rank deals. Each round takes the top cards of a newly `shuffled` deck."""
    rounds = []
    while len(seats) > 1:
        cards = tuple(zip(seats, shuffled(), strict=False))
        rounds.append(cards)
        lowest = min(height(card) for _, card in cards)
        seats = [seat for seat, card in cards if height(card) == lowest]
    return Cut(seats[0], tuple(rounds))
