"""Turns what a terminal sends into keys that a person meant.

prompt_toolkit reports an escape sequence that it does not know as Esc and then its letters, and
Alt as Esc and then the key. Here such a sequence is taken whole: a keypad key becomes what it
shows, and any other does nothing. A flood of text is a paste from a terminal that does not mark
pastes, and is passed on as one.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

FLOOD = 128
"""More characters than anybody types between two readings of the keyboard."""
LONGEST_PASTE = 4096
"""No field holds nearly this much, so the rest of a paste is dropped."""

_NEVER_PART_OF_A_SEQUENCE = (
    Keys.ControlC,
    Keys.Vt100MouseEvent,
    Keys.WindowsMouseEvent,
    Keys.CPRResponse,
    Keys.BracketedPaste,
)
_UNFINISHED = re.compile(r"(\[\[?[ -?]*|O[0-9;]*|[\]P_^][^\a\x1b]*\x1b?)?", re.DOTALL)
"""The start of a control sequence, a keypad key or a control string, without its Esc."""
_KEYPAD: dict[str, Keys | str] = {
    # In application mode.
    **{f"O{code}": key for code, key in zip("pqrstuvwxyjklmnoX", "0123456789*+,-./=", strict=True)},
    "OM": Keys.Enter,
    # In the kitty protocol.
    **{f"[{57399 + index}u": key for index, key in enumerate("0123456789./*-+")},
    "[57414u": Keys.Enter,
}


class Decoder:
    """Works on prompt_toolkit's keys and not on bytes, because Windows sends no bytes."""

    def __init__(self) -> None:
        self._sequence: str | None = None
        """What has followed an Esc so far."""
        self._pasted: str | None = None

    def feed(self, presses: list[KeyPress]) -> list[KeyPress]:
        if self._pasted is None and sum(len(press.data) == 1 for press in presses) >= FLOOD:
            self._pasted = ""
        keys = [key for press in presses for key in self._decode(press)]
        # prompt_toolkit holds an Esc back until it knows what follows, so a last one stands alone.
        if self._sequence == "":
            keys += self._end_sequence()
        if self._pasted is None:
            return keys
        text = "".join(key.data for key in keys if len(key.data) == 1)
        self._pasted = (self._pasted + text)[:LONGEST_PASTE]
        return [key for key in keys if key.key in _NEVER_PART_OF_A_SEQUENCE]

    def pause(self) -> list[KeyPress]:
        """Nothing has come for a moment, so whatever was under way is over."""
        pasted, self._pasted, self._sequence = self._pasted, None, None
        return [] if pasted is None else [KeyPress(Keys.BracketedPaste, pasted)]

    def _decode(self, press: KeyPress) -> Iterator[KeyPress]:
        if press.key in _NEVER_PART_OF_A_SEQUENCE:
            yield from self._end_sequence()
            yield press
        elif press.key == Keys.Escape and not self._in_control_string:
            yield from self._end_sequence()
            self._sequence = ""
        elif self._sequence is None:
            yield press
        else:
            # Only its two ends say anything, so a sequence that never ends takes no room.
            sequence = self._sequence[:16] + self._sequence[16:][-1:] + press.data
            self._sequence = sequence if press.data and _UNFINISHED.fullmatch(sequence) else None
            if key := _KEYPAD.get(sequence):
                yield KeyPress(key, "\r" if key == Keys.Enter else key)

    @property
    def _in_control_string(self) -> bool:
        return self._sequence is not None and self._sequence.startswith(tuple("]P_^"))

    def _end_sequence(self) -> list[KeyPress]:
        alone, self._sequence = self._sequence == "", None
        return [KeyPress(Keys.Escape, "\x1b")] if alone else []


class Keyboard(Input):
    """Another input, with its keys put through a `Decoder`."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._decoder = Decoder()

    def read_keys(self) -> list[KeyPress]:
        return self._decoder.feed(self._source.read_keys())

    def flush_keys(self) -> list[KeyPress]:
        return self._decoder.feed(self._source.flush_keys()) + self._decoder.pause()

    def fileno(self) -> int:
        return self._source.fileno()

    def typeahead_hash(self) -> str:
        return self._source.typeahead_hash()

    @property
    def closed(self) -> bool:
        return self._source.closed

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._source.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._source.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._source.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._source.detach()
