"""Real sessions, and hand-driven peers that say whatever a test tells them to.

They all share one computer's loopback, unless `Company.laptop` has given someone their own.
"""

import asyncio
import secrets
import socket
from contextlib import AsyncExitStack, suppress

import pytest
from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network import endpoint, handshake
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.link import BROKEN, SILENCE
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import opening
from p2p_sequence.session.commands import Play, Rest
from p2p_sequence.session.events import Ended, Listening, Seated
from p2p_sequence.session.options import Customs, Options, Setup
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.saved import to_resume
from p2p_sequence.storage.store import Store
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire import link as wire
from p2p_sequence.wire import lobby
from p2p_sequence.wire.signed import Signed
from tests.memory.crash import kill
from tests.memory.machines import OUTSIDE, SimulatedLoop

USUAL_CUSTOMS = Customs(stand_ins=True, clock=None, hints=True)
HERE = "127.0.0.1"
LIMIT = 15
"""Seconds for something that should happen soon."""
A_GAME = 600
"""Seconds for bots to play a whole game at the pace that a person can follow."""
NEVER = 3600
"""For a product's time limit that must not be what makes a test pass."""

_ANY = (wire.Ping, wire.Refuse, wire.Going, wire.Attend, wire.Want, wire.Pake, wire.Confirm, Signed)
_ANY += (lobby.Plan, lobby.Party, lobby.Start2, lobby.Shortage, lobby.Leave, lobby.Recall)
_ANY += (lobby.Referral, lobby.Played, lobby.Follow, lobby.Overheard, lobby.Remark)


def people(*names, kind="keyboard"):
    """Local players whose ids are their names."""
    return tuple(LocalPlayer(name, name, kind) for name in names)


def setup_for(size=2, terms=None, **settings):
    """`terms` are the customs that differ from the usual ones."""
    return Setup(Settings.choose(size, **settings), replace(USUAL_CUSTOMS, **(terms or {})))


async def until(condition, within=LIMIT):
    """It looks less often as time goes by, or a long wait would be mostly looking."""
    pause = 0.005
    async with asyncio.timeout(within):
        while not (found := condition()):
            await asyncio.sleep(pause)
            pause = min(1.01 * pause, 0.1)
    return found


async def hear(link, *kinds):
    """The next message of one of these kinds."""
    async with asyncio.timeout(LIMIT):
        while not isinstance(message := await link.receive(*_ANY), kinds):
            pass
    return message


async def last_words(link, within=None):
    """All that arrives before the other side closes the link, which it must do promptly."""
    messages, simulated = [], isinstance(asyncio.get_running_loop(), SimulatedLoop)
    async with asyncio.timeout(within or (SILENCE / 2 if simulated else LIMIT)):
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
    def __init__(self, session, laptop=OUTSIDE):
        self.session = session
        self.laptop = laptop
        self.events = []
        self.task = asyncio.create_task(session.run(self.events.append), context=laptop.context())
        self._closed = False

    def do(self, command):
        self.laptop.context().run(self.session.do, command)

    def heard(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    async def until(self, condition, within=LIMIT):
        await until(lambda: condition() or self.task.done(), within)
        assert condition(), self.task.result()
        return condition()

    async def hears(self, kind, within=LIMIT):
        return (await self.until(lambda: self.heard(kind), within))[0]

    async def sees(self, *names, within=LIMIT):
        await self.until(lambda: self.names == list(names), within)

    async def ended(self, within=LIMIT):
        """For a program, whose evening ends with its game."""
        await asyncio.wait_for(self.task, within)
        return self.session.machine.result

    async def failure(self, within=LIMIT):
        with pytest.raises(Failure) as caught:
            await self.ended(within)
        return caught.value

    async def cause(self, within=LIMIT):
        return explain(await self.failure(within)).cause

    async def finishes(self, games=1):
        """For one who attends, and so stays at the table."""
        await self.until(lambda: len(self.heard(Ended)) >= games, A_GAME)
        return self.heard(Ended)[games - 1]

    async def crash(self):
        kill(self.session)
        await self.quit()

    async def quit(self):
        self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)
        if not self._closed:
            self._closed = True
            await asyncio.create_task(self.session.close(), context=self.laptop.context())

    def plays(self, seat):
        player = self.view.seated.get(seat)
        return player is not None and not player.resting

    def move(self):
        self.do(Play(self.table.view.seat, self.table.view.legal[0]))

    @property
    def view(self):
        return self.session.view

    @property
    def lobby(self):
        return self.view.lobby

    @property
    def table(self):
        return self.view.table

    @property
    def names(self):
        return self.lobby and [player and player.name for player in self.lobby.seats]

    @property
    def standings(self):
        """The score as it is shown. Its ids are each computer's own, and cannot be compared."""
        score = self.view.score
        return score.as_told(), score.tallies

    @property
    def address(self):
        return self.laptop.address or HERE

    @property
    def port(self):
        return self.session.machine.state.port

    @property
    def key(self):
        return self.session.machine.here.key

    @property
    def store(self):
        return Store(self.session.machine.here.options.data_dir)

    @property
    def stage(self):
        return self.session.machine.stage

    @property
    def game(self):
        """The stage of the present game, or in a lobby that of the last."""
        in_a_game = self.view.stage in ("playing", "watching")
        return self.stage if in_a_game else self.session.machine.last

    @property
    def journal(self):
        return self.session._disk.journals[self.game.id]

    @property
    def links(self):
        """Those of the present stage, by key."""
        links = self.session._mesh.links.items()
        return {route.key: link for route, link in links if route.round == self.stage.round}


