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


async def linked(real_company):
    one, other = real_company.puppet(), real_company.puppet()
    return await one.dial(other.port), await other.caller()


def raw(*value):
    data = msgpack.packb(value)
    return len(data).to_bytes(4) + data


async def test_an_unknown_message_is_passed_over_but_not_a_bad_one(real_company):
    near, far = await linked(real_company)
    near._writer.write(raw("wave", {"from": 1.5}) + raw("ping") + raw("ping", "more"))
    assert await far.receive(Ping) == Ping()
    with pytest.raises(Malformed):
        await far.receive(Ping)


async def test_a_fast_sender_is_read_slowly_and_loses_nothing(real_company, monkeypatch):
    clock = SimpleNamespace(now=0.0, looks=0)

    def look():
        clock.looks += 1
        return clock.now

    monkeypatch.setattr(links, "time", SimpleNamespace(monotonic=look))
    monkeypatch.setattr(links, "FRAME_RATE", (1, 3.5))
    near, far = await linked(real_company)
    near.send([Going(bytes([n]) * 32) for n in range(4)])
    assert [(await far.receive(Going)).table[0] for _ in range(3)] == [0, 1, 2]
    fourth, looks = asyncio.create_task(far.receive(Going)), clock.looks
    await until(lambda: fourth.done() or clock.looks > looks + 3)
    assert not fourth.done()
    clock.now += 1
    assert (await fourth).table[0] == 3


async def test_a_peer_that_never_reads_is_cut_off_before_memory_fills(real_company):
    near, _ = await linked(real_company)
    for _ in range(16 * links.BACKLOG // PAYLOAD_SIZE):
        near.send([Signed(bytes(PAYLOAD_SIZE), bytes(64))])
    with pytest.raises((EOFError, ConnectionError)):
        await asyncio.wait_for(near.receive(Ping), 40)


async def test_what_was_sent_before_closing_arrives_and_nothing_after(real_company):
    near, far = await linked(real_company)
    near.send([Ping()])
    await near.close()
    for _ in range(10):
        near.send([Ping()])
    await near.close()
    assert await far.receive(Ping) == Ping()
    with pytest.raises(links.BROKEN):
        await far.receive(Ping)
