"""Real sockets on loopback, through a relay that may lie, stall and pair the wrong callers."""

import asyncio
import os
from collections import defaultdict
from contextlib import AsyncExitStack, suppress

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network import findings, handshake, relay, sealed, transit
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.doctor import examine
from p2p_sequence.network.invitation import Invitation
from p2p_sequence.network.link import BROKEN
from p2p_sequence.network.listener import Listener
from p2p_sequence.network.sealed import SEALED_SIZE, Berth, NotInvited
from p2p_sequence.wire.link import Refuse
from tests.presenter.evenings import until

HOME = "127.0.0.1"


class CrookedRelay:
    """It is honest until it is told otherwise, and remembers all that it carries."""

    def __init__(self):
        self.requests, self.carried = [], []
        self.waiting = defaultdict(list)
        self.ignores_tokens = False
        self.instead = None
        """Set to what it does with a connection in place of pairing it."""
        self.tamper = bytes
        self.writers = []

    async def serve(self, reader, writer):
        self.writers.append(writer)
        with suppress(OSError, EOFError, IndexError, asyncio.CancelledError):
            words = (await reader.readline()).split()
            token, side = words[2], words[5]
            self.requests.append((token, side))
            if self.instead:
                await self.instead(reader, writer)
            else:
                await self._pair(reader, writer, b"" if self.ignores_tokens else token, side)
        writer.close()

    async def _pair(self, reader, writer, token, side):
        me = {"side": side, "writer": writer}
        if other := next((it for it in self.waiting[token] if it["side"] != side), None):
            self.waiting[token].remove(other)
            me["partner"], other["partner"] = other["writer"], writer
            writer.write(b"ok\n")
            other["writer"].write(b"ok\n")
        else:
            self.waiting[token].append(me)
        try:
            while data := await reader.read(1 << 16):
                self.carried.append(data)
                me["partner"].write(self.tamper(data))
        finally:
            me["partner"].close() if "partner" in me else self.waiting[token].remove(me)

    @property
    def listeners(self):
        return sum(map(len, self.waiting.values()))


class Computer:
    def __init__(self, seed):
        self.credentials = Credentials(SigningKey(bytes([seed]) * 32))
        self.key, self.links = self.credentials.public, []
        self.listener = Listener(self.credentials, HOME, [0])
        self.listener.open_to(self)
        self.relay = relay.Relay(self.credentials, self.listener, HOME)

    async def welcome(self, link):
        self.links.append(link)
        return True

    async def close(self):
        await self.listener.close()
        for link in self.links:
            link.abort()


class Scene:
    """Ada waits at the door, and bob is there to call her."""

    async def set_up(self, stack):
        self.relay = CrookedRelay()
        server = await asyncio.start_server(self.relay.serve, HOME, 0)
        stack.callback(server.close)
        stack.callback(lambda: [writer.close() for writer in self.relay.writers])
        self.address = HOME, server.sockets[0].getsockname()[1]
        self.invitation = Invitation(b"secrets", self.address)
        self.door = Berth(self.invitation, None)
        self.ada, self.bob = Computer(1), Computer(2)
        for each in (self.ada, self.bob):
            stack.push_async_callback(each.close)
        waiting = asyncio.create_task(self.ada.relay.run(lambda: None))
        stack.push_async_callback(asyncio.wait, [waiting])
        stack.callback(waiting.cancel)
        self.ada.relay.wait_at(self.door)
        self.bob.relay.wait_at(Berth(self.invitation, self.bob.key))
        await until(lambda: self.relay.listeners)
        return self

    async def call(self):
        self.bob.links.append(await self.bob.relay.call(self.ada.key, at_door=True))
        return self.bob.links[-1]

    async def as_a_stranger(self, data):
        """One who has seen the door's token. Returns all that it is told."""
        with await transit.connect(self.address, None) as sock:
            await transit.pair(sock, self.address, self.door.token, "caller")
            loop, told = asyncio.get_running_loop(), b""
            with suppress(ConnectionError):
                await loop.sock_sendall(sock, data)
                while more := await loop.sock_recv(sock, 1 << 16):
                    told += more
            return told


@pytest.fixture
async def scene():
    async with AsyncExitStack() as stack:
        yield await Scene().set_up(stack)


async def test_a_link_is_made_and_the_relay_sees_no_key_secret_or_message(scene):
    assert await relay.knock_at_the_door(scene.invitation, None) == scene.ada.key
    link = await scene.call()
    link.send([Refuse("between ourselves")])
    [answered] = await until(lambda: scene.ada.links)
    assert await answered.receive(Refuse) == Refuse("between ourselves")
    assert (answered.key, answered.relayed, answered.remote) == (scene.bob.key, True, "")
    seen = b"".join([*scene.relay.carried, *(token for token, _ in scene.relay.requests)])
    for private in (scene.ada.key, scene.bob.key, b"secrets", b"between ourselves"):
        assert private not in seen and private.hex().encode() not in seen


async def test_one_connection_waits_and_none_once_the_berth_is_given_up(scene):
    await scene.call()
    await until(lambda: len(scene.relay.requests) == 3)
    assert scene.relay.listeners == 1
    scene.ada.relay.wait_at(None)
    await until(lambda: not scene.relay.listeners)


