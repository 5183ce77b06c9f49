import shutil
from types import SimpleNamespace

import pytest

from p2p_sequence.network import mesh
from p2p_sequence.network.handshake import ABSENT, dial
from p2p_sequence.network.link import frame
from p2p_sequence.network.mdns import Sighting
from p2p_sequence.table.events import Said
from p2p_sequence.table.log.charter import table_id
from p2p_sequence.wire.fields import FRAME_SIZE
from p2p_sequence.wire.link import Attend, ChangeTeam, Going, Ping, Refuse, Start
from p2p_sequence.wire.signed import Chat, Signed
from p2p_sequence.wire.txt import Place
from tests.session.company import HERE, NEVER, hear, last_words, play, until


@pytest.fixture
async def game(company, monkeypatch):
    """A real host, with a version 1 puppet in seat 1 and a real guest in seat 2."""
    monkeypatch.setattr(mesh, "HEAD_START", 0)
    host, puppet = await company.host(3, wait=NEVER), company.puppet()
    link = await puppet.dial(host.port, puppet.join(addresses=("::1%..", "example", "0.0.0.0")))
    await host.sees("ada", "mal", None)
    guest = company.join(host, wait=NEVER)
    table = table_id((await hear(link, Start)).charter)
    await guest.until(lambda: guest.session.table)
    return SimpleNamespace(host=host, guest=guest, puppet=puppet, link=link, table=table)


def links(person):
    return person.game.links.links


async def carries_chat(game, link):
    link.send([Signed.by(game.puppet.key, Chat(game.table, 1, 0, 1, "hello"))])
    return await game.host.hears(Said) == Said(1, "hello")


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
        frame(Refuse("full")),
        frame(Signed(b"no statement", bytes(64))),
    ],
    ids=["oversized", "not msgpack", "out of place", "not a statement"],
)
async def test_a_bad_frame_closes_that_link_alone(game, data):
    other = links(game.host)[2]
    game.link._writer.write(data)
    await last_words(game.link)
    game.guest.session.say("owner", "still here")
    assert await game.host.hears(Said) == Said(2, "still here")
    assert links(game.host)[2] is other


async def test_the_lobbys_last_messages_do_no_harm(game):
    game.link.send([Ping(), ChangeTeam()])
    assert await carries_chat(game, game.link)


async def test_only_a_player_at_this_table_may_attend(company, game):
    for puppet, table in ((company.puppet(), game.table), (game.puppet, bytes(32))):
        link = await puppet.dial(game.host.port, Attend(table))
        assert await hear(link, Attend, Refuse) == Refuse("unknown")
        assert await last_words(link) == []
    assert await carries_chat(game, game.link)


async def test_a_latecomer_is_told_that_the_game_is_going(company, game):
    puppet = company.puppet()
    link = await puppet.dial(game.host.port, puppet.join())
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


async def test_a_call_that_another_key_answers_goes_no_further(company, game):
    stranger = company.puppet()
    game.puppet.listener._credentials = stranger.credentials
    greet, calls = game.puppet.listener._greet, []

    async def counted(sock, caller):
        calls.append(caller)
        link = await greet(sock, caller)
        calls.append(link)
        return link

    game.puppet.listener._greet = counted
    await game.guest.quit()
    game.link.abort()
    await until(lambda: len(calls) >= 3)
    assert not [each for each in calls if getattr(each, "key", None) == game.link.key]


async def test_when_calls_cross_the_higher_seats_is_kept(game, monkeypatch):
    monkeypatch.setattr(mesh, "CROSSING", NEVER)
    game.link.abort()
    call = await hosts_call(game)
    mine = await game.puppet.dial(game.host.port, Attend(game.table))
    await hear(mine, Attend)
    call.send([Attend(game.table)])
    assert await last_words(call) == []
    assert await carries_chat(game, mine)


async def test_a_silent_link_is_closed(game, monkeypatch):
    monkeypatch.setattr(mesh, "SILENCE", 0.05)
    await last_words(game.link)
    await until(lambda: 1 not in links(game.host))


async def test_an_address_that_cannot_be_dialled_is_neither_kept_nor_fatal(game):
    game.link.abort()
    await hosts_call(game)
    for person in (game.host, game.guest):
        assert person.game.links.addresses()[1] == [(HERE, game.puppet.port)]
        assert not person.task.done()


async def test_mdns_adds_addresses_for_this_table_and_crowds_none_out(game):
    await game.guest.quit()
    game.link.abort()
    await hosts_call(game)
    # That call is left hanging, so none of these is dialled.
    flood = tuple((HERE, port) for port in range(1, 100))
    sightings = [Sighting(flood, Place(bytes(32), 1))]
    sightings += [Sighting(flood, Place(game.table, seat)) for seat in (0, 11)]
    net, endpoint = game.host.game.links, game.host.session.computer.endpoint
    known = net.addresses()[1]
    try:
        endpoint.mdns = SimpleNamespace(sightings=dict(enumerate(sightings)))
        net.mesh._review()
        assert net.mesh.addresses(game.puppet.key.public) == known
        endpoint.mdns.sightings["new"] = Sighting(flood, Place(game.table, 1))
        net.mesh._review()
        tried = net.mesh.addresses(game.puppet.key.public)
        assert tried == [*known, *flood][: mesh.KNOWN_ADDRESSES]
        assert net.addresses()[1] == known, "what is saved for later leaves hearsay out"
    finally:
        endpoint.mdns = None


async def test_a_game_that_is_closing_takes_no_new_link(game):
    link = await game.puppet.dial(game.host.port)
    game.host.game.stop(leaving=False)
    link.send([Attend(game.table)])
    assert not [each for each in await last_words(link) if isinstance(each, Signed)]


async def test_links_that_break_again_and_again_heal(company):
    host = await company.host(3, target=2)
    people = [host, company.join(host), company.join(host, "cy")]
    for turn, person in enumerate(people, 1):
        await play(people, 2 * turn)
        for link in list(links(person).values()):
            link.abort()
    await play(people, 9)
    assert len({person.session.table.moves for person in people}) == 1
    await until(lambda: all(len(links(person)) == 2 for person in people))


async def test_a_call_that_is_left_unanswered_is_ended(game, monkeypatch):
    monkeypatch.setattr(
        mesh, "handshake", SimpleNamespace(dial=dial, HANDSHAKE_TIME=0.05, ABSENT=ABSENT)
    )
    game.link.abort()
    while (call := await game.puppet.caller()).key != game.link.key:
        pass
    assert await last_words(call) in ([], [Attend(game.table)])


async def test_links_heal_when_the_key_files_have_been_deleted(company, tmp_path):
    host = await company.host()
    people = [host, company.join(host)]
    await play(people, 2)
    for folder in tmp_path.glob("*/keys"):
        shutil.rmtree(folder, ignore_errors=True)
    links(host)[1].abort()
    await play(people, 5)
    assert host.session.table.moves == people[1].session.table.moves
