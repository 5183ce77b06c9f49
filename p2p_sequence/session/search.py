"""From what follows `join` to one table."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from p2p_sequence.errors import Failure
from p2p_sequence.network import relay
from p2p_sequence.network.addresses import Address, is_dialable, join_address, split_address
from p2p_sequence.network.causes import NobodyThere, NoTableFound, not_through
from p2p_sequence.network.code import is_for_phones
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.finder import knock
from p2p_sequence.network.handshake import NobodyWaiting
from p2p_sequence.network.invitation import Invitation
from p2p_sequence.network.link import BROKEN
from p2p_sequence.network.listing import Listing
from p2p_sequence.network.transit import RelayDown
from p2p_sequence.session.causes import CodeForPhones, GameStillGoing, SeveralTables
from p2p_sequence.session.nearby import Nearby
from p2p_sequence.session.options import Options
from p2p_sequence.storage.store import Store
from p2p_sequence.wire.text import name_key

SETTLE = 0.2
"""Seconds for every table to answer, before the first is taken to be the only one."""
NAME_TIME = 2.5
"""Seconds for a table of that name to answer, before the word is tried as a computer's name."""
RETRY = 0.25
PERSON_RETRIES_FOR = 3.0
"""A person who has mistyped an address would rather be told than be kept waiting."""
INVITED_WAITS_FOR = 12.0
"""A person, for a host who may be pausing between two tries at the relay."""


class Found(NamedTuple):
    key: bytes
    addresses: tuple[Address, ...]


async def find_table(
    options: Options, where: str | Listing | Invitation | None, asker: Credentials
) -> Found:
    """With no players, a game in progress will do. An address is tried whatever is there."""
    if isinstance(where, Invitation):
        return Found(await _ask_at_the_door(options, where), ())
    listing = await _find_nearby(options, where, asker)
    return Found(listing.key, listing.addresses)


async def _ask_at_the_door(options: Options, invitation: Invitation) -> bytes:
    began, (pause, longest) = time.monotonic(), relay.BACK_OFF
    patience = _patience(options)
    while True:
        try:
            return await relay.knock_at_the_door(invitation, options.bind)
        except BROKEN as error:
            if options.attended and isinstance(error, NobodyWaiting):
                patience = max(patience, INVITED_WAITS_FOR)
            elif options.attended and not isinstance(error, RelayDown):
                # Somebody was there. If their connection has died, they will replace it.
                patience = relay.RENEWAL + INVITED_WAITS_FOR
            failure = not_through(error)
            if not isinstance(failure, NobodyThere) or time.monotonic() + pause > began + patience:
                raise failure from error
        await asyncio.sleep(pause)
        pause = min(2 * pause, longest)


async def _find_nearby(
    options: Options, where: str | Listing | None, asker: Credentials
) -> Listing:
    if isinstance(where, Listing):
        return where
    if where is None:
        return await _look_around(options, None, None if options.attended else options.wait)
    if is_for_phones(where):
        raise CodeForPhones
    try:
        host, port = split_address(where)
    except Failure:
        if ":" in where and " " not in where.strip():
            raise
        return await _look_around(options, where, _patience(options))
    if is_dialable(host, port, None) or ":" in where or host == "localhost":
        return await _knock_until(options, asker, host, port, _patience(options))
    deadline = time.monotonic() + _patience(options)
    while True:
        with suppress(NobodyThere):
            return await _look_around(options, where, min(NAME_TIME, _patience(options)))
        try:
            return await _knock_until(options, asker, host, port, 0)
        except NobodyThere:
            if time.monotonic() >= deadline:
                raise


def _patience(options: Options) -> float:
    return PERSON_RETRIES_FOR if options.attended else options.wait


async def _knock_until(
    options: Options, asker: Credentials, host: str, port: int, seconds: float
) -> Listing:
    deadline = time.monotonic() + seconds
    while True:
        try:
            listing = await knock(host, port, asker, options.bind)
        except NobodyThere:
            if time.monotonic() + RETRY >= deadline:
                raise
            await asyncio.sleep(RETRY)
        else:
            Store(options.data_dir).remember_address(join_address(*listing.addresses[0]))
            return listing


def candidates(nearby: Nearby, watching: bool, name: str | None = None) -> list[Listing]:
    """The tables that could be meant. If there is just one after `SETTLE`, it is taken unasked."""
    tables = [*nearby.tables, *nearby.finder.games] if watching else nearby.tables
    named = [it for it in tables if name is None or name_key(it.name) == name_key(name)]
    with_room = [it for it in named if it.taken < it.settings.players]
    return with_room if with_room and not watching else named


async def settle(began: float) -> None:
    """Wait for any other table, once the first has answered a search that `began` then.

    A late answer is to a later question, which the others answer within half of `SETTLE`.
    """
    await asyncio.sleep(max(began + SETTLE - time.monotonic(), SETTLE / 2))


async def _look_around(options: Options, name: str | None, seconds: float | None) -> Listing:
    changed, began = asyncio.Event(), time.monotonic()
    async with Nearby(options, changed.set) as nearby:
        watching = not options.players
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not candidates(nearby, watching, name):
                    changed.clear()
                    await changed.wait()
        await settle(began)
        tables = candidates(nearby, watching, name)
        if len(tables) == 1:
            return tables[0]
        raise SeveralTables(tuple(tables)) if tables else _none(options, nearby, name)


def _none(options: Options, nearby: Nearby, name: str | None) -> Failure:
    if name is not None:
        return NoTableFound(named=True)
    if nearby.going:
        return GameStillGoing(nearby.going[0].id, options.data_dir)
    return nearby.near_miss or NoTableFound(named=False)
