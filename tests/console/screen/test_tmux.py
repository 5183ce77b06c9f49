"""People at real terminals: two from the lobby to the replay, and two who share one."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(shutil.which("tmux") is None, reason="tmux is not installed")

PATIENCE = 120
LOOPBACK = ("--bind", "127.0.0.1", "--port", "0", "--no-discovery")


class Tmux:
    def __init__(self, folder):
        self._folder = folder

    def __call__(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", f"{self._folder}/socket", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout

    def start(self, name, *arguments):
        program = ["env", "PYTHONUTF8=1", sys.executable, "-m", "p2p_sequence", *arguments]
        program += [*LOOPBACK, "--name", name, "--data-dir", f"{self._folder}/{name}"]
        line = f'trap : INT; {shlex.join(program)}; echo "status $?"; read line'
        root = str(Path(__file__).parents[3])
        self("new-session", "-d", "-s", name, "-x", "80", "-y", "24", "-c", root, "sh", "-c", line)

    def screen(self, name):
        return self("capture-pane", "-p", "-t", name)

    def scrollback(self, name):
        """With the screen."""
        return self("capture-pane", "-p", "-J", "-S", "-", "-t", name)

    def press(self, name, *keys):
        self("send-keys", "-t", name, *keys)

    def wait(self, pattern, *names):
        """The first of these terminals to show the pattern, and the match."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            for name in names:
                if found := re.search(pattern, self.screen(name)):
                    return name, found
            time.sleep(0.01)
        pytest.fail("\n".join([f"never shown: {pattern}", *map(self.screen, names)]))


@pytest.fixture
def tmux():
    # pytest's own folders can be too deep for the name of a socket.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        server = Tmux(folder)
        yield server
        server("kill-server")


def take_turn(tmux, name):
    """Tab offers a legal move whatever the hand holds. Returns once the table has taken it."""
    before = re.search(r"Discards \d+ *\n", tmux.screen(name))[0].strip()
    tmux.press(name, "Tab", "Enter")
    tmux.wait(rf"(?!{before}\b)Discards \d+|Enter rematch", name)


@pytest.mark.slow
def test_two_terminals_play_to_the_end(tmux):
    tmux.start("ada", "host")
    _, address = tmux.wait(r"127\.0\.0\.1:\d+", "ada")
    tmux.start("bob", "join", address[0])
    tmux.wait("Press Enter to begin", "ada")
    tmux.press("ada", "Enter")
    tmux.wait("You are ▲ Green", "bob")
    tmux.press("bob", "/good luck", "Enter")
    tmux.wait("bob says: good luck", "ada")
    while True:
        name, found = tmux.wait(
            r"(?s)YOUR TURN.*Discards \d+.*Esc menu|Enter rematch", "ada", "bob"
        )
        if found[0] == "Enter rematch":
            break
        take_turn(tmux, name)
    results = [tmux.wait(r"\w+ \(\w+\) wins|a draw", name)[1][0] for name in ("ada", "bob")]
    assert results[0] == results[1]
    tmux.press("ada", "Left")
    tmux.wait("Replay: move 0", "ada")
    tmux.press("ada", "End")
    tmux.wait(r"move (\d+) of \1\b", "ada")
    tmux.press("ada", "q")
    tmux.wait("Enter rematch", "ada")
    for name in ("ada", "bob"):
        tmux.press(name, "Escape")
        tmux.wait("Menu", name)
        tmux.press(name, "l", "Down", "Enter")
        assert tmux.wait(r"status (\d+)", name)[1][1] == "0"


@pytest.mark.parametrize("ending", ["a move", "quit", "Ctrl-C"])
@pytest.mark.slow
def test_in_plain_mode_a_hand_does_not_stay_in_the_scrollback(tmux, ending):
    tmux.start("ada", "host", "--plain", "--seats", "2")
    tmux.wait("name of person 2", "ada")
    tmux.press("ada", "bob", "Enter")
    tmux.wait("Type begin", "ada")
    tmux.press("ada", "begin", "Enter")
    tmux.wait("Press Enter to see the hand", "ada")
    tmux.press("ada", "Enter", "hand", "Enter", "hint", "Enter")
    _, hint = tmux.wait(r"Try (\w+ [a-j]\d+):", "ada")
    assert "Your hand" in tmux.scrollback("ada")
    tmux.press(
        "ada", *{"a move": (hint[1], "Enter"), "quit": ("quit", "Enter")}.get(ending, ["C-c"])
    )
    tmux.wait(r"(?s)(played|removed).*Press Enter to see|status \d", "ada")
    assert not re.search("Your hand|Try ", tmux.scrollback("ada"))
