"""Background tasks whose errors are not lost, and the waiting that a state machine's loop does."""

import asyncio
import time
from collections.abc import Coroutine
from typing import NoReturn

LONGEST_PAUSE = 3.0
"""Seconds by which the wall clock may outrun the monotonic one before I take it that I slept."""


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._errors: asyncio.Queue[BaseException] = asyncio.Queue()

    def spawn(self, job: Coroutine[None, None, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(job)
        self._running.add(task)
        task.add_done_callback(self._reap)
        return task

    async def first_error(self) -> NoReturn:
        raise await self._errors.get()

    async def close(self) -> None:
        running = list(self._running)
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)

    def _reap(self, task: "asyncio.Task[None]") -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._errors.put_nowait(error)


class Alarm:
    """Lets a loop rest until its deadline, or until something has come in."""

    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def rest(self, deadline: float) -> None:
        timer = asyncio.get_running_loop().call_later(deadline - time.monotonic(), self.ring)
        try:
            await self._rung.wait()
        finally:
            timer.cancel()
        self._rung.clear()


class SleepWatch:
    """On Linux and macOS the monotonic clock stands still in a suspend. The wall clock does not.

    Setting the wall clock forward looks the same, and only makes me more patient with the others.
    """

    def __init__(self) -> None:
        self._lead = time.time() - time.monotonic()

    def has_slept(self) -> bool:
        """Since the last call."""
        before, self._lead = self._lead, time.time() - time.monotonic()
        return self._lead - before > LONGEST_PAUSE
