"""The one supervisor of background tasks: no error in one is lost, and none outlives its owner."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeAlias

Job: TypeAlias = Coroutine[Any, Any, object]


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()
        self._error: BaseException | None = None
        self._over = asyncio.Event()

    def spawn(self, job: Job) -> asyncio.Task[object]:
        """Work in the background. If it fails, `run` raises its error."""
        task = asyncio.create_task(job)
        self._running.add(task)
        task.add_done_callback(self._reap)
        return task

    async def run(self, *jobs: Job) -> None:
        """Until one of these jobs ends or any task fails. Every task has stopped on return."""
        for job in jobs:
            self.spawn(job).add_done_callback(lambda _: self._over.set())
        try:
            await self._over.wait()
        finally:
            while self._running:
                for task in self._running:
                    task.cancel()
                await asyncio.gather(*self._running, return_exceptions=True)
        if self._error:
            raise self._error

    def _reap(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._error = self._error or error
            self._over.set()
