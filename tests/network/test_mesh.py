"""The links of a game, in simulated time."""

import asyncio
import shutil
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from p2p_sequence.network import dialling, handshake
from p2p_sequence.network.link import BROKEN, SILENCE, frame
from p2p_sequence.network.mdns import Sighting
from p2p_sequence.session.commands import Say
from p2p_sequence.session.events import Chatted
from p2p_sequence.session.people import OWNER_ID
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.wire.fields import FRAME_SIZE
from p2p_sequence.wire.link import Attend, Going, Ping, Refuse
from p2p_sequence.wire.lobby import Start2, SwitchTeam
from p2p_sequence.wire.signed import Note, Signed
from p2p_sequence.wire.txt import Place
from tests.session.company import HERE, NEVER, hear, last_words, play, until


@pytest.fixture
async def lobby(company):
    """A real host, with a puppet in seat 1 that has answered the call to start beforehand."""
    host, puppet = await company.host(3, wait=NEVER), company.puppet()
    party = puppet.party(addresses=("::1%..", "example", "0.0.0.0"))
    link = await puppet.dial(host.port, party, *[Ping()] * 5)
    await host.sees("ada", "mal", None)
    return SimpleNamespace(host=host, puppet=puppet, link=link)


@pytest.fixture
async def game(company, lobby):
    return await started(company, lobby)


async def started(company, lobby):
    """With a real guest in seat 2."""
    guest = company.join(lobby.host, wait=NEVER)
    table = table_id((await hear(lobby.link, Start2)).charter)
    await guest.until(lambda: guest.table)
    return SimpleNamespace(**vars(lobby), guest=guest, table=table)


def links(person):
    """By computer."""
    return {person.game.lineup.keys.index(key): link for key, link in person.links.items()}


def addresses_of_the_puppet(game, person):
    return person.session.machine.state.addresses[game.puppet.key.public]


@pytest.fixture
def calls(company):
    """Each call as it ends: the caller's key, the key sought, the addresses, and any error."""
    made, dial = [], handshake.dial

    async def noted(addresses, credentials, key):
        call = SimpleNamespace(by=credentials.public, to=key, addresses=addresses, error=None)
        try:
            return await dial(addresses, credentials, key)
        except BROKEN as error:
            call.error = error
            raise
        finally:
            made.append(call)

    company.resources.enter_context(patch.object(handshake, "dial", noted))
    return made


def hosts_calls(game, calls):
    return [it for it in calls if (it.by, it.to) == (game.link.key, game.puppet.key.public)]


def hello(puppet, table):
    return Signed.by(puppet.key, Note(table, 1, 0, 1, "chat", 1, 0, "hello"))


async def carries_chat(game, link):
    link.send([hello(game.puppet, game.table)])
    return await game.host.hears(Chatted) == Chatted("mal", "hello", 1, line=1)


async def hosts_call(game):
    while (link := await game.puppet.caller()).key != game.link.key:
        pass
    assert await hear(link, Attend) == Attend(game.table)
    return link


@pytest.mark.parametrize(
    "data",
    [
        (FRAME_SIZE + 1).to_bytes(4),
        b"\0\0\0\1\xc1",
        b"\0\0\0\6\x91\xa4want",
        frame(Signed(b"no statement", bytes(64))),
    ],
    ids=["oversized", "not msgpack", "fields missing", "not a statement"],
)
async def test_a_bad_frame_closes_that_link_alone(game, data):
    other = links(game.host)[2]
    game.link._writer.write(data)
    await last_words(game.link)
    game.guest.do(Say(OWNER_ID, "still here"))
    assert await game.host.hears(Chatted) == Chatted("bob", "still here", 2, line=1)
    assert links(game.host)[2] is other


async def test_the_lobbys_last_messages_and_others_out_of_place_do_no_harm(game):
    game.link.send([Ping(), SwitchTeam(0), game.puppet.party(), Refuse("full")])
    assert await carries_chat(game, game.link)


async def test_a_frame_that_is_half_read_as_the_game_begins_is_not_lost(company, lobby):
    lobby.link._writer.write(frame(hello(lobby.puppet, bytes(32)))[:9])
    game = await started(company, lobby)
    game.link._writer.write(frame(hello(game.puppet, game.table))[9:])
    assert await game.host.hears(Chatted) == Chatted("mal", "hello", 1, line=1)


async def test_only_a_player_at_this_table_may_attend(company, game):
    for puppet, table in ((company.puppet(), game.table), (game.puppet, bytes(32))):
        link = await puppet.dial(game.host.port, Attend(table))
        assert await hear(link, Attend, Refuse) == Refuse("unknown")
        assert await last_words(link) == []
    assert await carries_chat(game, game.link)


