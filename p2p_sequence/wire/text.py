"""What counts as plain text in a name or a line of chat."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, TypeAlias

from p2p_sequence.errors import Failure

NAME_LENGTH = 20
CHAT_LENGTH = 200

# Fixed ranges, not Unicode categories: peers must agree whatever tables their Python has.
FORBIDDEN = (
    (0x0000, 0x001F),
    (0x007F, 0x009F),
    (0x00AD, 0x00AD),
    (0x061C, 0x061C),
    (0x180E, 0x180E),
    (0x200B, 0x200B),
    (0x200E, 0x200F),
    (0x2028, 0x202E),
    (0x2060, 0x206F),
    (0xD800, 0xDFFF),
    (0xFEFF, 0xFEFF),
    (0xFFF9, 0xFFFF),
    (0xE0000, 0xE007F),
)
_ANY_FORBIDDEN = re.compile("[" + "".join(f"{chr(a)}-{chr(b)}" for a, b in FORBIDDEN) + "]")
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U00013441\U00013442\U0001d159"
"""Letters and symbols that are drawn as nothing, such as the Hangul fillers and blank Braille."""


Subject: TypeAlias = Literal["name", "message", "text"]


@dataclass(eq=False)
class BadText(Failure, ValueError):
    """It never holds the text itself, which could not be shown safely."""

    subject: Subject
    flaw: Literal["too long", "forbidden", "empty", "invisible"]
    longest: int


def check_text(text: str, subject: Subject, longest: int) -> str:
    """Return the text unchanged, or raise `BadText`."""
    if len(text) > longest:
        raise BadText(subject, "too long", longest)
    if _ANY_FORBIDDEN.search(text):
        raise BadText(subject, "forbidden", longest)
    if not text.strip(" "):
        raise BadText(subject, "empty", longest)
    return text


def sendable(text: str) -> str:
    """What a person typed or pasted, without the characters that no peer accepts.

    Keyboards put these in by themselves: direction marks, the tags inside a region's flag, and the
    zero-width spaces of Thai. A line break or a tab becomes a space, so that words stay apart.
    """
    return _ANY_FORBIDDEN.sub(lambda found: " " if found[0].isspace() else "", text).strip()


def check_name(text: str) -> str:
    """A name as typed, tidied so that one name has one spelling."""
    tidy = " ".join(filter(None, unicodedata.normalize("NFC", text.strip()).split(" ")))
    check_text(tidy, "name", NAME_LENGTH)
    if shows_nothing(tidy):
        raise BadText("name", "invisible", NAME_LENGTH)
    return tidy


def shows_nothing(text: str) -> bool:
    return all(each in _BLANKS or unicodedata.category(each)[0] in "CMZ" for each in text)


def name_key(name: str) -> str:
    """Equal for names that a person would take to be the same."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    visible = "".join(each for each in folded if unicodedata.category(each) != "Cf")
    return " ".join(visible.split())


def numbered(name: str, number: int) -> str:
    """`ada`, `ada 2`, `ada 3` and so on."""
    suffix = f" {number}" if number > 1 else ""
    return name[: NAME_LENGTH - len(suffix)].rstrip(" ") + suffix
