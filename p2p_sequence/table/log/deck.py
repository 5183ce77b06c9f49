"""The 104 cards as points of the group, and the ciphertexts that hide them."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from p2p_sequence.crypto.elgamal import Ciphertext, plain
from p2p_sequence.crypto.group import Point, hash_to_point, minus, total
from p2p_sequence.crypto.shuffle import generator
from p2p_sequence.rules.cards import DECK
from p2p_sequence.wire.bodies import DeckPosition


class Unplayable(Exception):
    """The deal has gone wrong through no single entry. It takes every seat to bring that about."""


class Sealed(NamedTuple):
    """In the pile, a card is under the joint key; in a hand, under its holder's key alone."""

    position: DeckPosition
    ciphertext: Ciphertext


@cache
def card_points() -> tuple[Point, ...]:
    return tuple(hash_to_point("card", number) for number in range(len(DECK)))


@cache
def _numbers() -> dict[Point, int]:
    return {point: number for number, point in enumerate(card_points())}


def warm_up() -> None:
    """Find the points that every deal needs, while there is nothing else to do."""
    _numbers()
    for index in range(len(DECK) + 1):
        generator(index)


def face_up(numbers: Iterable[int], key: Point) -> tuple[Ciphertext, ...]:
    return tuple(plain(card_points()[number], key) for number in numbers)


def unmask(ciphertext: Ciphertext, shares: Iterable[Point]) -> Point:
    return minus(ciphertext.b, total(shares))


def card_number(point: Point) -> int:
    if point not in _numbers():
        raise Unplayable("a card opened to something that is not a card")
    return _numbers()[point]


def bases(cards: Iterable[Sealed]) -> list[Point]:
    """What a decryption share multiplies."""
    return [card.ciphertext.a for card in cards]


def strike(pile: Sequence[Sealed], tags: Sequence[Point], held: Sequence[Point]) -> list[Sealed]:
    """The pile without the cards whose tags match a held card's."""
    if len(set(tags)) != len(tags) or len(set(held)) != len(held):
        raise Unplayable("two cards have one tag")
    if not set(held) <= set(tags):
        raise Unplayable("a held card is not among the shuffled ones")
    return [card for card, tag in zip(pile, tags, strict=True) if tag not in held]
