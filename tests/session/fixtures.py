import asyncio
import gc

import pytest

from p2p_sequence.session.lobby import guest as guest_room
from p2p_sequence.session.lobby import host as host_room
from tests.session.company import NEVER, Company, until


@pytest.fixture
async def company(tmp_path, caplog, monkeypatch):
    """Also fails a test that leaves a task running, or makes asyncio complain."""
    # Puppets answer no pings, and a slow machine must not cost them their seats.
    for room in (host_room, guest_room):
        monkeypatch.setattr(room, "SILENCE", NEVER)
    before = asyncio.all_tasks()
    company = Company(tmp_path)
    async with company.resources:
        yield company
    await until(lambda: asyncio.all_tasks() <= {*before, asyncio.current_task()})
    gc.collect(1)
    records = [*caplog.get_records("call"), *caplog.records]
    assert [record.getMessage() for record in records] == []
