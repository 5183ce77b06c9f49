"""What counts as plain text in a name or a line of chat."""

import re
import unicodedata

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


def check_text(text: str, what: str, longest: int) -> str:
    """Return the text unchanged, or raise `ValueError` with a reason that does not echo it."""
    if len(text) > longest:
        raise ValueError(f"{what} can have at most {longest} characters")
    if _ANY_FORBIDDEN.search(text):
        raise ValueError(f"{what} cannot hold control or invisible characters")
    if not text.strip(" "):
        raise ValueError(f"{what} cannot be empty")
    return text


def check_name(text: str) -> str:
    """A name as typed, tidied so that one name has one spelling."""
    tidy = " ".join(filter(None, unicodedata.normalize("NFC", text.strip()).split(" ")))
    check_text(tidy, "a name", NAME_LENGTH)
    if all(unicodedata.category(character)[0] in "CMZ" for character in tidy):
        raise ValueError("a name needs a visible character")
    return tidy


def name_key(name: str) -> str:
    """Equal for names that a person would take to be the same."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    visible = "".join(each for each in folded if unicodedata.category(each) != "Cf")
    return " ".join(visible.split())


def numbered(name: str, number: int) -> str:
    """`ada`, `ada 2`, `ada 3` and so on."""
    suffix = f" {number}" if number > 1 else ""
    return name[: NAME_LENGTH - len(suffix)].rstrip(" ") + suffix
