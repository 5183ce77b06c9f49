"""What the bytes from a terminal come to."""

import pytest
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from p2p_sequence.console.screen.toolkit.keyboard import LONGEST_PASTE, Decoder

UNKNOWN = {
    "shift-enter": "\x1b[13;2u",
    "alt-l": "\x1bl",
    "alt-shift-l": "\x1bL",
    "alt-cyrillic": "\x1bд",
    "alt-enter": "\x1b\r",
    "alt-backspace": "\x1b\x7f",
    "alt-down": "\x1b[1;3B",
    "alt-down in rxvt": "\x1b\x1b[B",
    "focus": "\x1b[I",
    "device attributes": "\x1b[?62;22c",
    "shift-keypad": "\x1bO2w",
    "shift-f3 in konsole": "\x1bO2R",
    "colour report": "\x1b]11;rgb:1c1c/1c1c/2222\x1b\\",
    "colour report with a bell": "\x1b]11;rgb:1c1c/1c1c/2222\a",
    "version report": "\x1bP>|tmux 3.3a\x1b\\",
}


def decoded(*readings):
    """The keys that come of these readings, with a pause after the last."""
    presses, decoder, keys = [], Decoder(), []
    parser = Vt100Parser(presses.append)
    for reading in readings:
        parser.feed(reading)
        keys += decoder.feed(presses)
        presses.clear()
    parser.flush()
    return keys + decoder.feed(presses) + decoder.pause()


def names(*readings):
    return [press.key for press in decoded(*readings)]


@pytest.mark.parametrize("sequence", UNKNOWN.values(), ids=UNKNOWN)
def test_an_unknown_key_does_nothing_and_spares_its_neighbours(sequence):
    assert names(sequence) == []
    assert names(f"a{sequence}b") == ["a", "b"]


@pytest.mark.parametrize("sequence", ["\x1b[13;2u", "\x1b[?62;22c", "\x1b]11;rgb:1/1/2\x1b\\"])
def test_a_sequence_may_come_a_byte_at_a_time(sequence):
    assert names(*sequence, "b") == ["b"]


def test_a_sequence_that_never_ends_is_forgotten_at_a_pause():
    decoder = Decoder()
    assert decoder.feed([KeyPress(Keys.Escape, "\x1b"), KeyPress("]"), KeyPress("x")]) == []
    assert decoder.pause() == []
    assert decoder.feed([KeyPress("y")]) == [KeyPress("y")]


def test_keypad_keys_mean_what_they_show():
    assert names("\x1bOw\x1bOp\x1bOk\x1bOj\x1bOo\x1bOM") == [*"70+*/", Keys.Enter]
    assert names("\x1b[57406u\x1b[57414u") == ["7", Keys.Enter]


def test_escape_itself_still_counts():
    assert names("\x1b") == [Keys.Escape]
    assert names("\x1b", "\x1b") == [Keys.Escape] * 2
    assert names("\x1b\x1b[<35;1;1M") == [Keys.Escape, Keys.Vt100MouseEvent]
    assert names("\x1b]\x03") == [Keys.ControlC]


def test_alt_as_the_windows_console_reports_it():
    assert Decoder().feed([KeyPress(Keys.Escape, ""), KeyPress("l")]) == []


def test_a_flood_is_one_short_paste_in_which_only_ctrl_c_commands():
    text = "resign\r\x1b[B\r" * 10_000
    readings = [text[start : start + 1024] for start in range(0, len(text), 1024)]
    interrupt, paste = decoded(*readings, "\x03", "l\r")
    assert (interrupt.key, paste.key) == (Keys.ControlC, Keys.BracketedPaste)
    assert paste.data == ("resign\r\r" * 10_000)[:LONGEST_PASTE]
