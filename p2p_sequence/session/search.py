"""From what follows `join` to one table."""

import asyncio
import time
from contextlib import suppress

from p2p_sequence.errors import Failure
from p2p_sequence.network.addresses import is_dialable, join_address, split_address
from p2p_sequence.network.finder import knock
from p2p_sequence.network.refusals import NobodyThere
from p2p_sequence.session.events import Listing
from p2p_sequence.session.nearby import Nearby
from p2p_sequence.session.options import Options
from p2p_sequence.storage.store import Store
from p2p_sequence.wire.text import name_key

SETTLE = 0.2
"""Seconds for a second table to answer, before the first is taken to be the only one."""
NAME_TIME = 2.5
"""Seconds for a table of that name to answer, before the word is tried as a computer's name."""
RETRY = 0.25
PERSON_RETRIES_FOR = 3.0
"""A person who has mistyped an address would rather be told than be kept waiting."""


async def find_table(options: Options, where: str | None) -> Listing:
    if where is None:
        return await _look_around(options, None, None if options.attended else options.wait)
    try:
        host, port = split_address(where)
    except Failure:
        if ":" in where and " " not in where.strip():
            raise
        return await _look_around(options, where, _patience(options))
    if is_dialable(host, port, None) or ":" in where or host == "localhost":
        return await _knock_until(options, host, port, _patience(options))
    deadline = time.monotonic() + _patience(options)
    while True:
        with suppress(NobodyThere):
            return await _look_around(options, where, min(NAME_TIME, _patience(options)))
        try:
            return await _knock_until(options, host, port, 0)
        except NobodyThere:
            if time.monotonic() >= deadline:
                raise


def _patience(options: Options) -> float:
    return PERSON_RETRIES_FOR if options.attended else options.wait


async def _knock_until(options: Options, host: str, port: int, seconds: float) -> Listing:
    deadline = time.monotonic() + seconds
    while True:
        try:
            listing = await knock(host, port)
        except NobodyThere:
            if time.monotonic() + RETRY >= deadline:
                raise
            await asyncio.sleep(RETRY)
        else:
            Store(options.data_dir).remember_address(join_address(*listing.addresses[0]))
            return listing


async def _look_around(options: Options, name: str | None, seconds: float | None) -> Listing:
    changed = asyncio.Event()
    async with Nearby(options, changed.set) as finder:

        def candidates() -> list[Listing]:
            named = [t for t in finder.tables if name is None or name_key(t.name) == name_key(name)]
            return [t for t in named if t.taken < t.settings.players] or named

        await asyncio.sleep(SETTLE)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not candidates():
                    changed.clear()
                    await changed.wait()
        tables = candidates()
        if len(tables) == 1:
            return tables[0]
        raise _several(tables) if tables else _none(finder, name)


def _several(tables: list[Listing]) -> Failure:
    listed = ", ".join(f"{each.name} at {join_address(*each.addresses[0])}" for each in tables)
    return Failure(
        f"Several tables are open: {listed}.", "Put a name or an address after `join` to choose."
    )


def _none(finder: Nearby, name: str | None) -> Failure:
    if name is not None:
        return NobodyThere(
            "No table of that name was found.",
            "Run `p2p-sequence join` alone to see the tables, or give the host's address.",
        )
    if finder.going:
        return Failure(
            "No open table was found, but a game of yours is still going.",
            f"Return to it with: p2p-sequence resume {finder.going[0].id}",
        )
    return finder.near_miss or NobodyThere(
        "No table was found on this network.",
        "Give the address in the host's lobby after `join`, or run `p2p-sequence doctor`.",
    )
