"""The reader's language, and the catalogues from which every sentence is taken.

A sentence is written in English where it is used, whole and with named places, and is passed to
`tr`. That gives it in the language of whoever is reading just now: this computer's, unless the code
runs inside `speaking`, as that for a phone does. So a sentence must never be kept for another
reader. Keep a `Phrase`, or the facts, and find the words when they are read.

Each language is one gettext file in `catalogues/`. `choice` says which a person wants, `formats`
has lists and dates, and `python -m scripts.catalogues` brings the files up to date with the code.
"""

from p2p_sequence.language.translating import (
    ENGLISH,
    Phrase,
    cached_by_language,
    computers_language,
    current,
    languages,
    phrase_as,
    set_computers_language,
    speaking,
    tr,
    tr_as,
    tr_n,
)

__all__ = [
    "ENGLISH",
    "Phrase",
    "cached_by_language",
    "computers_language",
    "current",
    "languages",
    "phrase_as",
    "set_computers_language",
    "speaking",
    "tr",
    "tr_as",
    "tr_n",
]
