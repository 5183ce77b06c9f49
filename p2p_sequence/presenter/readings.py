"""From a move in the reader's language to each thing that it could be in English.

A word can belong to both: `to` is two in Norwegian, and `as` is an ace in Spanish as well as the
ace of spades. So nothing is decided here. The parser tries every reading, and asks if they differ.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import product

from p2p_sequence.presenter.wording.typed_words import RANK_WORDS, SUIT_WORDS, folded, move_words

_MOST_WORDS = 8
_SUITS = tuple(each.message for each in SUIT_WORDS)
_RANK = re.compile("|".join(("10|[2-9tjqka]", *(each.message for each in RANK_WORDS))))
_MARKS = ".!¡?¿\"'«»“”()"


def readings(text: str) -> list[str]:
    """The text as it stands comes first."""
    meanings = move_words()
    typed = re.findall(r"[^\s,]+", text)[: _MOST_WORDS + 1]
    words = [part for word in typed for part in _parts(word.strip(_MARKS), meanings)]
    if len(words) > _MOST_WORDS or not meanings.keys() & map(folded, words):
        return [text]
    senses = [dict.fromkeys((word, meanings.get(folded(word), word))) for word in words]
    return [text, *(" ".join(_rank_first(words, list(each))) for each in product(*senses))]


def _parts(word: str, meanings: Mapping[str, str]) -> Iterator[str]:
    """A suit and its rank may be one word, as in `sparknekt`."""
    plain = folded(word)
    for suit, meaning in meanings.items():
        rank = plain.removeprefix(suit)
        if meaning in _SUITS and rank != plain and _RANK.fullmatch(meanings.get(rank, rank)):
            yield from (suit, rank)
            return
    yield word


def _rank_first(typed: list[str], english: list[str]) -> list[str]:
    """Some languages name the suit first. An English suit is left alone, as `hearts 7` is h7."""
    for place in range(len(english) - 1):
        before = [word for word in english[:place] if word != "of"]
        is_suit = english[place] in _SUITS and typed[place] != english[place]
        has_its_rank = bool(before and _RANK.fullmatch(before[-1].lower()))
        if is_suit and not has_its_rank and _RANK.fullmatch(english[place + 1].lower()):
            return [*english[:place], english[place + 1], english[place], *english[place + 2 :]]
    return english
