"""How `standings` uses the cores and the memory."""

import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from scripts.benchmark.processes import PROGRAM

RECORDS = (200, 20)


class Cost(NamedTuple):
    seconds: float
    memory: int


@contextmanager
def folders(record):
    """One for each of `RECORDS`."""
    with tempfile.TemporaryDirectory() as root:
        for count in RECORDS:
            Path(root, str(count)).mkdir()
            for number in range(count):
                Path(root, str(count), f"{number}.record").write_bytes(record)
        yield [Path(root, str(count)) for count in RECORDS]


def standings(folder):
    return _cost("standings", folder)


def in_turn(folder):
    return _cost("verify", *folder.iterdir())


def _cost(*words):
    """The memory is the most that all of its processes held at once."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    began, most = time.perf_counter(), 0
    with subprocess.Popen([*PROGRAM, *words], **quiet) as child:
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(child.pid)
                most = max(most, sum(it.memory_info().rss for it in (parent, *parent.children())))
            time.sleep(0.05)
    if child.returncode:
        raise RuntimeError(f"{words[0]} failed")
    return Cost(time.perf_counter() - began, most)
