import asyncio
import gc

import pytest

from tests.runtime.company import Company, until


@pytest.fixture
async def company(tmp_path, caplog):
    """Also fails a test that leaves a task running, or makes asyncio complain."""
    before = asyncio.all_tasks()
    company = Company(tmp_path)
    async with company.resources:
        yield company
    await until(lambda: asyncio.all_tasks() <= {*before, asyncio.current_task()})
    gc.collect(1)
    records = [*caplog.get_records("call"), *caplog.records]
    assert [record.getMessage() for record in records] == []
