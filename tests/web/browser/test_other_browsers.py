"""A whole game in each of the other two engines, from a second tab."""

import asyncio
import shutil
import sys

import pytest

from tests.e2e.players import ROOT
from tests.web.browser.other_browsers import PROGRAMS
from tests.web.browser.room import IN_THE_ROOM

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]


@pytest.mark.parametrize("browser", PROGRAMS)
async def test_a_game_is_played_to_its_end(room, tmp_path, browser):
    if not all(map(shutil.which, PROGRAMS[browser])):
        pytest.skip(f"needs {' and '.join(PROGRAMS[browser])}")
    async with room.laptop() as ada:
        ada.evening.keep_moving(phones_too=False)
        program = sys.executable, "-m", "tests.web.browser.other_browsers", browser, ada.join
        process = await asyncio.create_subprocess_exec(
            *room.another_laptop().enter,
            "env",
            "-C",
            ROOT,
            *program,
            tmp_path,
            stdout=asyncio.subprocess.PIPE,
        )
        shown, _ = await process.communicate()
        assert process.returncode == 0
        assert shown.decode().strip() == ada.screen().ending.result
        assert ada.evening.seat_names == ["Ada", "Grace"] and len(ada.company.played(1)) >= 4