async def test_a_stranger_who_knows_the_token_is_told_nothing_and_locks_nobody_out(scene):
    eve = Credentials(SigningKey(bytes(32)))
    guess = Berth(Invitation(b"a guess", scene.address), None)
    for attempt in 4 * [
        os.urandom(SEALED_SIZE),
        handshake.preface(b"").ljust(SEALED_SIZE),
        handshake.preface(eve.certificate).ljust(SEALED_SIZE),
        sealed._seal(eve.certificate, guess, scene.door.token),
    ]:
        assert await scene.as_a_stranger(attempt) == b""
    assert scene.ada.links == []
    assert (await scene.call()).key == scene.ada.key


async def test_a_stranger_who_says_nothing_holds_nobody_up(scene):
    silent = asyncio.create_task(scene.as_a_stranger(b""))
    await until(lambda: len(scene.relay.requests) > 1)
    assert (await scene.call()).key == scene.ada.key
    silent.cancel()
    await asyncio.wait([silent])


async def test_a_replayed_call_makes_no_link(scene):
    (await scene.call()).send([Refuse("hello")])
    await until(lambda: scene.ada.links)
    with await transit.connect(scene.address, None) as sock:
        await transit.pair(sock, scene.address, scene.door.token, "caller")
        await asyncio.get_running_loop().sock_sendall(sock, scene.relay.carried[0])
        await handshake.read_exactly(sock, SEALED_SIZE)
        eve = Credentials(SigningKey(bytes(32)))
        with pytest.raises(BROKEN):
            link = await handshake.secure(
                sock.dup(), eve, scene.ada.credentials.certificate, dialled=True
            )
            await link.receive(Refuse)
    assert len(scene.ada.links) == 1


@pytest.mark.parametrize("answer", ["noise", "reflection", "an old answer"])
async def test_the_relay_cannot_pose_as_the_table(scene, answer):
    await relay.knock_at_the_door(scene.invitation, None)
    old = scene.relay.carried[1]

    async def pose(reader, writer):
        writer.write(b"ok\n")
        heard = await reader.readexactly(SEALED_SIZE)
        writer.write({"noise": os.urandom(SEALED_SIZE), "reflection": heard}.get(answer, old))
        await reader.read()

    await until(lambda: scene.relay.listeners)
    scene.relay.instead = pose
    with pytest.raises(NotInvited):
        await relay.knock_at_the_door(scene.invitation, None)


@pytest.mark.parametrize("meant", ["another table", "another computer"])
async def test_a_caller_who_is_paired_wrongly_is_not_answered(scene, meant):
    scene.relay.ignores_tokens = True
    scene.ada.relay.renew()
    await until(lambda: scene.relay.waiting[b""])
    if meant == "another table":
        scene.bob.relay.wait_at(Berth(Invitation(b"another", scene.address), None))
    with pytest.raises((EOFError, ConnectionError)):
        await scene.bob.relay.call(scene.ada.key, at_door=meant == "another table")
    assert (len(scene.relay.carried), scene.ada.links) == (1, [])


async def test_another_key_at_the_door_is_not_linked_to(scene):
    with pytest.raises(handshake.OtherKey):
        await scene.bob.relay.call(bytes(32), at_door=True)


async def test_a_changed_byte_ends_the_link_and_is_never_read(scene):
    link = await scene.call()
    [answered] = await until(lambda: scene.ada.links)
    scene.relay.tamper = lambda data: data[:-1] + bytes([data[-1] ^ 1])
    link.send([Refuse("hello")])
    with pytest.raises(BROKEN):
        await answered.receive(Refuse)


@pytest.mark.parametrize(
    ("says", "error"),
    [(b"", handshake.NobodyWaiting), (b"ok\n", TimeoutError), (b"HTTP/1.1", transit.RelayDown)],
)
async def test_a_relay_that_stalls_or_babbles_is_given_up_on(scene, monkeypatch, says, error):
    monkeypatch.setattr(relay, "PAIRING", 0.5)

    async def stall(reader, writer):
        writer.write(says)
        await reader.read()

    scene.relay.instead = stall
    with pytest.raises(error):
        await scene.call()


async def last_finding(where=None, at=None):
    asked = {"bind": HOME, "port": 0, "discovery": False, "remembered": (), "web_port": 0}
    return [each async for each in examine(**asked, where=where or f"{HOME}:1", relay=at)][-1]


async def test_the_doctor_tries_a_relay_only_when_asked(scene):
    assert await last_finding() == findings.RelayNotTried()
    assert isinstance(await last_finding(at=scene.address), findings.RelayWorks)
    scene.relay.tamper = lambda data: bytes(len(data))
    assert isinstance(await last_finding(at=scene.address), findings.NotARelay)
    assert (await last_finding(at=(HOME, 1))).failure.relay == f"{HOME}:1"


async def test_the_doctor_asks_after_an_invitations_table(scene):
    invitation = Invitation.make(b"entropy", scene.address)
    scene.ada.relay.wait_at(Berth(invitation, None))
    assert await last_finding(str(invitation)) == findings.InvitationAnswered()


async def test_a_preface_is_sealed_as_the_spec_says_and_no_token_opens_it(scene):
    await relay.knock_at_the_door(scene.invitation, None)
    first, token = scene.relay.carried[0], scene.door.token
    salt = b"p2p-sequence invitation"
    key = digest("relay seal", Scrypt(salt, 32, n=2**14, r=8, p=1).derive(b"secrets"))
    opened = ChaCha20Poly1305(key).decrypt(first[:12], first[12:], token)
    assert opened == b"p2p-seq\n\0\1\0\0".ljust(484, b"\0")
    with pytest.raises(InvalidTag):
        ChaCha20Poly1305(token).decrypt(first[:12], first[12:], token)
