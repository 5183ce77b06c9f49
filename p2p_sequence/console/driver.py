"""Runs a session beside the coroutine that reads the player's input."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from p2p_sequence.errors import Failure
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import Ended, Event
from p2p_sequence.session.session import Session


class InputEnded(Failure):
    def __init__(self) -> None:
        super().__init__(
            "The input ended while a move was due.",
            "Give one move a line for each turn, or let a bot play with --auto normal.",
        )


class Driver:
    def __init__(self, session: Session, listener: Callable[[Event], None]) -> None:
        self._session = session
        self._listener = listener
        self._news = asyncio.Event()
        self._unwritable: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def run(self, reader: Coroutine[Any, Any, None] | None) -> Ended | None:
        """Play to the end, or return None once `reader` returns. The session stays open."""
        playing = asyncio.ensure_future(self._session.run(self._hear))
        tasks: list[asyncio.Future[Any]] = [playing, self._unwritable]
        if reader:
            tasks.append(asyncio.ensure_future(reader))
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for task in tasks:
            if task in done:
                task.result()
        return playing.result() if playing in done else None

    async def until(self, ready: Callable[[], object]) -> None:
        """Wait until `ready()` is true, looking again after each event."""
        while not ready():
            self._news.clear()
            await self._news.wait()

    async def my_turn(self) -> View:
        while (table := self._session.table) is None or table.view is None:
            self._news.clear()
            await self._news.wait()
        return table.view

    def _hear(self, event: Event) -> None:
        self._news.set()
        try:
            self._listener(event)
        except OSError as error:
            # Raised inside the runtime, a closed pipe would pass for a broken link.
            if not self._unwritable.done():
                self._unwritable.set_exception(error)
