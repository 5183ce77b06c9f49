import asyncio
from types import SimpleNamespace

import msgpack
import pytest

from p2p_sequence.network import link as links
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import PAYLOAD_SIZE
from p2p_sequence.wire.link import Going, Ping
from p2p_sequence.wire.signed import Signed
from tests.session.company import until


async def linked(company, protocol=1):
    one, other = company.puppet(protocol), company.puppet(protocol)
    return await one.dial(other.port), await other.caller()


def raw(*value):
    data = msgpack.packb(value)
    return len(data).to_bytes(4) + data


async def test_version_2_passes_over_an_unknown_message_but_not_a_bad_one(company):
    near, far = await linked(company, 2)
    near._writer.write(raw("wave", {"from": 1.5}) + raw("ping") + raw("ping", "more"))
    assert await far.receive(Ping) == Ping()
    with pytest.raises(Malformed):
        await far.receive(Ping)


async def test_version_1_takes_an_unknown_message_for_a_bad_one(company):
    near, far = await linked(company)
    near._writer.write(raw("wave") + raw("ping"))
    with pytest.raises(Malformed):
        await far.receive(Ping)


async def test_a_fast_sender_is_read_slowly_and_loses_nothing(company, monkeypatch):
    clock = SimpleNamespace(now=0.0, looks=0)

    def look():
        clock.looks += 1
        return clock.now

    monkeypatch.setattr(links, "time", SimpleNamespace(monotonic=look))
    monkeypatch.setattr(links, "FRAME_RATE", (1, 3.5))
    near, far = await linked(company)
    near.send([Going(bytes([n]) * 32) for n in range(4)])
    assert [(await far.receive(Going)).table[0] for _ in range(3)] == [0, 1, 2]
    fourth, looks = asyncio.create_task(far.receive(Going)), clock.looks
    await until(lambda: fourth.done() or clock.looks > looks + 3)
    assert not fourth.done()
    clock.now += 1
    assert (await fourth).table[0] == 3


async def test_a_peer_that_never_reads_is_cut_off_before_memory_fills(company):
    near, _ = await linked(company)
    for _ in range(16 * links.BACKLOG // PAYLOAD_SIZE):
        near.send([Signed(bytes(PAYLOAD_SIZE), bytes(64))])
    with pytest.raises((EOFError, ConnectionError)):
        await asyncio.wait_for(near.receive(Ping), 40)


async def test_a_read_that_is_cancelled_in_mid_frame_loses_nothing(company):
    near, far = await linked(company)
    data = links.frame(Going(bytes(32)))
    near._writer.write(data[:9])
    reading = asyncio.create_task(far.receive(Going))
    await until(lambda: far._size)
    reading.cancel()
    await asyncio.gather(reading, return_exceptions=True)
    near._writer.write(data[9:])
    assert await far.receive(Going) == Going(bytes(32))


async def test_what_was_sent_before_closing_arrives_and_nothing_after(company):
    near, far = await linked(company)
    near.send([Ping()])
    await near.close()
    for _ in range(10):
        near.send([Ping()])
    await near.close()
    assert await far.receive(Ping) == Ping()
    with pytest.raises(links.BROKEN):
        await far.receive(Ping)