async def test_a_latecomer_is_told_that_the_game_is_going(company, game):
    puppet = company.puppet()
    link = await puppet.dial(game.host.port, puppet.party())
    assert await last_words(link) == [Going(game.table)]


async def test_a_new_link_replaces_one_that_only_looks_alive(game):
    link = await game.puppet.dial(game.host.port, Attend(game.table))
    await last_words(game.link)
    assert await carries_chat(game, link)


async def test_a_call_that_is_answered_for_another_table_is_ended_and_made_again(game):
    game.link.abort()
    call = await hosts_call(game)
    call.send([Attend(bytes(32))])
    assert await last_words(call) == []
    call = await hosts_call(game)
    call.send([Attend(game.table)])
    assert await carries_chat(game, call)


async def test_a_call_that_another_key_answers_goes_no_further(company, game, calls):
    await game.puppet.listener.close()
    stranger = company.puppet(port=game.puppet.port)
    game.link.abort()
    await until(lambda: len(hosts_calls(game, calls)) >= 3)
    assert {type(call.error) for call in hosts_calls(game, calls)} == {handshake.OtherKey}
    with pytest.raises(TimeoutError):
        await stranger.caller()


async def test_when_calls_cross_the_higher_seats_is_kept(game):
    game.link.abort()
    call = await hosts_call(game)
    mine = await game.puppet.dial(game.host.port, Attend(game.table))
    await hear(mine, Attend)
    call.send([Attend(game.table)])
    assert await last_words(call) == []
    assert await carries_chat(game, mine)


async def test_a_silent_link_is_closed(game):
    await asyncio.sleep(SILENCE - 1)
    assert not game.link._writer.is_closing()
    await game.puppet.listener.close()
    await last_words(game.link)
    assert links(game.host).keys() == {2}


async def test_an_address_that_cannot_be_dialled_is_neither_kept_nor_fatal(game):
    game.link.abort()
    await hosts_call(game)
    for person in (game.host, game.guest):
        assert addresses_of_the_puppet(game, person) == [(HERE, game.puppet.port)]
        assert not person.task.done()


async def test_mdns_adds_addresses_for_this_table_and_crowds_none_out(game, calls):
    async def tried_when_announced(*sightings):
        with patch.object(type(game.host.session._endpoint), "sightings", sightings):
            await asyncio.sleep(2 * dialling.DirectDialler.back_off[1])
            calls.clear()
            await until(lambda: len(hosts_calls(game, calls)) >= 13, NEVER)
        return [call.addresses for call in hosts_calls(game, calls)]

    await game.guest.quit()
    await game.puppet.listener.close()
    game.link.abort()
    known, flood = [(HERE, game.puppet.port)], tuple((HERE, port) for port in range(1, 100))
    others = [Sighting(flood, Place(bytes(32), 1))]
    others += [Sighting(flood, Place(game.table, computer)) for computer in (0, 11)]
    assert all(tried == known for tried in await tried_when_announced(*others))

    attempts = await tried_when_announced(*others, Sighting(flood, Place(game.table, 1)))
    assert all(tried[:1] == known for tried in attempts)
    assert {len(tried) for tried in attempts} == {1 + dialling.ANNOUNCED_ADDRESSES}
    assert {address for tried in attempts for address in tried[1:]} == set(flood)
    assert addresses_of_the_puppet(game, game.host) == known, "what is saved leaves hearsay out"


async def test_a_game_that_is_closing_takes_no_new_link(game):
    link = await game.puppet.dial(game.host.port)
    game.host.task.cancel()
    link.send([Attend(game.table)])
    assert await last_words(link) == []


async def test_links_that_break_again_and_again_heal(company):
    host = await company.host(3, target=2)
    people = [host, company.join(host), company.join(host, "cy")]
    for turn, person in enumerate(people, 1):
        await play(people, 2 * turn)
        for link in list(links(person).values()):
            link.abort()
    await play(people, 9)
    assert len({person.table.moves for person in people}) == 1
    await until(lambda: all(len(links(person)) == 2 for person in people))


async def test_a_call_that_is_left_unanswered_is_ended(game):
    game.link.abort()
    assert await last_words(await hosts_call(game), within=2 * SILENCE) == []


async def test_links_heal_when_the_key_files_have_been_deleted(real_company, tmp_path):
    host = await real_company.host()
    people = [host, real_company.join(host)]
    await play(people, 2)
    for folder in tmp_path.glob("*/keys"):
        shutil.rmtree(folder, ignore_errors=True)
    links(host)[1].abort()
    await play(people, 5)
    assert host.table.moves == people[1].table.moves
