import asyncio
import gc
import os
import sqlite3
from contextlib import asynccontextmanager, suppress

import pytest

from p2p_sequence.network import mesh
from tests.session.company import NEVER, Company, until
from tests.table.memo import shared_verifications


@pytest.fixture
async def company(world, caplog, monkeypatch):
    """In the world in memory, and in simulated time."""
    _never_wait_for_the_disk(monkeypatch)
    async with _tidy(Company(world.folder, world.lan), caplog) as company:
        yield company


@pytest.fixture
async def real_company(tmp_path, caplog, monkeypatch):
    """On real loopback sockets, with TLS, and in real time."""
    # Puppets answer no pings, and a slow machine must not cost them their links.
    monkeypatch.setattr(mesh, "SILENCE", NEVER)
    async with _tidy(Company(tmp_path), caplog) as company:
        yield company


def _never_wait_for_the_disk(monkeypatch):
    """A crash in this process loses nothing that has been written, synced or not."""
    connect = sqlite3.connect

    def ignore_synchronous(_, pragma, *__):
        return sqlite3.SQLITE_IGNORE if pragma == "synchronous" else sqlite3.SQLITE_OK

    def connect_unsynced(*arguments, **options):
        db = connect(*arguments, **options)
        with suppress(sqlite3.Error):
            db.execute("PRAGMA synchronous = OFF")
        db.set_authorizer(ignore_synchronous)
        return db

    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(sqlite3, "connect", connect_unsynced)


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
