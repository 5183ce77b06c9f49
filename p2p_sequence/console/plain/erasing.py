"""Taking a hand off a terminal that people pass round, and out of its scrollback."""

import os
import shutil
import sys

# The scrollback goes last, since some terminals move a screen into it as they clear it.
_HOME, _SCREEN, _SCROLLBACK = "\x1b[H", "\x1b[2J", "\x1b[3J"


def erase_terminal() -> None:
    """One that obeys no control sequences can only be scrolled."""
    print("\n" * shutil.get_terminal_size().lines, end="", flush=True)
    if _obeys_sequences():
        print(_HOME + _SCREEN + _SCROLLBACK, end="", flush=True)


def _obeys_sequences() -> bool:
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes import wintypes

        # A console obeys them only once it has been asked to.
        kernel, sequences = ctypes.windll.kernel32, 0x4
        console, mode = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdout.fileno())), wintypes.DWORD()
        is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))
        if is_console and not kernel.SetConsoleMode(console, mode.value | sequences):
            return False
    return os.environ.get("TERM", "").lower() not in ("dumb", "unknown")
