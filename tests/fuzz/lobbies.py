"""Targets for both ends of the lobby, each in a real machine."""

from p2p_sequence.crypto.hashing import digest
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.commands import Say
from p2p_sequence.session.state import LastGame
from p2p_sequence.table.log.charter import lineup_of
from p2p_sequence.wire.codec import Malformed, UnknownTag, decode
from p2p_sequence.wire.link import Attend, Going, Ping, Refuse
from p2p_sequence.wire.lobby import (
    Applicant,
    KeepTeam,
    Leave,
    Party,
    Played,
    Recall,
    Referral,
    Remark,
    Shortage,
    SwitchTeam,
    Unsettled,
)
from tests.fuzz.inputs import joined, parts
from tests.session.room import IN_A_LOBBY, Room, caller, key_of

ADA, BOB, EVE = map(key_of, ("ada", "bob", "eve"))
LAST_TABLE = digest("last table")


def _last_game(choice):
    """An odd first byte makes it the lobby after a game, which Ada hosted."""
    computers = {ADA: "ada", BOB: "bob", EVE: "eve"}
    return LastGame(LAST_TABLE, computers, list(computers), played=True) if choice % 2 else None


def _room(choice):
    """Ada hosts four seats with one bot, and Bob is an honest guest.

    Whatever she sends must decode, and he must find no fault with it, or the room raises.
    """
    room = Room(bots=1, last=_last_game(choice))
    return room, room.join("bob", last=_last_game(choice))


def host(data):
    """What Eve sends to the host. A message that finds her with no link opens one."""
    choice, frames = parts(data)
    room, bob = _room(choice)
    accepted = True
    for frame in frames:
        linked = room.host.route(EVE) in room.host.output.links
        try:
            if linked:
                room.host.read(EVE, frame)
            else:
                room.knock(EVE, decode(frame, Attend, Recall, Party))
        except UnknownTag:
            accepted = False
        except Malformed:
            accepted = False
            room.host.link_down(EVE)
        room.settle(1)
        if room.host.seating:
            assert bob.seating.charter == room.host.seating.charter
            assert [player.name for player in bob.machine.view().seated.values()] == ["bob"]
            return accepted
    assert [seat.name for seat in bob.lobby.seats if seat and seat.player] == ["bob"]
    return accepted


def guest(data):
    """What a false host sends to Bob, for as long as he stays in her lobby."""
    choice, frames = parts(data)
    bob = caller("bob", last=_last_game(choice))
    [(_, asked)] = bob.sent
    accepted = True
    try:
        for now, frame in enumerate(frames):
            try:
                bob.read(ADA, frame)
            except UnknownTag:
                accepted = False
            if bob.stage not in IN_A_LOBBY or bob.state.stage.host != ADA:
                break
            bob.work(now)
            assert bob.lobby is None or bob.lobby.computers[0].name
    except Malformed:
        return False
    except Failure as failure:
        assert explain(failure).cause.isprintable()
        return False
    if seating := bob.seating:
        mine = seating.charter.computers[seating.computer]
        assert (mine.key, mine.nonce) == (BOB, asked.nonce)
        lineup = lineup_of(seating.charter)
        assert [each.computer for each in lineup.players].count(seating.computer) == 1
    return accepted


def _party(*names, ready=True, after=None):
    players = tuple(Applicant(number, name, "phone") for number, name in enumerate(names))
    return Party("eve", digest("eve"), after, players, ready, ("::1",), 9)


def host_samples():
    chatty = _party("bob", ready=False), Remark(1, 0, "hello"), SwitchTeam(0), _party("a", "b", "c")
    rival = Recall(LAST_TABLE, True), _party("eve", after=LAST_TABLE), Referral(EVE, ("::1",), 9)
    return [
        joined(0, *chatty, KeepTeam(0), Leave()),
        joined(0, _party(), Remark(1, None, "hello"), _party("eve", "ADA"), Ping(), Ping(), Ping()),
        joined(0, Attend(LAST_TABLE), _party("eve"), Ping(), Ping()),
        joined(1, *rival),
    ]


def guest_samples():
    """Three refusals, and then what a real host tells Bob as a table fills."""
    samples = [joined(0, Shortage(0)), joined(0, Refuse("full")), joined(0, Going(bytes(32)))]
    for choice in (0, 1):
        room, bob = _room(choice)
        room.host.do(Say("ada", "hello"))
        room.join("eve")
        assert bob.seating
        told = [message for key, message in room.host.sent if key == BOB]
        samples.append(joined(choice, *told))
    game = Played(LAST_TABLE, (("ada", "eve"), ("bob",)), 0, claimed=False)
    return [
        *samples,
        joined(1, Going(LAST_TABLE), game, told[0], Shortage(1), Referral(EVE, ("::1",), 9)),
        joined(1, *told[:-1], Unsettled(("players",), (0, 1)), Leave()),
    ]
