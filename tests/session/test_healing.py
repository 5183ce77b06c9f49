"""Links that break in a lobby, and a guest who is offline as the table fills."""

import asyncio

import pytest

from p2p_sequence.network import code, handshake
from p2p_sequence.session.commands import FillWithBots, Ready, Remove, Rest, Say
from p2p_sequence.session.events import Away, Changed, Chatted, Reopened
from p2p_sequence.table.events import Started
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.table.peer import Peer
from p2p_sequence.wire.bodies import Agree
from p2p_sequence.wire.codec import encode
from p2p_sequence.wire.link import Ping
from p2p_sequence.wire.lobby import Plan, Recall, Start2
from p2p_sequence.wire.signed import Entry, Signed
from p2p_sequence.wire.txt import write_txt
from tests.memory.lan import Multicast
from tests.session.company import HERE, LIMIT, NEVER, hear, last_words, play, play_out, until
from tests.session.test_evening import at_one_table


def cut(person):
    for link in person.session._mesh.links.values():
        link.abort()


def unplug(person):
    """Until it is plugged in, this laptop can neither call nor be called."""
    person.laptop.offline_until = NEVER
    cut(person)


def plug_in(person):
    person.laptop.offline_until = 0


@pytest.fixture
def apart(company):
    """Everyone has a laptop of their own."""
    for who in ("ada", "bob", "cy"):
        company.laptop(who)


async def test_a_guest_who_is_cut_off_keeps_the_seat_and_misses_no_chat(company, apart):
    host = await company.host(3, code="fox", attended=True)
    [bob] = await company.seat(host, "bob", code="fox", attended=True)
    unplug(bob)
    await host.until(lambda: host.lobby.computers[1].away)
    assert Away("bob", True) in host.events
    bob.do(Say("owner", "from the kitchen"))
    host.do(Say("owner", "where is bob?"))
    [cy] = await company.seat(host, "cy", code="fox")
    assert (host.names, host.table) == (["ada", "bob", "cy"], None)
    plug_in(bob)
    await play([host, bob, cy], 1)
    assert Away("bob", False) in host.events
    for person in (host, bob):
        assert sorted(it.text for it in person.heard(Chatted)) == [
            "from the kitchen",
            "where is bob?",
        ]


async def test_a_host_that_has_moved_calls_its_guests(company, apart):
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    host.laptop.address = "192.0.2.99"
    await host.hears(Away)
    host.do(FillWithBots())
    await play([host, bob], 0)
    assert host.links[bob.key.public].dialled


async def test_links_heal_between_games_with_the_wish_for_a_rematch(company, apart):
    host = await company.host(attended=True)
    bob = company.join(host, attended=True)
    await play_out([host, bob])
    await at_one_table([host, bob])
    unplug(bob)
    await host.hears(Away)
    await bob.until(lambda: not bob.lobby.connected)
    for person in (host, bob):
        person.do(Ready(True))
    plug_in(bob)
    await bob.until(lambda: len(bob.heard(Started)) == 2)


async def test_a_program_does_not_wait_for_a_guest_whose_program_has_died(company):
    host = await company.host(3, wait=NEVER)
    [bob] = await company.seat(host, "bob")
    await bob.crash()
    await host.sees("ada", None, None)


async def test_a_person_keeps_the_seat_of_a_guest_whose_program_has_died(company):
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    await bob.crash()
    await asyncio.sleep(4 * LIMIT)
    assert (host.names, host.lobby.computers[1].away) == (["ada", "bob", None], True)


