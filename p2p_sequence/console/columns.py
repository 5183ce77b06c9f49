"""How wide text is on a terminal."""

from wcwidth import wcwidth


def columns(text: str) -> int:
    """Counted a character at a time, as prompt_toolkit does. A control character takes none."""
    if text.isascii() and text.isprintable():
        return len(text)
    return sum(max(0, wcwidth(character)) for character in text)
