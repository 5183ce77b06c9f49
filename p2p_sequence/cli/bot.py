"""`bot`: answers each `turn` event on stdin with a move on stdout."""

import json
import os
import random
import sys
import time
from collections.abc import Callable

from p2p_sequence.bots.levels import choose
from p2p_sequence.console.json.turn_event import read_turn
from p2p_sequence.language import ENGLISH, speaking
from p2p_sequence.presenter.wording.causes.cli import Explained
from p2p_sequence.rules.view import View

CLOCK_VARIABLE = "P2P_SEQUENCE_CLOCK"
"""Set to `cpu`, `--think` counts processor time, so that a match does not depend on load."""

_ADVICE = "Give it the lines that host, join or solo print with --json."


@speaking(ENGLISH)
def run(level: str, seed: int | None, think_ms: int) -> int:
    if seed is None:
        seed = random.getrandbits(64)
    clock = time.process_time if os.environ.get(CLOCK_VARIABLE) == "cpu" else time.perf_counter
    for number, line in enumerate(sys.stdin.buffer, 1):
        out_of_time = _timer(clock, think_ms)
        if view := _read(line, number):
            print(choose(view, level, seed, out_of_time), flush=True)
    return 0


def _timer(clock: Callable[[], float], think_ms: int) -> Callable[[], bool]:
    deadline = clock() + think_ms / 1000
    return lambda: clock() >= deadline


def _read(line: bytes, number: int) -> View | None:
    """The position in this line, or `None` if it is blank or another event."""
    if not line.strip():
        return None
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        raise Explained(f"Line {number} of the bot's input is not JSON.", _ADVICE) from None
    if not isinstance(event, dict) or event.get("event") != "turn":
        return None
    try:
        return read_turn(event)
    except ValueError as error:
        raise Explained(f"The turn on line {number} cannot be played: {error}.", _ADVICE) from None
