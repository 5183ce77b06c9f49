"""Real machines in one lobby, with their messages and their time passed by hand."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network.routes import Route
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import events
from p2p_sequence.session.lobby.host import first_plan
from p2p_sequence.session.machine import Machine
from p2p_sequence.session.options import Customs, Options, Setup
from p2p_sequence.session.people import LocalPlayer, number_of
from p2p_sequence.session.state import InLobby, State
from p2p_sequence.wire.codec import UnknownTag, decode, encode
from p2p_sequence.wire.lobby import Applicant, Party

IN_A_LOBBY = ("hosting", "joining")
IN_THE_ROOM = "192.0.2.1"
"""A link with no address is one through a relay."""
LONG_ADDRESS = "fe80:1111:2222:3333:4444:5555:6666:7777%interface0"
"""A socket can give one that is too long for the wire."""


@cache
def _signing_key(name):
    return SigningKey(digest("key", name.encode()))


def key_of(name):
    return _signing_key(name).public


def carried(message):
    return decode(encode(message), type(message))


def setup_of(size, clock=None):
    return Setup(Settings.choose(size), Customs(stand_ins=True, clock=clock, hints=True))


def party(name, seats=1, kind="keyboard"):
    """The first player has the number that a real computer gives to the local id `name`."""
    players = tuple(Applicant(number_of(name) + n, name, kind) for n in range(seats))
    return Party(name, digest(name), None, players, True, (), 1)


def state_of(name, players=None, port=1, **more):
    """Each player's local id is their name. By default there is one, named like the computer."""
    state = State(name, _signing_key(name).seed, port, "easy", **more)
    for player in (name,) if players is None else players:
        state.add_to_party(LocalPlayer(player, player, "keyboard"))
    return state


class Computer:
    """A machine, and all that has come out of it.

    As under the real driver, the `Failure` that ends its evening is raised.
    """

    def __init__(self, state, now=0, wait=None, run=0):
        """With a `wait` it is a program. Each `run` has nonces of its own."""
        options = Options(Path("nowhere"), attended=wait is None, wait=wait or 60)
        self.machine = Machine(state, options, digest("run", state.key, run), now)
        self.state, self.key = state, self.machine.here.key.public
        self.heard, self.sent, self.unsent, self.hung_up = [], [], [], []
        self.collect()

    @property
    def stage(self):
        return self.machine.view().stage

    @property
    def lobby(self):
        return self.machine.view().lobby

    @property
    def plan(self):
        return self.state.stage.plan

    @property
    def seating(self):
        """What it has agreed to play, or None while it plays nothing."""
        return self.machine.stage.seating if self.stage == "playing" else None

    @property
    def chat(self):
        return [(it.name, it.text) for it in self.heard if isinstance(it, events.Chatted)]

    def route(self, key):
        return Route(key, self.machine.stage.round)

    def sent_to(self, key, kind):
        return [message for to, message in self.sent if to == key and isinstance(message, kind)]

    def do(self, command):
        self.machine.do(command)
        self.collect()

    def link_up(self, key, remote="", *, dialled=True):
        self.machine.link_up(self.route(key), remote, dialled=dialled)
        self.collect()

    def link_down(self, key):
        self.machine.link_down(self.route(key))
        self.collect()

    def call_failed(self, key, error):
        self.machine.call_failed(self.route(key), error)

    def answer(self, key, opening, remote=""):
        """Take a call. If it is turned away, return the last thing that the caller is told."""
        answer = self.machine.answer(key, carried(opening), vouched=False)
        self.collect()
        if answer.round is None:
            return answer.reply[-1] if answer.reply else "nothing"
        self._post((key, message) for message in answer.reply)
        self.link_up(key, remote, dialled=False)
        self.machine.receive(self.route(key), opening)
        self.collect()
        return None

    def read(self, key, frame):
        """Raises `UnknownTag` for a message that does not belong on that link just now."""
        route = self.route(key)
        self.machine.receive(route, decode(frame, *self.machine.kinds(route)))
        self.collect()

    def receive(self, key, *messages):
        for message in messages:
            with suppress(UnknownTag):
                self.read(key, encode(message))

    def work(self, now):
        self.machine.here.now = now
        busy = self.machine.work()
        self.collect()
        return busy

    def take_unsent(self):
        unsent, self.unsent = self.unsent, []
        return unsent

    def collect(self):
        output = self.output = self.machine.output()
        redrawn = events.Changed | events.LobbyChanged
        self.heard += (event for event in output.events if not isinstance(event, redrawn))
        self.hung_up += (route.key for route in output.hang_ups)
        self._post((route.key, carried(message)) for route, message in output.messages)
        if isinstance(self.machine.result, Failure):
            raise self.machine.result

    def _post(self, messages):
        for each in messages:
            self.sent.append(each)
            self.unsent.append(each)


def caller(name, players=None, host="ada", now=0, run=0, ready=True, **more):
    """A guest that has just got through to its host, and has yet to hear from it."""
    state = state_of(name, players, stage=InLobby(key_of(host), None, ready), **more)
    guest = Computer(state, now, run=run)
    guest.link_up(key_of(host), IN_THE_ROOM)
    return guest


class Room:
    """Ada's lobby. A game that begins in it goes no further unless it is told to `deal`."""

    def __init__(self, size=4, bots=0, players=None, wait=None, arranges=False, clock=None, **more):
        state, self.key = state_of("ada", players, **more), key_of("ada")
        plan = first_plan(setup_of(size, clock), self.key, state.applicants(), bots)
        state.stage = InLobby(self.key, plan, arranging=arranges)
        self.host = Computer(state, wait=wait)
        self.guests = {}
        self.deaf = set()
        """The keys of the guests for whom the host's messages are lost."""
        self.now = 0

    @property
    def names(self):
        return [seat and seat.name for seat in self.host.lobby.seats]

    def join(self, name, players=None, **more):
        return self.connect(caller(name, players, now=self.now, **more))

    def connect(self, guest):
        """Carry the call of a guest whose link is up."""
        (_, opening), *rest = guest.take_unsent()
        if refusal := self.knock(guest.key, opening):
            guest.receive(self.key, refusal)
        guest.unsent += rest
        self.guests[guest.key] = guest
        self.settle()
        return guest

    def knock(self, key, opening, remote=""):
        return self.host.answer(key, opening, remote)

    def settle(self, seconds=0):
        self.now += seconds
        for _ in range(4):
            for computer in (self.host, *self.guests.values()):
                if computer.stage in IN_A_LOBBY:
                    computer.work(self.now)
            self._carry()

    def deal(self, seconds=0):
        """Go on until nobody has anything more to do or to say."""
        self.now += seconds
        everyone = self.host, *self.guests.values()
        while [each for each in everyone if each.work(self.now) or each.unsent]:
            self._carry()

    def _carry(self):
        # One at a time, so that nothing is lost to the others if a guest's evening ends.
        while self.host.unsent:
            key, message = self.host.unsent.pop(0)
            if key in self.guests and key not in self.deaf:
                self.guests[key].receive(self.key, message)
        for key, guest in self.guests.items():
            self.host.receive(key, *(it for to, it in guest.take_unsent() if to == self.key))
