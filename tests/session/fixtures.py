import asyncio
import gc
from contextlib import asynccontextmanager

import pytest

from p2p_sequence.network import mesh
from tests.session.company import NEVER, Company, until
from tests.table.memo import shared_verifications


@pytest.fixture
async def company(world, caplog):
    """In the world in memory, and in simulated time."""
    async with _tidy(Company(world.folder, world.lan), caplog) as company:
        yield company


@pytest.fixture
async def real_company(tmp_path, caplog, monkeypatch):
    """On real loopback sockets, with TLS, and in real time."""
    # Puppets answer no pings, and a slow machine must not cost them their links.
    monkeypatch.setattr(mesh, "SILENCE", NEVER)
    async with _tidy(Company(tmp_path), caplog) as company:
        yield company


@asynccontextmanager
async def _tidy(company, caplog):
    """Fails a test that leaves a task running, or makes asyncio complain."""
    before = asyncio.all_tasks()
    with shared_verifications({}):
        async with company.resources:
            yield company
    await until(lambda: asyncio.all_tasks() <= {*before, asyncio.current_task()})
    gc.collect(1)
    records = [*caplog.get_records("call"), *caplog.records]
    assert [record.getMessage() for record in records] == []