async def test_a_first_host_that_has_died_is_waited_for_and_by_a_program_only_so_long(company):
    host = await company.host(4, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    [program] = await company.seat(host, "cy", wait=30)
    await host.crash()
    await asyncio.sleep(25)
    assert not program.task.done()
    assert "The host closed the table" in await program.cause()
    await asyncio.sleep(4 * LIMIT)
    assert (bob.task.done(), bob.lobby.connected) == (False, False)


async def called_to_start(company, host):
    """A puppet that has answered the last ping, and then lost the link."""
    puppet = company.puppet()
    link = await puppet.dial(host.port, party := puppet.party())
    await hear(link, Ping)
    assert host.table is None
    link.send([Ping()])
    # One of the host's regular pings may have come before the roll call's.
    while isinstance(await hear(link, Ping, Start2), Ping):
        link.send([Ping()])
    await host.until(lambda: host.table)
    link.abort()
    return puppet, party


@pytest.mark.parametrize("attended", [False, True])
async def test_a_guest_who_misses_the_start_is_sent_it_again(company, attended):
    host = await company.host(attended=attended)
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
    assert (bob.table, bob.session.unfinished) == (None, None)
    host.do(Remove(2))
    host.do(FillWithBots())
    await play([host, bob], 1)
    assert [game.unfinished for game in bob.store.games()] == [True, False]


async def test_the_lobby_opens_again_if_a_guest_never_signs(company):
    host = await company.host(attended=True)
    await called_to_start(company, host)
    assert await host.hears(Reopened, 2 * LIMIT) == Reopened(("mal",))
    assert host.names == ["ada", "mal"]


async def test_a_sleep_is_noticed_although_the_monotonic_clock_stood_still(
    company, apart, world, monkeypatch
):
    host, woken = await company.host(wait=NEVER), []
    await play([host, company.join(host, wait=NEVER)], 1)
    monkeypatch.setattr(Peer, "woke", lambda peer, now: woken.append(peer.computer))
    await asyncio.sleep(18)
    assert woken == []
    world.loop.put_to_sleep(host.laptop, 18, clock_stops=True)
    await asyncio.sleep(30)
    assert woken == [0]


async def test_only_the_host_can_call_a_guest_back_or_end_a_game_that_has_not_begun(company):
    host = await company.host(3, attended=True)
    [bob] = await company.seat(host, "bob", attended=True)
    assert await last_words(await company.puppet().dial(bob.port, Recall(None, False))) == []
    puppet, _ = await called_to_start(company, host)
    await bob.until(lambda: bob.table)
    assert await last_words(await puppet.dial(bob.port, Recall(None, False))) == []
    assert (bob.heard(Reopened), bob.lobby) == ([], None)


async def test_a_game_that_has_begun_is_not_given_up_for_a_guest_who_joins_afresh(company):
    host = await company.host(attended=True)
    bob = company.join(host)
    await play([host, bob], 1)
    await bob.crash()
    assert "already started" in await company.join(host).cause()
    assert (host.heard(Reopened), host.lobby) == ([], None)


async def test_the_lobby_opens_again_for_a_guest_who_signed_and_then_gave_up(company):
    host = await company.host(attended=True)
    puppet, party = await called_to_start(company, host)
    link = await puppet.dial(host.port, party)
    table = table_id((await hear(link, Start2)).charter)
    link.send([Signed.by(puppet.key, Entry(table, 1, 0, table, encode(Agree())))])
    await until(lambda: host.game.peer.begun)
    await puppet.dial(host.port, puppet.party(ready=False))
    assert await host.hears(Reopened) == Reopened(("mal",))


async def announce(world, laptop, port):
    """Anyone can announce an open table, with nothing behind it."""
    await laptop.context().run(Multicast, world.lan, None).announce(port, write_txt("mal", None))


async def test_an_announced_address_that_stays_silent_keeps_no_seat(
    company, apart, world, monkeypatch
):
    host = await company.host(3, discovery=True, wait=NEVER)
    [bob] = await company.seat(host, "bob")
    silent, dialled, dial = company.laptop("mal"), set(), handshake.dial

    async def dial_with_one_silent(addresses, *arguments):
        dialled.update(addresses)
        addresses = [("192.0.2.200", 1) if it == (silent.address, 1) else it for it in addresses]
        return await dial(addresses, *arguments)

    monkeypatch.setattr(handshake, "dial", dial_with_one_silent)
    await announce(world, silent, 1)
    host.session._endpoint.look_around()
    await asyncio.sleep(2)
    await bob.crash()
    await host.sees("ada", None, None, within=2 * LIMIT)
    assert (silent.address, 1) in dialled


async def test_a_host_finds_a_guest_that_has_moved_at_any_announced_address(company, world):
    host, puppet = await company.host(3, attended=True, discovery=True), company.puppet()
    link = await puppet.dial(host.port, puppet.party(port=0))
    await hear(link, Plan)
    link.abort()
    await until(lambda: not host.links)
    await Multicast(world.lan, HERE).announce(puppet.port, write_txt("mal", None))
    assert await hear(await puppet.caller(), Recall) == Recall(None, has_guests=True)
    await until(lambda: host.links)
    known = host.session.machine.state.addresses
    assert puppet.key.public not in known, "a relay could have made that link"


async def test_a_step_that_stays_half_written_is_reported(company):
    host = await company.host(attended=True)
    await called_to_start(company, host)
    await until(lambda: host.game.peer.mid_step)
    await asyncio.sleep(1)
    host.events.clear()
    host.do(Rest("owner", True))
    await host.hears(Changed, within=1)
    assert host.game.peer.mid_step


async def test_a_guest_who_misses_the_start_at_a_locked_table_is_sent_it_again(company):
    host, puppet = await company.host(code="fox"), company.puppet()

    async def call():
        link = await puppet.dial(host.port)
        assert await code.show_code(link, "fox", puppet.key.public) is None
        link.send([party])
        return link

    party = puppet.party()
    link = await call()
    while isinstance(await hear(link, Ping, Start2), Ping):
        link.send([Ping()])
    link.abort()
    assert table_id((await hear(await call(), Start2)).charter) == host.game.lineup.table
