import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from p2p_sequence.bots.levels import LEVELS
from p2p_sequence.session.thinker import Thinker
from tests.bots.positions import build

QUIET = build("7H 9C KD 4S", "e5", "f6")
DEAD = build("2S 7H", "b1", "g9")


@pytest.fixture
def thinker():
    with closing(Thinker(think_ms=20)) as thinker:
        yield thinker


async def test_only_hard_starts_a_process_and_all_share_it(thinker):
    for level in LEVELS[:2]:
        assert await thinker.choose(QUIET, level) in QUIET.legal
    assert thinker._child is None
    await thinker.choose(QUIET, "hard")
    child = thinker._child
    views = [QUIET, DEAD] * 5
    moves = await asyncio.gather(*(thinker.choose(view, "hard") for view in views))
    assert all(move in view.legal for move, view in zip(moves, views, strict=True))
    assert thinker._child is child
    thinker.close()
    assert child.returncode is not None


async def test_a_cancelled_question_leaves_no_answer_behind(thinker):
    questions = [asyncio.create_task(thinker.advise(QUIET)) for _ in range(3)]
    await asyncio.sleep(0)
    for question in questions:
        question.cancel()
    move, why = await thinker.advise(DEAD)
    assert (str(move), why.purpose) == ("dead 2S", "exchange")


async def test_a_lost_process_costs_no_move_and_is_replaced(thinker):
    await thinker.advise(DEAD)
    thinker._child.kill()
    thinker._child.wait()
    assert await thinker.choose(QUIET, "hard") in QUIET.legal
    await thinker.advise(DEAD)
    assert thinker._child.poll() is None


async def test_closing_releases_whoever_is_waiting():
    thinker = Thinker(think_ms=60_000)
    questions = asyncio.gather(*(thinker.choose(QUIET, "hard") for _ in range(3)))
    await asyncio.sleep(0)
    thinker.close()
    assert set(await questions) <= set(QUIET.legal)
    assert thinker._child is None


async def test_the_process_holds_none_of_our_sockets(thinker):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.set_inheritable(True)
        await thinker.advise(DEAD)
        theirs.close()
        ours.settimeout(30)
        assert ours.recv(1) == b""


_PARENT = """
import asyncio, sys
from p2p_sequence.session import thinker
from tests.bots.positions import build
thinker.subprocess.DEVNULL = None
mind = thinker.Thinker()
asyncio.run(mind.advise(build("2S", "b1", "g9")))
print("ready", flush=True)
sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs kill -9")
def test_the_process_ends_silently_with_a_killed_parent(pytestconfig):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", _PARENT]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, **pipes) as parent:
        assert parent.stdout.readline() == b"ready\n"
        os.kill(parent.pid, signal.SIGKILL)
        # The child was lent the parent's stderr, which therefore ends only when both have.
        assert parent.communicate(timeout=60)[1] == b""
