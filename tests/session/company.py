"""Real sessions on loopback, and hand-driven peers that say whatever a test tells them to."""

import asyncio
import secrets
import socket
from contextlib import AsyncExitStack, suppress

import pytest

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.link import BROKEN
from p2p_sequence.network.listener import Listener
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import openings
from p2p_sequence.session.events import Listening
from p2p_sequence.session.options import Options
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire import link as wire
from p2p_sequence.wire.signed import Signed

HERE = "127.0.0.1"
LIMIT = 40
NEVER = 3600
"""For a product's time limit that must not be what makes a test pass."""

_ANY = (wire.Roster, wire.Ping, wire.Start, wire.Refuse, wire.Going, wire.Attend, wire.Want)
_ANY += (wire.Join, wire.Pake, wire.Confirm, Signed)


async def until(condition):
    async with asyncio.timeout(LIMIT):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return found


async def hear(link, *kinds):
    """The next message of one of these kinds."""
    async with asyncio.timeout(LIMIT):
        while not isinstance(message := await link.receive(*_ANY), kinds):
            pass
    return message


async def last_words(link):
    """All that arrives before the other side closes the link, which it must."""
    messages = []
    async with asyncio.timeout(LIMIT):
        with suppress(*BROKEN):
            while True:
                messages.append(await link.receive(*_ANY))
    return messages


async def drain(sock):
    """The same for a bare socket."""
    data = b""
    async with asyncio.timeout(LIMIT):
        with suppress(ConnectionError):
            while chunk := await asyncio.get_running_loop().sock_recv(sock, 4096):
                data += chunk
    return data


class Person:
    def __init__(self, session):
        self.session = session
        self.events = []
        self.task = asyncio.create_task(session.run(self.events.append))

    def heard(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    async def until(self, condition):
        await until(lambda: condition() or self.task.done())
        assert condition(), self.task.result()
        return condition()

    async def hears(self, kind):
        return (await self.until(lambda: self.heard(kind)))[0]

    async def sees(self, *names):
        await self.until(lambda: self.names == list(names))

    async def ended(self):
        return await asyncio.wait_for(self.task, LIMIT)

    async def failure(self):
        with pytest.raises(Failure) as caught:
            await self.ended()
        return caught.value

    async def quit(self):
        self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)
        await self.session.close()

    @property
    def port(self):
        return self.heard(Listening)[0].port

    @property
    def names(self):
        lobby = self.session.lobby
        return lobby and [player and player.name for player in lobby.seats]


class Puppet:
    """A key, and a port that hands each caller's link to the test."""

    def __init__(self, folder, resources):
        self.key = SigningKey(secrets.token_bytes(32))
        self.credentials = Credentials(self.key, folder)
        self.listener = Listener(self.credentials, HERE, [0])
        self.port = self.listener.port
        self.answer = wire.Offer("mal", terms_of(Settings.choose()), 1, False)
        self._callers = asyncio.Queue()
        self._resources = resources
        self.listener.open_to(self)
        resources.push_async_callback(self.listener.close)

    def describe(self):
        return self.answer

    async def welcome(self, link):
        self._resources.callback(link.abort)
        self._callers.put_nowait(link)
        return True

    async def caller(self):
        return await asyncio.wait_for(self._callers.get(), LIMIT)

    async def dial(self, port, *messages):
        link = await handshake.dial([(HERE, port)], self.credentials, None)
        self._resources.callback(link.abort)
        link.send(messages)
        return link

    def join(self, name="mal", addresses=()):
        return wire.Join(name, secrets.token_bytes(32), addresses, self.port)


class Company:
    def __init__(self, folder):
        self.folder = folder
        self.resources = AsyncExitStack()

    def options(self, who, **changes):
        usual = {"name": who, "bind": HERE, "port": 0, "discovery": False, "wait": LIMIT}
        return Options(**{"data_dir": self.folder / who, **usual, **changes})

    def run(self, session):
        person = Person(session)
        self.resources.push_async_callback(person.quit)
        return person

    async def host(self, players=2, bots=0, target=1, **changes):
        settings = Settings.choose(players, target=target)
        person = self.run(openings.host(self.options("ada", **changes), settings, bots))
        await person.hears(Listening)
        return person

    def join(self, host, who="bob", **changes):
        return self.run(openings.join(self.options(who, **changes), f"{HERE}:{host.port}"))

    def resume(self, who, game=None, **changes):
        return self.run(openings.resume(self.options(who, **changes), game))

    def puppet(self):
        return Puppet(self.folder / "puppets", self.resources)

    async def connect(self, port, data=b""):
        sock = self.resources.enter_context(socket.socket())
        sock.setblocking(False)
        loop = asyncio.get_running_loop()
        await loop.sock_connect(sock, (HERE, port))
        if data:
            await loop.sock_sendall(sock, data)
        return sock


async def play(people, moves):
    """Make the first legal move for whoever is due, until everyone has seen this many."""

    def reached():
        for person in people:
            assert not person.task.done(), person.task.result()
        tables = [person.session.table for person in people]
        for person, table in zip(people, tables, strict=True):
            if table and table.view and len(table.moves) < moves:
                person.session.play(table.view.legal[0])
        return all(table and table.dealt and len(table.moves) >= moves for table in tables)

    await until(reached)
