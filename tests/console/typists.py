"""Input for the front ends that work in lines: a pipe, and a person at a terminal.

They stand in for `Lines`, whose thread cannot keep pace with simulated time.
"""

import asyncio

from tests.presenter.evenings import PATIENCE


class Pipe:
    """It stays open until None is sent."""

    interactive = False

    def __init__(self, *lines):
        self._lines = asyncio.Queue()
        self.send(*lines)

    async def read(self):
        await asyncio.sleep(0)
        if (line := await self._lines.get()) is None:
            self.send(None)
        return line

    def send(self, *lines):
        for line in lines:
            self._lines.put_nowait(line)


def piped(*typed: str) -> Pipe:
    return Pipe(*typed, None)


class Keyboard(Pipe):
    """A person at a terminal. `type` returns once the front end has come back for more."""

    interactive = True

    def __init__(self):
        super().__init__()
        self._hungry = asyncio.Event()

    async def read(self):
        self._hungry.set()
        return await super().read()

    async def type(self, *lines):
        for line in lines:
            await asyncio.wait_for(self._hungry.wait(), PATIENCE)
            self._hungry.clear()
            self.send(line)
        await asyncio.wait_for(self._hungry.wait(), PATIENCE)
