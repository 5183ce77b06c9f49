"""A made-up language: English with every vowel accented, and words that are a third longer.

It is added as any language would be, by one file. A plain word on its screens has bypassed it.
"""

import re
import shutil
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from babel.messages import pofile

from p2p_sequence.language import languages, translating
from p2p_sequence.table.log.words import WORDS
from scripts import catalogues

TAG = "fy"
"""Babel must know a language, for its lists and dates. This one's "and" has only two letters."""

_ACCENTED = str.maketrans(
    dict(zip("aeiouyAEIOUY", ("áá", "éé", "íí", "óó", "úú", "ý", *"ÁÉÍÓÚÝ"), strict=True))
)
_KEPT = re.compile(r"(\{\w+\}|%\(\w+\)\w|`[^`]*`|--[a-z-]+|\b(?:10|[2-9JQKA])[SHDC]\b)")
_EVERYWHERE = {*WORDS, "sequence", "enter", "esc", "tab", "ctrl", "join", "http", "frysk"}
_EVERYWHERE |= {"english", "norsk", "ada", "bob", "cog", "dot", "name"}


@contextmanager
def installed(scratch):
    try:
        with patch.object(translating, "CATALOGUES", _folder(scratch)):
            languages.cache_clear()
            yield TAG
    finally:
        languages.cache_clear()


def english_in(text, tag, but=()):
    """What shows that this text, which should be in that language, is partly not."""
    text = re.sub(r"`[^`]*`|\S*[/\\]\S*|--\S+|\S+\.io\b", " ", text)
    if tag != TAG:
        return [words for words in _english_only(tag) if re.search(rf"\b{re.escape(words)}", text)]
    words = {word.lower() for word in re.findall(r"[^\W\d_]{3,}", text) if word.isascii()}
    return sorted(word for word in words - _EVERYWHERE - set(but) if set(word) & set("aeiouy"))


@cache
def _english_only(tag):
    """Every run of three words in an English message that no translation has."""
    messages = [each for each in catalogues.read(catalogues.CATALOGUES / f"{tag}.po") if each.id]
    translated = " ".join(text for each in messages for text in catalogues.strings_of(each))
    runs = re.findall(r"\b[A-Za-z]+ [a-z]+ [a-z]+\b", "|".join(str(each.id) for each in messages))
    return {run for run in runs if run not in translated}


@cache
def _folder(scratch):
    folder = shutil.copytree(catalogues.CATALOGUES, scratch / "catalogues")
    catalogue = catalogues.template()
    catalogue.locale = TAG
    for message in (each for each in catalogue if each.id and each.context != "date pattern"):
        message.string = (
            tuple(map(_longer, message.id)) if message.pluralizable else _longer(message.id)
        )
    with (folder / f"{TAG}.po").open("wb") as file:
        pofile.write_po(file, catalogue)
    return folder


def _longer(text):
    parts = _KEPT.split(text)
    return "".join(part if n % 2 else part.translate(_ACCENTED) for n, part in enumerate(parts))
