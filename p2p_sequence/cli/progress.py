"""How far a long command has got, on stderr."""

import sys

_BAR = 30


def show_progress(done: int, total: int, note: str = "") -> None:
    """A log gets a line at each tenth instead of a bar that redraws."""
    on_terminal = sys.stderr.isatty()
    if on_terminal or done * 10 // total > (done - 1) * 10 // total:
        line = f"[{'#' * (_BAR * done // total):{_BAR}}] {done}/{total} {note}".rstrip()
        print(f"\r{line}" if on_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)


def erase_progress() -> None:
    if sys.stderr.isatty():
        print(f"\r{'':{2 * _BAR}}\r", end="", file=sys.stderr, flush=True)
