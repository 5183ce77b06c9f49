"""Links that break in a lobby, and a guest who is offline as the table fills."""

import socket
import time
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from p2p_sequence.network import mesh
from p2p_sequence.network.mdns import Sighting
from p2p_sequence.session import tasks
from p2p_sequence.session.events import Away, Changed, Remarked, Reopened
from p2p_sequence.session.lobby import guests, joining, loop, roll_call
from p2p_sequence.table.events import Said, Started
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.bodies import Agree
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.link import Ping
from p2p_sequence.wire.lobby import Plan, Recall, Start2
from p2p_sequence.wire.signed import Entry, Signed
from tests.session.company import HERE, hear, last_words, play, play_out, until


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    for module in (guests, joining):
        monkeypatch.setattr(module, "AWAY", 0.3)
    monkeypatch.setattr(roll_call, "PING", 0.05)
    monkeypatch.setattr(joining, "TICK", 0.05)
    monkeypatch.setattr(mesh, "BACK_OFF", (0.02, 0.1))
    monkeypatch.setattr(mesh, "HEAD_START", 0.05)


@pytest.fixture
def cable(monkeypatch):
    """The keys in it can neither call nor be called."""
    unplugged, dial, adopt = set(), mesh.handshake.dial, mesh.Mesh.adopt

    async def dial_unless_unplugged(addresses, mine, key):
        if {mine.public, key} & unplugged:
            raise TimeoutError
        return await dial(addresses, mine, key)

    def adopt_unless_unplugged(net, link):
        """For a call that was already on its way."""
        return not {net._endpoint.credentials.public, link.key} & unplugged and adopt(net, link)

    monkeypatch.setattr(mesh.handshake, "dial", dial_unless_unplugged)
    monkeypatch.setattr(mesh.Mesh, "adopt", adopt_unless_unplugged)
    return unplugged


def cut(person):
    course = person.session.course
    for net in (course.lobby and course.lobby.mesh, course.game and course.game.links.mesh):
        for link in net.links.values() if net else ():
            link.abort()


async def test_a_guest_who_is_cut_off_keeps_the_seat_and_misses_no_chat(company, cable):
    host = await company.host(3, code="fox", attended=True)
    [bob] = await company.seat(host, "bob", code="fox", attended=True)
    cable.add(bob.session.computer.key.public)
    cut(bob)
    await host.until(lambda: host.session.lobby.computers[1].away)
    assert Away("bob", True) in host.events
    bob.session.say("owner", "from the kitchen")
    host.session.say("owner", "where is bob?")
    [cy] = await company.seat(host, "cy", code="fox")
    assert (host.names, host.session.table) == (["ada", "bob", "cy"], None)
    cable.clear()
    await play([host, bob, cy], 1)
    assert Away("bob", False) in host.events
    for person in (host, bob):
        assert sorted(it.text for it in person.heard(Remarked)) == [
            "from the kitchen",
            "where is bob?",
        ]


async def test_a_host_that_has_moved_calls_its_guests(company):
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    bob.session.course.lobby.needs = lambda _: False
    cut(host)
    host.session.fill_with_bots()
    await play([host, bob], 0)
    assert host.game.links.links[1].dialled


async def test_links_heal_between_games_with_the_wish_for_a_rematch(company, cable):
    host = await company.host(attended=True)
    bob = company.join(host, attended=True)
    await play_out([host, bob])
    await until(lambda: host.session.course.lobby.lobby.plan.members[1].nonce != bytes(32))
    cable.add(bob.session.computer.key.public)
    cut(bob)
    await host.hears(Away)
    await bob.until(lambda: not bob.session.lobby.connected)
    for person in (host, bob):
        person.session.ready(True)
    cable.clear()
    await bob.until(lambda: len(bob.heard(Started)) == 2)


@pytest.mark.parametrize("killed", ["guest", "host"])
async def test_one_whose_program_has_died_is_not_waited_for(company, monkeypatch, killed):
    monkeypatch.setitem(loop.GONE, 2, 0.1)
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    if killed == "guest":
        await bob.crash()
        await host.sees("ada", None, None)
    else:
        await host.crash()
        assert "The host closed the table" in await bob.cause()


async def called_to_start(company, host):
    """A puppet that has answered the last ping, and then lost the link."""
    puppet = company.puppet(2)
    link = await puppet.dial(host.port, party := puppet.party())
    await hear(link, Ping)
    assert host.session.table is None
    link.send([Ping()])
    # One of the host's regular pings may have come before the roll call's.
    while isinstance(await hear(link, Ping, Start2), Ping):
        link.send([Ping()])
    await host.until(lambda: host.session.table)
    link.abort()
    return puppet, party


async def test_a_guest_who_misses_the_start_is_sent_it_again(company):
    host = await company.host()
    puppet, party = await called_to_start(company, host)
    link = await puppet.dial(host.port, party)
    start = await hear(link, Start2)
    assert (await hear(link, Signed)).read().table == table_id(start.charter)


