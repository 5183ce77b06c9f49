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


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", NEVER)


async def stalled(company, port, certificate):
    """A caller that has swapped prefaces, and goes no further."""
    sock = await company.connect(port, handshake.preface(certificate))
    await handshake.read_preface(sock)
    return sock


async def test_the_oldest_idle_connection_makes_way(company):
    host = await company.host()
    crowd = [await company.connect(host.port) for _ in range(listener.PENDING + 1)]
    assert await drain(crowd[0]) == b""


async def test_idle_connections_do_not_push_out_a_handshake(company):
    me, host = company.puppet(), company.puppet()
    sock = await stalled(company, host.port, me.credentials.certificate)
    crowd = [await company.connect(host.port) for _ in range(listener.PENDING + 1)]
    await drain(crowd[0])
    link = await handshake.secure(sock, me.credentials, host.credentials.certificate, dialled=True)
    link.abort()
    assert link.key == host.key.public


async def test_stalled_handshakes_do_not_push_out_a_caller_who_has_only_just_come(company):
    host, junk = company.puppet(), company.puppet().credentials.certificate
    for _ in range(listener.PENDING):
        await stalled(company, host.port, junk)
    sock = await company.connect(host.port)
    await stalled(company, host.port, junk)
    await asyncio.get_running_loop().sock_sendall(sock, handshake.preface(b""))
    assert Offer.tag.encode() in await drain(sock)


async def test_a_crowd_from_one_address_does_not_push_out_another(company):
    host = company.puppet()
    sock = company.resources.enter_context(socket.socket())
    try:
        sock.bind(("127.0.0.2", 0))
    except OSError:
        pytest.skip("this system has one loopback address")
    sock.setblocking(False)
    loop = asyncio.get_running_loop()
    await loop.sock_connect(sock, (HERE, host.port))
    crowd = [await company.connect(host.port) for _ in range(listener.PENDING + 1)]
    await drain(crowd[0])
    await loop.sock_sendall(sock, handshake.preface(b""))
    assert Offer.tag.encode() in await drain(sock)


async def test_a_guest_who_is_pushed_out_of_the_crowd_tries_again(company, monkeypatch):
    host = await company.host()
    listing, greet, pushed = await knock(HERE, host.port), listener.Listener._greet, []

    async def push_out_the_first(self, sock, caller):
        pushed.append(caller)
        return await greet(self, sock, caller) if pushed[1:] else None

    monkeypatch.setattr(listener.Listener, "_greet", push_out_the_first)
    guest = company.open("join", "bob", listing)
    assert (await guest.hears(Started)).hands.keys() == {1}


async def test_half_finished_handshakes_neither_keep_a_player_out_nor_stop_a_game(company):
    host, junk = await company.host(), company.puppet().credentials.certificate
    for _ in range(listener.PENDING + 10):
        await stalled(company, host.port, junk)
    guest = company.join(host)
    await play([host, guest], 2)
    for _ in range(listener.PENDING + 10):
        await stalled(company, guest.port, junk)
    await play([host, guest], 4)
    assert host.session.table.moves == guest.session.table.moves


async def test_a_busy_port_and_a_foreign_address_each_get_their_own_message(company):
    def host(**changes):
        return company.open("host", "ada", Setup(Settings.choose()), 0, **changes)

    port = company.puppet().port
    assert f"Port {port} is already in use" in await host(port=port).cause()
    assert "not one of this computer's" in await host(bind="192.0.2.1").cause()
