"""The world in memory behaves as the real one does, in the ways that other tests rely on."""

import asyncio
import threading
import time
from types import SimpleNamespace

import pytest

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network import handshake
from p2p_sequence.network.causes import PortInUse
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.wire.link import Going

GOING = Going(bytes(32))


def listen(machine, ports, bind=None):
    credentials = Credentials(SigningKey(bytes(32)))
    endpoint = machine.context().run(Endpoint, credentials, bind, ports, False)
    endpoint.listener.open_to(SimpleNamespace(describe=lambda: [GOING]))
    return endpoint


def knock(machine, host, port):
    return asyncio.create_task(handshake.ask([(host, port)]), context=machine.context())


async def test_a_day_passes_on_both_clocks_with_no_waiting(world):
    before = time.monotonic(), time.time()
    await asyncio.sleep(86_400)
    assert [round(time.monotonic() - before[0]), round(time.time() - before[1])] == [86_400] * 2


async def test_work_for_a_thread_is_done_on_the_loop(world):
    assert await asyncio.to_thread(threading.current_thread) is threading.current_thread()


async def test_each_machine_takes_its_first_free_port(world):
    one, other = world.lan.new_machine(), world.lan.new_machine()
    first = listen(one, [1, 2])
    assert (first.port, listen(one, [1, 2]).port, listen(other, [1, 2]).port) == (1, 2, 1)
    assert first.addresses == (one.address,)
    with pytest.raises(PortInUse):
        listen(one, [1, 2])
    await first.close()
    assert listen(one, [1, 2]).port == 1


async def test_a_knock_is_answered_refused_or_met_with_silence(real_time_world, monkeypatch):
    monkeypatch.setattr(handshake, "CONNECT_TIME", 0)
    one, other = real_time_world.lan.new_machine(), real_time_world.lan.new_machine()
    listen(one, [1])
    listen(one, [2], bind="127.0.0.1")
    assert (await knock(other, one.address, 1)).going == GOING
    assert (await knock(one, "127.0.0.1", 2)).going == GOING
    for address in (one.address, 2), ("127.0.0.1", 1):
        with pytest.raises(ConnectionRefusedError):
            await knock(other, *address)
    with pytest.raises(TimeoutError):
        await knock(other, "192.0.2.200", 1)
