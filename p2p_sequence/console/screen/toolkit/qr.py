"""A QR code in text, dark on light whatever the terminal's theme."""

from collections.abc import Sequence

from p2p_sequence.console.screen.toolkit.canvas import Area, Canvas

_QUIET_ZONE = 4
"""The light border that the standard asks for, in modules."""
_HALVES = {"00": " ", "10": "▀", "01": "▄", "11": "█"}


def qr_size(rows: Sequence[str], ascii_only: bool) -> tuple[int, int]:
    """In columns and lines. ASCII has no half blocks, so it takes twice the room each way."""
    side = len(rows) + 2 * _QUIET_ZONE
    return (2 * side, side) if ascii_only else (side, (side + 1) // 2)


def paint_qr(canvas: Canvas, x: int, y: int, rows: Sequence[str]) -> None:
    """In each of `rows`, `1` is a dark module and `0` a light one."""
    width, height = qr_size(rows, canvas.ascii_only)
    canvas.fill(Area(x, y, width, height), "qr")
    if canvas.ascii_only:
        for down, row in enumerate(rows, _QUIET_ZONE):
            for across, module in enumerate(row, _QUIET_ZONE):
                if module == "1":
                    canvas.put(x + 2 * across, y + down, "  ", "qr-dark")
        return
    lower = [*rows[1::2], "0" * len(rows)]
    for line, (top, bottom) in enumerate(zip(rows[::2], lower, strict=False), y + _QUIET_ZONE // 2):
        text = "".join(_HALVES[a + b] for a, b in zip(top, bottom, strict=True))
        canvas.put(x + _QUIET_ZONE, line, text, "qr")
