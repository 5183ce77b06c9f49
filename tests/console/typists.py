"""Input for the front ends that work in lines: a pipe, and a person at a terminal."""

import asyncio
import io

from p2p_sequence.console.lines import Lines
from tests.presenter.fake_launcher import PATIENCE


def piped(*typed: str) -> Lines:
    source = io.BytesIO("".join(f"{line}\n" for line in typed).encode())
    return Lines(lambda: source.read(64), interactive=False)


class Keyboard:
    """A person at a terminal. `type` returns once the front end has come back for more."""

    interactive = True

    def __init__(self):
        self._lines = asyncio.Queue()
        self._hungry = asyncio.Event()

    async def read(self):
        self._hungry.set()
        return await self._lines.get()

    def send(self, line):
        self._lines.put_nowait(line)

    async def type(self, *lines):
        for line in lines:
            await asyncio.wait_for(self._hungry.wait(), PATIENCE)
            self._hungry.clear()
            self.send(line)
        await asyncio.wait_for(self._hungry.wait(), PATIENCE)
