"""Simulated time: a queue of things to do, in an order that depends on nothing else."""

import heapq
from collections.abc import Callable
from itertools import count


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        self._queue: list = []
        self._order = count()

    def after(self, delay: float, action: Callable, *arguments) -> None:
        when = self.now + max(delay, 0)
        heapq.heappush(self._queue, (when, next(self._order), action, arguments))

    def run(self, until: float) -> None:
        while self._queue and self._queue[0][0] <= until:
            self.now, _, action, arguments = heapq.heappop(self._queue)
            action(*arguments)
        self.now = until
