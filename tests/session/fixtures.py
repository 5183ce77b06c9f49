import asyncio
import gc

import pytest

from p2p_sequence.network import mesh
from p2p_sequence.session.game import seats
from tests.session.company import NEVER, Company, until


@pytest.fixture
async def company(tmp_path, caplog, monkeypatch):
    """Also fails a test that leaves a task running, or makes asyncio complain."""
    # Puppets answer no pings, and a slow machine must not cost them their seats.
    monkeypatch.setattr(mesh, "SILENCE", NEVER)
    monkeypatch.setattr(seats, "BOT_PACE", 0)
    before = asyncio.all_tasks()
    company = Company(tmp_path)
    async with company.resources:
        yield company
    await until(lambda: asyncio.all_tasks() <= {*before, asyncio.current_task()})
    gc.collect(1)
    records = [*caplog.get_records("call"), *caplog.records]
    assert [record.getMessage() for record in records] == []
