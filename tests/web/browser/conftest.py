import pytest
import pytest_asyncio

from scripts import chromium
from tests.e2e.players import Evening
from tests.web.browser.room import Room


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def room(tmp_path_factory):
    if not chromium.find_chromium():
        pytest.skip("needs Chromium and Playwright")
    processes = Evening(tmp_path_factory.mktemp("room"))
    with processes.resources:
        room = Room(processes)
        async with chromium.chromium(room.launcher) as room.browser:
            yield room


@pytest_asyncio.fixture(loop_scope="session")
async def device(room):
    async with room.devices() as device:
        yield device


@pytest_asyncio.fixture(loop_scope="session")
async def phone(device):
    return await device()
