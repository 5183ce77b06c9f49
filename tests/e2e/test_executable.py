"""The single executable. `.ci/run` builds it, and names it in the environment."""

import json
import os
import shutil
import subprocess
from contextlib import suppress

import psutil
import pytest

from p2p_sequence.language import languages, speaking
from p2p_sequence.presenter.wording.reports import describe_games
from p2p_sequence.session.thinker import CHILD_FLAG
from p2p_sequence.storage.store import Store
from scripts.web_client import WebClient
from tests.e2e.players import LIMIT, ROOT, SHORT, finish, until

EXECUTABLE = os.environ.get("P2P_SEQUENCE_EXECUTABLE")
pytestmark = pytest.mark.skipif(not EXECUTABLE, reason="no executable has been built")


def thinkers_of(player):
    found = set()
    with suppress(psutil.Error):
        children = psutil.Process(player.process.pid).children(recursive=True)
        found |= {child.pid for child in children if CHILD_FLAG in child.cmdline()}
    return found


def run(*arguments):
    command = [EXECUTABLE, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, timeout=LIMIT, check=True, encoding="utf-8"
    ).stdout


async def test_it_hosts_a_game_with_a_hard_bot_and_the_pages(evening):
    flags = "--auto", "hard", "--web", "0", "--code", "sesame", *SHORT
    ada = evening.start("ada", "host", *flags, executable=EXECUTABLE)
    async with WebClient(ada.expect("web")["join"]) as phone:
        await phone.until(lambda model: model["stage"] == "lobby")
    bob = evening.start("bob", "join", ada.address, "--auto", "easy", "--code", "sesame")

    # A child that failed would be passed over in silence, and started afresh for each move.
    assert until(lambda: len(ada.all("move")) >= 3)
    first = thinkers_of(ada)
    assert until(lambda: len(ada.all("move")) >= 6)
    assert len(first) == 1 and thinkers_of(ada) == first

    finish([ada, bob], auto=True)
    rows = map(json.loads, run("standings", "--json", "--data-dir", ada.folder).splitlines())
    assert {row["name"] for row in rows} == {"ada", "bob"}


def test_its_arena_finds_its_own_bots():
    assert "The first scored" in run("arena", "easy", "easy", "--games", 2, "--jobs", 1)


@pytest.mark.parametrize("tag", languages())
def test_it_speaks_each_language_with_its_lists_and_dates(tag, tmp_path):
    saved = shutil.copytree(ROOT / "tests" / "fixtures" / "version-3" / "data", tmp_path / "data")
    with speaking(tag):
        expected = describe_games(Store(saved).games())[0]
    assert expected in run("games", "--language", tag, "--data-dir", saved)