async def test_the_lobby_opens_again_for_a_guest_who_has_had_to_start_afresh(company):
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    puppet, _ = await called_to_start(company, host)
    link = await puppet.dial(host.port, puppet.party(ready=False))
    assert [seat.name for seat in (await hear(link, Plan)).seats] == ["ada", "bob", "mal"]
    assert host.heard(Reopened) == [Reopened(("mal",))]
    await bob.hears(Reopened)
    assert (bob.session.table, bob.session.game_id) == (None, None)
    host.session.remove(2)
    host.session.fill_with_bots()
    await play([host, bob], 1)
    assert [game.unfinished for game in bob.session.computer.store.games()] == [True, False]


async def test_the_lobby_opens_again_if_a_guest_never_signs(company):
    host = await company.host(attended=True, wait=0)
    await called_to_start(company, host)
    assert await host.hears(Reopened) == Reopened(("mal",))
    assert host.names == ["ada", "mal"]


async def test_a_sleep_is_noticed_although_the_monotonic_clock_stood_still(company, monkeypatch):
    host, woken = await company.host(), []
    await play([host, company.join(host)], 1)
    monkeypatch.setattr(Peer, "woke", lambda peer, now: woken.append(peer.computer))
    later = SimpleNamespace(monotonic=time.monotonic, time=lambda: time.time() + 18)
    host.session.say("owner", "good night")
    await until(lambda: host.heard(Said))
    assert woken == []
    monkeypatch.setattr(tasks, "time", later)
    host.session.say("owner", "good morning")
    await until(lambda: len(woken) == 2)
    assert sorted(woken) == [0, 1]


async def test_only_the_host_can_call_a_guest_back_or_end_a_game_that_has_not_begun(company):
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    assert await last_words(await company.puppet(2).dial(bob.port, Recall(None, False))) == []
    puppet, _ = await called_to_start(company, host)
    await bob.until(lambda: bob.session.table)
    assert await last_words(await puppet.dial(bob.port, Recall(None, False))) == []
    assert (bob.heard(Reopened), bob.session.lobby) == ([], None)


async def test_a_game_that_has_begun_is_not_given_up_for_a_guest_who_joins_afresh(company):
    host = await company.host(attended=True)
    bob = company.join(host)
    await play([host, bob], 1)
    await bob.crash()
    assert "already started" in await company.join(host).cause()
    assert (host.heard(Reopened), host.session.lobby) == ([], None)


async def test_the_lobby_opens_again_for_a_guest_who_signed_and_then_gave_up(company):
    host = await company.host(attended=True)
    puppet, party = await called_to_start(company, host)
    link = await puppet.dial(host.port, party)
    table = table_id((await hear(link, Start2)).charter)
    link.send([Signed.by(puppet.key, Entry(table, 1, 0, table, encode(Agree())))])
    await until(lambda: host.game.peer.begun)
    await puppet.dial(host.port, puppet.party(ready=False))
    assert await host.hears(Reopened) == Reopened(("mal",))


def announce(person, *ports):
    sightings = {port: Sighting(((HERE, port),), None) for port in ports}
    endpoint = person.session.computer.endpoint
    endpoint.mdns = SimpleNamespace(sightings=sightings)
    try:
        person.session.course.lobby.mesh._review()
    finally:
        endpoint.mdns = None


async def test_an_announced_address_that_stays_silent_keeps_no_seat(company, monkeypatch):
    monkeypatch.setitem(loop.GONE, 2, 0.5)
    monkeypatch.setattr(mesh.handshake, "HANDSHAKE_TIME", 0.2)
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    net, key = host.session.course.lobby.mesh, bob.session.computer.key.public
    with socket.create_server((HERE, 0)) as silent:
        await bob.crash()
        await until(lambda: key not in net.links)
        announce(host, silent.getsockname()[1])
        assert silent.getsockname() in net.addresses(key)
        await host.sees("ada", None, None)


async def test_a_host_finds_a_guest_that_has_moved_at_any_announced_address(company):
    host, puppet = await company.host(3, attended=True), company.puppet(2)
    link = await puppet.dial(host.port, replace(puppet.party(), port=0))
    await hear(link, Plan)
    link.abort()
    await until(lambda: not host.session.course.lobby.mesh.links)
    announce(host, puppet.port)
    assert await hear(await puppet.caller(), Recall) == Recall(None, has_guests=True)
    net = host.session.course.lobby.mesh
    await until(lambda: net.links)
    assert net.trusted_addresses(puppet.key.public) == [], "a relay could have made that link"


async def test_a_step_that_stays_half_written_is_reported(company):
    host = await company.host(attended=True)
    await called_to_start(company, host)
    await until(lambda: host.game.peer.mid_step)
    host.events.clear()
    host.game.save_carried()
    await host.hears(Changed)
    assert host.game.peer.mid_step
