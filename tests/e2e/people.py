"""The real command in plain mode, with a terminal for its input, as a person would use it."""

import os
import re
import subprocess
import sys
import threading

from p2p_sequence.cli.exits import DEBUG
from tests.e2e.players import LIMIT, ROOT, news, until


class Person:
    def __init__(self, evening, name, on, *arguments):
        folder = ["--data-dir", str(evening.folder / name)]
        command = [*on, sys.executable, "-m", "p2p_sequence", *map(str, arguments), "--plain"]
        self.name = name
        self.lines = []
        self.gone = False
        self.move_like = None
        """Set to a function from the lines of a turn to what is typed at it."""
        self._read_to = 0
        self._keyboard, terminal = os.openpty()
        self.process = subprocess.Popen(
            [*command, *folder],
            stdin=terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, DEBUG: "1", "PYTHONPATH": str(ROOT)},
            encoding="utf-8",
        )
        os.close(terminal)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        evening.resources.callback(self._close)

    def __repr__(self):
        return "\n".join([f"{self.name} was last told:", *self.lines[-25:]])

    def type(self, line):
        os.write(self._keyboard, f"{line}\n".encode())

    def told(self, pattern, since=0):
        """Each match so far, with the number of its line."""
        lines = enumerate(self.lines[since:], since)
        return [(at, match) for at, line in lines if (match := re.search(pattern, line))]

    def hears(self, pattern):
        """Wait for such a line, later than the last one that was waited for."""
        until(lambda: self.told(pattern, self._read_to) or self.gone)
        found = self.told(pattern, self._read_to)
        assert found, f"nothing like {pattern!r}; {self}"
        self._read_to = found[0][0] + 1
        return found[0][1]

    def quit(self):
        self.type("quit")
        assert until(lambda: self.gone), self
        assert (self.process.wait(LIMIT), self.told("Traceback")) == (0, []), self

    def _read(self):
        for line in self.process.stdout:
            with news:
                self.lines.append(line.rstrip("\n"))
                news.notify_all()
            if self.move_like and (typed := self.move_like(self.lines)):
                self.type(typed)
        with news:
            self.gone = True
            news.notify_all()

    def _close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        os.close(self._keyboard)


def idly(lines):
    """The first card that is no jack, on its first space. With none, a hint."""
    if len(lines) > 1 and lines[-2].startswith("Your turn"):
        move = re.search(r"(?<![J\w])(\w+) on ([a-j]\d+)", lines[-1])
        return " ".join(move.groups()) if move else "hint"
    return _hinted(lines)


def to_win(lines):
    return "hint" if lines[-1].startswith("Your turn") else _hinted(lines)


def _hinted(lines):
    return (hint := re.match(r"Try ([^:]+):", lines[-1])) and hint[1]


def start_phone(evening, link, name, on):
    """Entering a namespace loses the working folder, where the tests' own modules are."""
    command = [*on, "env", f"--chdir={ROOT}", sys.executable, "-m", "tests.e2e.phone", link, name]
    evening.resources.callback(evening.resources.enter_context(subprocess.Popen(command)).kill)
