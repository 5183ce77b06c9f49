import asyncio
import socket

import pytest

from p2p_sequence.network import handshake, listener
from p2p_sequence.network.finder import knock
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.options import Setup
from p2p_sequence.table.events import Started
from p2p_sequence.wire.link import Offer
from tests.session.company import HERE, NEVER, drain, play
from tests.storage.saving import refused


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", NEVER)


async def stalled(real_company, port, certificate):
    """A caller that has swapped prefaces, and goes no further."""
    sock = await real_company.connect(port, handshake.preface(certificate))
    await handshake.read_preface(sock)
    return sock


async def test_the_oldest_idle_connection_makes_way(real_company):
    host = await real_company.host()
    crowd = [await real_company.connect(host.port) for _ in range(listener.PENDING + 1)]
    assert await drain(crowd[0]) == b""


async def test_idle_connections_do_not_push_out_a_handshake(real_company):
    me, host = real_company.puppet(), real_company.puppet()
    sock = await stalled(real_company, host.port, me.credentials.certificate)
    crowd = [await real_company.connect(host.port) for _ in range(listener.PENDING + 1)]
    await drain(crowd[0])
    link = await handshake.secure(sock, me.credentials, host.credentials.certificate, dialled=True)
    link.abort()
    assert link.key == host.key.public


async def test_stalled_handshakes_do_not_push_out_a_caller_who_has_only_just_come(real_company):
    host, junk = real_company.puppet(), real_company.puppet().credentials.certificate
    for _ in range(listener.PENDING):
        await stalled(real_company, host.port, junk)
    sock = await real_company.connect(host.port)
    await stalled(real_company, host.port, junk)
    await asyncio.get_running_loop().sock_sendall(sock, handshake.preface(b""))
    assert Offer.tag.encode() in await drain(sock)


async def test_a_crowd_from_one_address_does_not_push_out_another(real_company):
    host = real_company.puppet()
    sock = real_company.resources.enter_context(socket.socket())
    try:
        sock.bind(("127.0.0.2", 0))
    except OSError:
        pytest.skip("this system has one loopback address")
    sock.setblocking(False)
    loop = asyncio.get_running_loop()
    await loop.sock_connect(sock, (HERE, host.port))
    crowd = [await real_company.connect(host.port) for _ in range(listener.PENDING + 1)]
    await drain(crowd[0])
    await loop.sock_sendall(sock, handshake.preface(b""))
    assert Offer.tag.encode() in await drain(sock)


async def test_a_guest_who_is_pushed_out_of_the_crowd_tries_again(real_company, monkeypatch):
    host = await real_company.host()
    listing, greet, pushed = await knock(HERE, host.port), listener.Listener._greet, []

    async def push_out_the_first(self, sock, caller):
        pushed.append(caller)
        return await greet(self, sock, caller) if pushed[1:] else None

    monkeypatch.setattr(listener.Listener, "_greet", push_out_the_first)
    guest = real_company.open("join", "bob", listing)
    assert (await guest.hears(Started)).hands.keys() == {1}


async def test_half_finished_handshakes_neither_keep_a_player_out_nor_stop_a_game(real_company):
    host, junk = await real_company.host(), real_company.puppet().credentials.certificate
    for _ in range(listener.PENDING + 10):
        await stalled(real_company, host.port, junk)
    guest = real_company.join(host)
    await play([host, guest], 2)
    for _ in range(listener.PENDING + 10):
        await stalled(real_company, guest.port, junk)
    await play([host, guest], 4)
    assert host.table.moves == guest.table.moves


async def test_a_busy_port_and_a_foreign_address_each_get_their_own_message(real_company):
    def host(**changes):
        return real_company.open("host", "ada", Setup.usual(Settings.choose()), 0, **changes)

    port = real_company.puppet().port
    with refused(f"Port {port} is already in use"):
        host(port=port)
    with refused("not one of this computer's"):
        host(bind="192.0.2.1")
