"""A bot command as a running process: a `turn` event goes in, and a legal move comes out."""

import json
import os
import queue
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

from p2p_sequence.console.json.turn_event import turn_event
from p2p_sequence.language import Phrase, tr
from p2p_sequence.presenter.wording.causes.cli import Explained
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View

PATIENCE = 60.0
"""Seconds to wait for one move."""

_LONGEST_LINE = 1000
_ADVICE = Phrase(
    "A bot must answer each turn event with one line from its legal list, and flush it."
)


class BotProcess:
    def __init__(self, command: str) -> None:
        self._name = repr(command)
        self._answers: queue.Queue[bytes] = queue.Queue()
        self._turns: queue.Queue[bytes] = queue.Queue()
        # A file never fills as a pipe would, however much the bot logs.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                _arguments(command),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            self._log.close()
            reason = getattr(error, "strerror", None) or error
            raise Explained(
                tr(
                    "The bot {name} could not be started: {reason}.", name=self._name, reason=reason
                ),
                tr('Give each bot as one quoted command, such as "p2p-sequence bot --level hard".'),
            ) from None
        # Pipes have no portable timeout, so a thread does the blocking.
        threading.Thread(target=self._converse, daemon=True).start()

    def move(self, view: View) -> Move:
        self._turns.put(json.dumps(turn_event(view)).encode() + b"\n")
        try:
            line = self._answers.get(timeout=PATIENCE)
        except queue.Empty:
            raise Explained(
                tr(
                    "The bot {name} made no move in {seconds} seconds.",
                    name=self._name,
                    seconds=f"{PATIENCE:g}",
                ),
                _ADVICE(),
            ) from None
        if not line:
            said = self._last_words()
            raise Explained(
                tr(
                    "The bot {name} stopped before it moved, saying {said}.",
                    name=self._name,
                    said=said,
                )
                if said
                else tr("The bot {name} stopped before it moved.", name=self._name),
                tr("Run it by itself to see why; it must keep answering until its input ends."),
            )
        text = line.decode("utf-8-sig", "replace").strip()
        with suppress(ValueError):
            if (move := Move.read(text)) in view.legal:
                return move
        raise Explained(
            tr(
                "The bot {name} answered {answer}, which is not a legal move.",
                name=self._name,
                answer=ascii(text[:40]),
            ),
            _ADVICE(),
        )

    def close(self) -> None:
        """End the process, and with it any `move` that another thread is waiting on."""
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                # The whole group, since the command may be a script that started the real bot.
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._turns.put(b"")
        self._answers.put(b"")
        self._log.close()

    def _converse(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        with suppress(OSError), stdin, stdout:
            while turn := self._turns.get():
                stdin.write(turn)
                stdin.flush()
                self._answers.put(stdout.readline(_LONGEST_LINE))
        self._answers.put(b"")

    def _last_words(self) -> str:
        with suppress(ValueError, IndexError):
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LONGEST_LINE))
            last = self._log.read().decode(errors="replace").strip().splitlines()[-1]
            return ascii(last[:200])
        return ""


def _arguments(command: str) -> str | list[str]:
    if not command.strip():
        raise ValueError(tr("the command is empty"))
    # Windows splits a command line itself, and its backslashes are not escapes.
    return command if sys.platform == "win32" else shlex.split(command)
