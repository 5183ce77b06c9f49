"""Targets for both ends of the lobby, on links of both versions."""

from p2p_sequence.session.lobby.hosting import FROM_GUESTS, HostLobby
from p2p_sequence.session.lobby.joining import FROM_HOST, GuestLobby
from p2p_sequence.session.players import LocalPlayer

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.lobby.common import Newcomer
from p2p_sequence.session.options import Setup
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import Malformed, UnknownTag, decode, encode
from p2p_sequence.wire.link import ChangeTeam, Going, Join, Ping, Refuse
from p2p_sequence.wire.lobby import Applicant, Leave, Party, Remark, Shortage, SwitchTeam
from tests.fuzz.inputs import joined, parts

REQUESTS = {1: Join, 2: Party}


def _newcomer(name):
    key, player = SigningKey(digest("key", name.encode())), LocalPlayer(name, name, "keyboard")
    return Newcomer(name, key, digest("secret", name.encode()), {0: player})


ADA, BOB, EVE = map(_newcomer, ("ada", "bob", "eve"))


class _Room:
    """Ada hosts four seats with one bot, and Bob is an honest guest."""

    def __init__(self, protocol=2):
        self.host = HostLobby(ADA, Setup(Settings.choose(4)), 0, bots=1)
        self.guest = GuestLobby(BOB, (ADA.key.public, "ada"), 0)
        self.told = []
        self.guest.link_up(ADA.key.public, protocol, "", 0)
        [(_, request)] = self.guest.output().messages
        self.open(BOB.key.public, request, 0)
        self.settle(0)

    def open(self, key, request, now):
        if not self.host.admit(key, request, now):
            self.host.link_up(key, 1 if isinstance(request, Join) else 2, "", now)
            self.host.receive(key, request, now)

    def settle(self, now):
        """Whatever the host sends must decode, and Bob must find no fault with it."""
        for _ in range(3):
            self.host.work(now)
            for key, message in self.host.output().messages:
                assert decode(encode(message), type(message)) == message
                if key == BOB.key.public:
                    self.told.append(message)
                    self.guest.receive(ADA.key.public, message, now)
            for _, message in self.guest.output().messages:
                self.host.receive(BOB.key.public, message, now)


def host(data):
    """The first byte picks the version of Eve's link. What she sends to the host follows."""
    choice, frames = parts(data)
    protocol, room, key = 1 + choice % 2, _Room(), EVE.key.public
    accepted = True
    for now, frame in enumerate(frames):
        seated = key in room.host.neighbours
        try:
            message = decode(frame, *(FROM_GUESTS[protocol] if seated else [REQUESTS[protocol]]))
        except Malformed as error:
            accepted = False
            if protocol == 1 or not isinstance(error, UnknownTag):
                room.host.link_down(key, now)
                room.settle(now)
                break
        else:
            if seated:
                room.host.receive(key, message, now)
            else:
                room.open(key, message, now)
        room.settle(now)
        if room.host.launch:
            assert room.guest.launch.charter == room.host.launch.charter
            break
    assert [seat.name for seat in room.guest.view.seats if seat and seat.player] == ["bob"]
    return accepted


def guest(data):
    """The first byte picks the version of Bob's link. What a false host sends to him follows."""
    choice, frames = parts(data)
    protocol, lobby = 1 + choice % 2, GuestLobby(BOB, (ADA.key.public, "ada"), 0)
    lobby.link_up(ADA.key.public, protocol, "", 0)
    accepted = True
    try:
        for now, frame in enumerate(frames):
            try:
                lobby.receive(ADA.key.public, decode(frame, *FROM_HOST[protocol]), now)
            except UnknownTag:
                accepted = False
            if lobby.launch:
                break
            lobby.work(now)
            assert lobby.view is None or lobby.view.computers[0].name
    except Malformed:
        return False
    except Failure as failure:
        assert explain(failure).cause.isprintable()
        return False
    if lobby.launch and (seating := lobby.launch.seating):
        charter = seating.charter
        mine = (charter.seats if charter.version == 1 else charter.computers)[seating.computer]
        assert (mine.key, mine.nonce) == (BOB.key.public, BOB.nonce)
        lineup = lineup_of(charter)
        assert [each.computer for each in lineup.players].count(seating.computer) == 1
    return accepted


def _party(*names, ready=True):
    players = tuple(Applicant(number, name, "phone") for number, name in enumerate(names))
    return Party("eve", EVE.nonce, None, players, ready, ("::1",), 9)


def host_samples():
    chatty = _party("bob", ready=False), Remark(1, 0, "hello"), SwitchTeam(0), _party("a", "b", "c")
    return [
        joined(0, Join("eve", EVE.nonce, ("::1",), 9), ChangeTeam(), Ping()),
        joined(1, *chatty, Leave()),
        joined(1, _party(), Remark(1, None, "hello"), _party("eve", "ADA"), Ping(), Ping(), Ping()),
    ]


def guest_samples():
    """What a real host tells Bob as a table fills, for each version of his link and the table."""
    samples = [joined(1, Shortage(0)), joined(0, Refuse("full")), joined(1, Going(bytes(32)))]
    join = Join("eve", EVE.nonce, (), 0)
    for protocol, request in ((1, join), (2, join), (2, _party("eve"))):
        room = _Room(protocol)
        room.host.say("ada", "hello", 0)
        room.open(EVE.key.public, request, 0)
        for now in range(3):
            room.settle(now)
            room.host.receive(EVE.key.public, Ping(), now)
        assert room.guest.launch
        samples.append(joined(protocol - 1, *room.told))
    return samples
