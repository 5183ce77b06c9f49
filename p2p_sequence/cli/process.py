"""Signals and stray errors, so that a process always ends tidily and without a traceback."""

import asyncio
import logging
import signal
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from p2p_sequence.cli.exits import debugging

T = TypeVar("T")

_STOPS = tuple(
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
)
_SIGNALLED = 128
"""Shells report a process that a signal ended as this plus the signal's number."""


@contextmanager
def tidy_process() -> Iterator[None]:
    """Let clean-up run when asked to stop, and keep libraries' tracebacks off the terminal."""
    with _on_stop(lambda number: sys.exit(_SIGNALLED + number)):
        if not debugging():
            logging.getLogger().addHandler(logging.NullHandler())
            threading.excepthook = lambda _: None
            sys.unraisablehook = lambda _: None
        yield


def run_until_stopped(work: Coroutine[Any, Any, T]) -> T:
    """As `asyncio.run`, but a request to stop cancels `work` as Ctrl-C does, saving the game."""
    received: list[int] = []

    async def guarded() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()

        def stop(number: int) -> None:
            # A closing terminal can send SIGHUP twice; the second must not cut the saving short.
            if task and not received:
                loop.call_soon_threadsafe(task.cancel)
            received.append(number)

        with _on_stop(stop):
            return await work

    try:
        return asyncio.run(guarded())
    finally:
        if received:
            sys.exit(_SIGNALLED + received[0])


@contextmanager
def _on_stop(handler: Callable[[int], None]) -> Iterator[None]:
    # A signal that is being ignored, as under nohup, stays ignored.
    heeded = [number for number in _STOPS if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda got, _: handler(got)) for number in heeded}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
