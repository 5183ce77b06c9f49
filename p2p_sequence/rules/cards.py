"""Cards, written as rank and suit: `7H`, `10S`, `JD`."""

from typing import TypeAlias

Card: TypeAlias = str

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("S", "H", "D", "C")
FACES: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
DECK = FACES * 2
"""Two packs. A card's index here is its number in the protocol."""

TWO_EYED = frozenset({"JD", "JC"})
ONE_EYED = frozenset({"JS", "JH"})
JACKS = TWO_EYED | ONE_EYED


def rank(card: Card) -> str:
    return card[:-1]


def suit(card: Card) -> str:
    return card[-1]


def height(card: Card) -> int:
    """How a card ranks in the cut, with aces high."""
    return RANKS.index(rank(card))
