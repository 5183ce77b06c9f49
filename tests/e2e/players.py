"""The real command in processes of its own, followed and played through `--json`."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import pytest

from p2p_sequence.bots import levels
from p2p_sequence.cli.exits import DEBUG
from p2p_sequence.console.json.turn_event import read_turn
from p2p_sequence.storage.records import audit_file

LIMIT = 120
ROOT = Path(__file__).parents[2]
LOOPBACK = ("--bind", "127.0.0.1", "--port", "0", "--no-discovery")
AUTO = ("--auto", "normal")
SHORT = ("--sequences", "1")
PATIENT = ("--wait", "3600")

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

news = threading.Condition()


def until(condition):
    with news:
        return news.wait_for(condition, LIMIT)


class Player:
    def __init__(self, command, folder, log, debug):
        # In debug mode, whatever asyncio or a thread complains of reaches stderr.
        environment = {**os.environ, DEBUG: "1" if debug else "", "PYTHONPATH": str(ROOT)}
        self.folder = folder
        self.events = []
        self.gone = False
        self._answered = 0
        self._log = log
        with log.open("wb") as stderr:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr,
                env=environment,
            )  # fmt: skip
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __repr__(self):
        return f"<{self.folder.name}: {self.events[-3:]}, stderr {self.stderr!r}>"

    @property
    def stderr(self):
        return self._log.read_text(errors="replace")

    @property
    def port(self):
        return self.expect("listening")["port"]

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def turn(self):
        """The one that has not been answered, if any."""
        turns = self.all("turn")
        return turns[-1] if len(turns) > self._answered and not self.gone else None

    def all(self, kind, **fields):
        wanted = {"event": kind, **fields}.items()
        return [event for event in self.events if wanted <= event.items()]

    def expect(self, kind, **fields):
        until(lambda: self.all(kind, **fields) or self.gone)
        assert self.all(kind, **fields), self
        return self.all(kind, **fields)[0]

    def type(self, line):
        self._answered = len(self.all("turn"))
        with suppress(BrokenPipeError):
            self.process.stdin.write(line.encode() + b"\n")
            self.process.stdin.flush()

    def status(self):
        assert until(lambda: self.gone), self
        return self.process.wait(LIMIT)

    def error(self):
        """The message of a process that has failed as it should."""
        assert self.status() == 1, self
        message = self.events[-1]["message"]
        *before, last = self.stderr.splitlines()
        assert (self.events[-1]["event"], last) == ("error", message)
        assert len(re.split(r"\. (?=[A-Z`])", message)) == 2
        assert [line for line in before if "p2p-sequence resume" not in line] == []
        return message

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        with suppress(OSError):
            self.process.stdin.close()

    def _read(self):
        try:
            for line in self.process.stdout:
                # A process that is killed may leave half a line.
                if line.endswith(b"\n"):
                    with news:
                        self.events.append(json.loads(line))
                        news.notify_all()
        finally:
            with news:
                self.gone = True
                news.notify_all()


class Evening:
    """Starts players, each with a data folder of their name, and leaves none running."""

    def __init__(self, folder):
        self.folder = folder
        self.resources = ExitStack()
        self._numbers = count()

    def start(
        self, who, *arguments, on=None, fails=False, program=("-m", "p2p_sequence"), executable=None
    ):
        """On loopback, unless `on` gives a way into a namespace. `fails` turns debug mode off."""
        folder, log = self.folder / who, self.folder / f"{next(self._numbers)}.stderr"
        command, *rest = map(str, arguments)
        flags = ["--json", "--data-dir", str(folder), *(() if on else LOOPBACK)]
        flags += () if command == "resume" else ("--name", who)
        start = [executable] if executable else [sys.executable, *program]
        whole = [*(on or ()), *start, command, *flags, *rest]
        player = Player(whole, folder, log, debug=not fails)
        self.resources.callback(player.kill)
        return player

    def table(self, names, *flags, hosting=()):
        """Seated in the order given."""
        host = self.start(names[0], "host", "--players", len(names), *flags, *hosting)
        players = [host]
        for who in names[1:]:
            players.append(self.start(who, "join", host.address, *flags))
            players[-1].expect("seated")
        return players


def idly(turn):
    return turn["legal"][0]


def to_win(turn):
    return str(levels.choose(read_turn(turn), "normal", 0, lambda: True))


def play(players, done, choose=idly):
    while True:
        moving = until(lambda: done() or [each for each in players if each.turn or each.gone])
        if done():
            return
        assert moving, players
        for player in moving:
            assert player.turn, player
            player.type(choose(player.turn))


def play_to(players, moves):
    """Returns whoever must make the next move."""
    play(players, lambda: any(each.turn and each.all("move", n=moves) for each in players))
    for player in players:
        player.expect("move", n=moves)
    return next(player for player in players if player.turn)


def finish(players, *, auto=False):
    """All end alike and in silence, each with a record that verifies. Returns one `end`."""
    if not auto:
        play(players, lambda: any(each.all("end") for each in players), to_win)
    ends = [dict(player.expect("end")) for player in players]
    for player in players:
        assert (player.status(), player.stderr) == (0, ""), player
        assert player.all("move") == players[0].all("move")
    # Equal bytes verify alike, and twelve shuffles take a while to check.
    records = {(path := Path(end.pop("record"))).read_bytes(): path for end in ends}
    assert ends == [ends[0]] * len(ends)
    for audit in map(audit_file, records.values()):
        result = audit.verdict.result
        assert (result.winner, result.reason) == (ends[0]["winner"], ends[0]["reason"])
        assert audit.verdict.cheater is None
        assert [str(each.move) for each in audit.moves] == [
            event["move"] for event in players[0].all("move")
        ]
    return ends[0]
