"""How wide text is on a terminal."""


def columns(text: str) -> int:
    """Counted a character at a time, as prompt_toolkit does. A control character takes none."""
    if text.isascii() and text.isprintable():
        return len(text)
    # Its tables are slow to load, and most commands never measure anything but ASCII.
    from wcwidth import wcwidth

    return sum(max(0, wcwidth(character)) for character in text)
