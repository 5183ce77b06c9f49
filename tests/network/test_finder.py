"""What is made of answers. The finder is never started, as it would knock on the default ports."""

import pytest

from p2p_sequence.network import handshake
from p2p_sequence.network.finder import Finder
from p2p_sequence.wire.codec import changed
from p2p_sequence.wire.link import Going
from tests.session.company import HERE, play


@pytest.fixture
def changes():
    return []


@pytest.fixture
def finder(company, changes):
    return Finder(company.options("bob"), lambda: changes.append(None))


async def confirm(finder, port):
    place = ((HERE, port),)
    finder._knocking[place] = None
    await finder._confirm(place)


async def test_a_table_is_listed_only_while_it_answers(company, finder, changes):
    host = await company.host(3)
    for _ in range(2):
        await confirm(finder, host.port)
    assert [(table.name, table.taken) for table in finder.tables] == [("ada", 1)]
    await host.quit()
    await confirm(finder, host.port)
    assert (finder.tables, len(changes)) == ([], 2)


async def test_a_table_that_the_rules_do_not_have_is_not_listed(company, finder):
    puppet = company.puppet()
    puppet.answer = changed(puppet.answer, terms=changed(puppet.answer.terms, teams=7))
    await confirm(finder, puppet.port)
    assert (finder.tables, finder.near_miss) == ([], None)


async def test_another_version_is_a_near_miss_and_is_news_only_once(
    company, finder, changes, monkeypatch
):
    monkeypatch.setattr(handshake, "preface", lambda _: handshake.MAGIC + bytes(4))
    puppet = company.puppet()
    for _ in range(2):
        await confirm(finder, puppet.port)
    assert finder.near_miss.advice == "They should upgrade p2p-sequence."
    assert (finder.tables, len(changes)) == ([], 1)


async def test_a_game_of_mine_is_going_only_while_someone_is_at_that_very_table(company, finder):
    host = await company.host()
    guest = company.join(host)
    await play([host, guest], 1)
    await guest.quit()
    finder._recall()
    assert ((HERE, host.port),) in finder._fixed
    stranger = company.puppet()
    stranger.answer = Going(bytes(32))
    await confirm(finder, stranger.port)
    assert finder.going == []
    assert "already started" in finder.near_miss.cause
    await confirm(finder, host.port)
    assert [game.id for game in finder.going] == [guest.session.game_id]
    await host.quit()
    await confirm(finder, host.port)
    assert finder.going == []