class Puppet:
    """A key, and a port that hands each caller's link to the test."""

    def __init__(self, resources, key=None, port=0):
        self.key = key or SigningKey(secrets.token_bytes(32))
        self.credentials = Credentials(self.key)
        # By way of `endpoint`, where the world in memory puts its own kind of listener.
        self.listener = endpoint.Listener(self.credentials, HERE, [port])
        self.address, self.port = HERE, self.listener.port
        self.answer = wire.Offer("mal", terms_of(Settings.choose()), 1, False)
        self._callers = asyncio.Queue()
        self._resources = resources
        self.listener.open_to(self)
        resources.push_async_callback(self.listener.close)

    def describe(self):
        return [self.answer]

    def outdated(self, key):
        pass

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

    def party(self, name="mal", seats=1, ready=True, **changes):
        players = tuple(lobby.Applicant(n, name, "keyboard") for n in range(seats))
        party = lobby.Party(name, secrets.token_bytes(32), None, players, ready, (), self.port)
        return replace(party, **changes)


class Company:
    def __init__(self, folder, lan=None):
        self.folder = folder
        self.resources = AsyncExitStack()
        self._lan = lan
        self._laptops = {}

    def laptop(self, who):
        """From now on they have a computer of their own on the LAN in memory."""
        if who not in self._laptops:
            self._laptops[who] = self._lan.new_machine()
        return self._laptops[who]

    def options(self, who, **changes):
        bind = None if who in self._laptops else HERE
        usual = {"name": who, "bind": bind, "port": 0, "discovery": False, "wait": LIMIT}
        return Options(**{"data_dir": self.folder / who, **usual, **changes})

    def open(self, way, who, *arguments, **changes):
        """`way` names a function of `opening`. What that refuses at once is raised here."""
        options, laptop = self.options(who, **changes), self._laptops.get(who, OUTSIDE)
        person = Person(laptop.context().run(getattr(opening, way), options, *arguments), laptop)
        self.resources.push_async_callback(person.quit)
        return person

    async def host(self, size=2, bots=0, target=1, terms=None, **changes):
        person = self.open("host", "ada", setup_for(size, terms, target=target), bots, **changes)
        await person.hears(Listening)
        return person

    def solo(self, size=2, terms=None, **changes):
        return self.open("solo", "ada", setup_for(size, terms), **changes)

    def join(self, host, who="bob", **changes):
        return self.open("join", who, f"{host.address}:{host.port}", **changes)

    def watch(self, host, who="wendy", **changes):
        return self.join(host, who, players=(), **changes)

    async def seat(self, host, *names, **changes):
        """These guests, in this order."""
        guests = []
        for name in names:
            guests.append(self.join(host, name, **changes))
            await guests[-1].hears(Seated)
        return guests

    def resume(self, who, game=None, **changes):
        options = self.options(who, **changes)
        saved = to_resume(Store(options.data_dir), game, attended=options.attended)
        return self.open("resume", who, saved[0], **changes)

    def puppet(self, key=None, port=0):
        """With someone's `key`, it is that computer with a rewritten program."""
        return Puppet(self.resources, key, port)

    async def connect(self, port, data=b""):
        """A bare socket, so only for `real_company`."""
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
        tables = [person.table for person in people]
        for person, table in zip(people, tables, strict=True):
            if table and table.view and len(table.moves) < moves and person.plays(table.view.seat):
                person.move()
        return all(table and table.dealt and len(table.moves) >= moves for table in tables)

    await until(reached, LIMIT + moves)


async def play_out(people):
    """Have bots play for everyone until the game is over."""
    games = len(people[0].heard(Ended)) + 1
    for person in people:
        await person.until(lambda: person.table and not person.view.ended)  # noqa: B023
        for player in person.view.seated.values():
            if not player.resting:
                person.do(Rest(player.id, True))
    return [await person.finishes(games) for person in people]
