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
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.events import Ended, Listening, Seated
from p2p_sequence.session.launcher import LiveLauncher
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire import link as wire
from p2p_sequence.wire import lobby as wire2
from p2p_sequence.wire.signed import Signed

HERE = "127.0.0.1"
LIMIT = 15
NEVER = 3600
"""For a product's time limit that must not be what makes a test pass."""

_ANY = (wire.Roster, wire.Ping, wire.Start, wire.Refuse, wire.Going, wire.Attend, wire.Want)
_ANY += (wire.Join, wire.Pake, wire.Confirm, Signed)
_ANY += (wire2.Plan, wire2.Party, wire2.Start2, wire2.Shortage, wire2.Leave, wire2.Recall)
_ANY += (wire2.Referral, wire2.Played)


def people(*names, kind="keyboard"):
    """Local players whose ids are their names."""
    return tuple(LocalPlayer(name, name, kind) for name in names)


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


def say_no_goodbye(session):
    """Have it stop as a killed process does, and save nothing more of its lobby."""
    course = session.course
    course.save = lambda: None
    if course.lobby:
        course.lobby.lobby.leave = lambda onward: None
    if course.game:
        course.game.stop(leaving=False)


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

    async def cause(self):
        return explain(await self.failure()).cause

    async def finishes(self, games=1):
        """For one who attends, and so stays at the table."""
        await self.until(lambda: len(self.heard(Ended)) >= games)
        return self.heard(Ended)[games - 1]

    async def crash(self):
        say_no_goodbye(self.session)
        await self.quit()

    def plays(self, seat):
        player = self.session.seated.get(seat)
        return player is not None and not player.resting

    def move(self):
        view = self.session.table.view
        self.session.play(view.seat, view.legal[0])

    @property
    def game(self):
        return self.session.course.game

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

    def __init__(self, resources, protocol):
        self.key = SigningKey(secrets.token_bytes(32))
        self.credentials = Credentials(self.key, protocol)
        self.listener = Listener(self.credentials, HERE, [0])
        self.port = self.listener.port
        self.answer = wire.Offer("mal", terms_of(Settings.choose()), 1, False)
        self._callers = asyncio.Queue()
        self._resources = resources
        self.listener.open_to(self)
        resources.push_async_callback(self.listener.close)

    def describe(self):
        return [self.answer]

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

    def party(self, name="mal", seats=1, ready=True):
        players = tuple(wire2.Applicant(n, name, "keyboard") for n in range(seats))
        return wire2.Party(name, secrets.token_bytes(32), None, players, ready, (), self.port)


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

    def open(self, way, who, *arguments, **changes):
        options = self.options(who, **changes)
        return self.run(getattr(LiveLauncher(options.data_dir), way)(options, *arguments))

    async def host(self, size=2, bots=0, target=1, terms=None, **changes):
        setup = Setup(Settings.choose(size, target=target), **(terms or {}))
        person = self.open("host", "ada", setup, bots, **changes)
        await person.hears(Listening)
        return person

    def solo(self, size=2, terms=None, **changes):
        return self.open("solo", "ada", Setup(Settings.choose(size), **(terms or {})), **changes)

    def join(self, host, who="bob", **changes):
        return self.open("join", who, f"{HERE}:{host.port}", **changes)

    def watch(self, host, who="wendy", **changes):
        return self.open("watch", who, f"{HERE}:{host.port}", **changes)

    async def seat(self, host, *names, **changes):
        """These guests, in this order."""
        guests = []
        for name in names:
            guests.append(self.join(host, name, **changes))
            await guests[-1].hears(Seated)
        return guests

    def resume(self, who, game=None, **changes):
        return self.open("resume", who, game, **changes)

    def puppet(self, protocol=1):
        return Puppet(self.resources, protocol)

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
            if table and table.view and len(table.moves) < moves and person.plays(table.view.seat):
                person.move()
        return all(table and table.dealt and len(table.moves) >= moves for table in tables)

    await until(reached)


async def play_out(people):
    """Have bots play for everyone until the game is over."""
    games = len(people[0].heard(Ended)) + 1
    for person in people:
        await person.until(lambda: person.session.table and not person.session.ended)  # noqa: B023
        for player in person.session.seated.values():
            person.session.rest(player.id, True)
    return [await person.finishes(games) for person in people]
