"""The world in memory: a clock, a LAN and entropy, on which the real program runs unchanged.

An `async def` test that asks for the fixture `world`, itself or through another fixture, runs on a
`SimulatedLoop` and never waits in real time. A test that needs real sockets or threads, for a
browser say, asks for `real_time_world`, which has the same LAN on an ordinary loop. Code runs on a
machine of that LAN when its task is started with `context=machine.context()`.
"""

import asyncio
import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from p2p_sequence.bots import levels
from p2p_sequence.session.thinker import Thinker
from tests.memory.lan import Lan
from tests.memory.machines import SimulatedLoop
from tests.memory.relay import MemoryRelay


class World:
    """One seed gives one run. With no `lag`, the seed also chooses how slow the LAN is."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, folder: Path, seed: int = 0, lag: float | None = None
    ) -> None:
        self.loop = loop
        self.folder = folder
        """Each computer's data folder goes in here."""
        self.lan = Lan(loop, random.Random(f"lan {seed}"), lag)
        self.relay = MemoryRelay(self.lan)
        self.entropy = random.Random(f"entropy {seed}")
        self.stray_errors: list[dict] = []
        """What the loop was told of errors that no task was waiting for."""

    @contextmanager
    def in_place(self) -> Iterator["World"]:
        loop, entropy = self.loop, self.entropy
        stand_ins = [
            patch("secrets.token_bytes", lambda size=None: entropy.randbytes(size or 32)),
            patch("secrets.choice", entropy.choice),
            patch("random.getrandbits", entropy.getrandbits),
            patch.object(Thinker, "advise", _advise_at_once),
        ]
        if isinstance(loop, SimulatedLoop):
            stand_ins += [patch("time.monotonic", loop.time), patch("time.time", loop.time_of_day)]
        with ExitStack() as stack:
            stack.enter_context(self.lan.in_place())
            stack.enter_context(self.relay.in_place())
            for stand_in in stand_ins:
                stack.enter_context(stand_in)
            stack.callback(loop.set_exception_handler, loop.get_exception_handler())
            loop.set_exception_handler(lambda _, report: self.stray_errors.append(report))
            yield self


async def _advise_at_once(_, view):
    """The `hard` bot, with no child process and no time to search."""
    return levels.advise(view, random.getrandbits(64), lambda: True)
