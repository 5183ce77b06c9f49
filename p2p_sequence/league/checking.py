"""Checks many records at once, in a process for each core."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from p2p_sequence.cores import cores
from p2p_sequence.errors import Failure
from p2p_sequence.league.entries import Entry, check

MOST_PROCESSES = 61
"""Windows can wait for no more."""
AHEAD = 16
"""Files in hand for each process, so that one long game does not leave the others idle."""


def check_all(paths: Iterable[Path]) -> Generator[tuple[Path, Entry | Failure], None, None]:
    """In the order given. Closing it abandons the rest."""
    processes, remaining = min(cores(), MOST_PROCESSES), iter(paths)
    begun: deque[tuple[Path, Future[Entry | Failure]]] = deque()
    # A fork would copy the locks that the console's threads hold.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        while True:
            more = islice(remaining, AHEAD * processes - len(begun))
            begun += ((path, pool.submit(check, path)) for path in more)
            if not begun:
                return
            path, checked = begun.popleft()
            yield path, checked.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C is for the parent to answer, and a worker ends with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
