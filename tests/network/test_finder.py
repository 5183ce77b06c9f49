"""What is made of answers. The finder is never started, as it would knock on the default ports."""

import asyncio

import pytest
from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.finder import Finder, knock
from p2p_sequence.network.link import frame
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session.nearby import Nearby
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire.link import Going, Offer
from tests.session.company import HERE, play


@pytest.fixture
def changes():
    return []


@pytest.fixture
def finder(changes):
    return Finder(HERE, False, (), lambda: changes.append(None))


async def confirm(finder, port):
    place = ((HERE, port),)
    finder._knocking[place] = None
    await finder._confirm(place)


async def test_a_table_is_listed_only_while_it_answers(real_company, finder, changes):
    host = await real_company.host(3)
    for _ in range(2):
        await confirm(finder, host.port)
    assert [(table.name, table.taken) for table in finder.tables] == [("ada", 1)]
    await host.quit()
    await confirm(finder, host.port)
    assert (finder.tables, len(changes)) == ([], 2)


async def test_a_table_that_the_rules_do_not_have_is_not_listed(real_company, finder):
    puppet = real_company.puppet()
    puppet.answer = replace(puppet.answer, terms=replace(puppet.answer.terms, teams=7))
    await confirm(finder, puppet.port)
    assert (finder.tables, finder.going, finder.other_version) == ([], set(), None)


async def test_another_version_is_a_near_miss_and_is_news_only_once(
    real_company, changes, monkeypatch
):
    nearby = Nearby(real_company.options("bob"), lambda: changes.append(None))
    finder = nearby.finder
    monkeypatch.setattr(handshake, "preface", lambda _: handshake.MAGIC + bytes(4))
    puppet = real_company.puppet()
    for _ in range(2):
        await confirm(finder, puppet.port)
    assert explain(nearby.near_miss).advice == "They should upgrade p2p-sequence."
    assert (finder.tables, len(changes)) == ([], 1)


async def test_a_game_of_mine_is_going_only_while_someone_is_at_that_very_table(real_company):
    host = await real_company.host()
    guest = real_company.join(host)
    await play([host, guest], 1)
    await guest.quit()
    nearby = Nearby(real_company.options("bob"), lambda: None)
    finder = nearby.finder
    assert ((HERE, host.port),) in finder._fixed
    stranger = real_company.puppet()
    stranger.answer = Going(bytes(32))
    await confirm(finder, stranger.port)
    assert nearby.going == []
    assert "already started" in explain(nearby.near_miss).cause
    await confirm(finder, host.port)
    assert [game.id for game in nearby.going] == [guest.game.id]
    await host.quit()
    await confirm(finder, host.port)
    assert nearby.going == []


@pytest.fixture
async def answering(tmp_path):
    """Starts a computer that answers each knock with these messages, and returns its port."""
    servers = []

    async def start(name, *messages):
        certificate = Credentials(SigningKey(name.ljust(32).encode())).certificate

        async def answer(reader, writer):
            await reader.readexactly(len(handshake.preface(b"")))
            writer.write(handshake.preface(certificate) + b"".join(map(frame, messages)))
            writer.close()

        servers.append(await asyncio.start_server(answer, HERE, 0))
        return servers[-1].sockets[0].getsockname()[1]

    yield start
    for server in servers:
        server.close()


async def test_a_game_is_listed_once_for_watchers_however_many_computers_answer(answering, finder):
    table, offer = bytes(range(32)), Offer("ada", terms_of(Settings.choose(3)), 3, True)
    ports = [await answering(name, Going(table), offer) for name in ("ada", "bob")]
    for port in ports:
        await confirm(finder, port)
    assert [(game.name, game.table, game.locked) for game in finder.games] == [("ada", table, True)]
    assert (finder.tables, finder.going) == ([], {table})
    assert await knock(HERE, ports[0]) == finder.games[0]


async def test_a_player_is_not_let_into_a_game_that_takes_watchers(
    company,
):
    host = await company.host()
    await play([host, company.join(host)], 1)
    assert (await knock(HERE, host.port)).table is not None
    assert "already started" in await company.join(host, "cy").cause()


async def test_a_game_that_takes_no_watchers_is_not_offered_to_them(answering, finder):
    port = await answering("ada", Going(bytes(32)))
    await confirm(finder, port)
    assert (finder.games, finder.going) == ([], {bytes(32)})
    with pytest.raises(Failure) as caught:
        await knock(HERE, port)
    assert "already started" in explain(caught.value).cause
