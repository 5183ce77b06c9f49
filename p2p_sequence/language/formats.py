"""Lists, dates and the names of languages, as Babel has them. It is slow to import."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Literal

from p2p_sequence.language.translating import ENGLISH, current, tr_as

if TYPE_CHECKING:
    from babel import Locale


def listed(items: Sequence[str], conjunction: Literal["and", "or"] = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    from babel.lists import format_list

    return format_list(list(items), "or" if conjunction == "or" else "standard", _locale(current()))


def date_and_time(seconds: float) -> str:
    from babel.dates import format_datetime

    pattern = tr_as("date pattern", "yyyy-MM-dd HH:mm")
    return format_datetime(datetime.fromtimestamp(seconds), pattern, locale=_locale(current()))


def name_of(tag: str) -> str:
    """In that language itself, so that somebody who can read no other finds it."""
    name = _locale(tag).get_language_name() or tag
    return name[:1].upper() + name[1:]


@cache
def _locale(tag: str) -> "Locale":
    """Our English is British, which puts no comma before "and"."""
    from babel import Locale

    return Locale.parse("en-GB" if tag == ENGLISH else tag, sep="-")
