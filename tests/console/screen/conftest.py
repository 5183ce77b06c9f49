from contextlib import asynccontextmanager

import pytest

from p2p_sequence.console.screen.toolkit import shell
from tests.console.screen.driver import running
from tests.presenter.evenings import HAND


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """A test presses Enter as soon as it has read the screen, which no person can."""
    monkeypatch.setattr(shell, "DOUBLE_PRESS", 0)


@pytest.fixture
def in_lobby(town):
    @asynccontextmanager
    async def opened(players=4, size=(80, 24), ascii_only=False, command="host", **script):
        """The terminal and the company. `script` is as for `Town.prepare`."""
        evening, company = await town.prepare(command, players, **{"hand": HAND, **script})
        async with running(evening, *size, ascii_only) as terminal:
            await company.gathered()
            yield terminal, company

    return opened


@pytest.fixture
def at_table(in_lobby):
    @asynccontextmanager
    async def opened(players=2, *more, **script):
        """The same, once the game is on the screen. I am ada in seat 0, and move first."""
        async with in_lobby(players, *more, **script) as (terminal, company):
            if company.mine.table_stage == "lobby":
                await company.mine.do("begin")
            await terminal.shows("Turns go down")
            yield terminal, company

    return opened
