"""Who reads the chat, and from when."""

import asyncio

import pytest

from p2p_sequence.presenter.viewer import OWNER, phone
from p2p_sequence.session.game.watching import Watching
from tests.evening.test_returning import chat, resumed

IN_A_LOBBY_AND_IN_A_GAME = pytest.mark.parametrize("players", [4, 2], ids=["lobby", "game"])


@IN_A_LOBBY_AND_IN_A_GAME
async def test_a_watcher_is_in_the_chat_from_when_the_host_lets_them_in(town, players):
    ada, company = await town.begin("host", players, guests=["bob"])
    await ada.do("say", "before she came")
    wendy = await company.arrive("wendy", "watch")
    await company["bob"].do("say", "before she was let in")
    await asyncio.sleep(3)
    assert (chat(wendy), wendy.model(OWNER).action("say")) == ([], None)

    await ada.do("let_in")
    await company["bob"].do("say", "hello")
    await wendy.do("say", "thank you")
    await asyncio.sleep(1)
    assert chat(wendy) == ["bob says: hello", "wendy, watching, says: thank you"]
    assert chat(company["bob"])[-2:] == chat(wendy)
    assert ada.model(OWNER).action("let_in") is None


@IN_A_LOBBY_AND_IN_A_GAME
async def test_a_watcher_who_has_shown_the_code_is_in_the_chat_from_then(town, players):
    ada, company = await town.begin("host", players, guests=["bob"], code="sesame")
    await ada.do("say", "before she came")
    wendy = await company.arrive("wendy", "watch")
    await wendy.do("say", "hello")
    await asyncio.sleep(1)
    assert chat(wendy) == ["wendy, watching, says: hello"] == chat(company["bob"])[-1:]


@IN_A_LOBBY_AND_IN_A_GAME
async def test_a_watcher_who_speaks_without_being_let_in_is_not_heard(town, players):
    ada, company = await town.begin("host", players, guests=["bob"])
    wendy = await company.arrive("wendy", "watch")
    stage = wendy._context.scene._sitting.session.machine.stage
    if isinstance(stage, Watching):
        stage.may_chat = True
    else:
        stage._welcome = True
    await asyncio.sleep(3)
    await wendy.do("say", "psst")
    await asyncio.sleep(1)
    assert chat(ada) == chat(company["bob"]) == []


async def test_a_link_that_is_made_again_repeats_no_old_line_to_a_newcomer(town):
    ada, company = await town.begin("host", 4, guests=["bob"])
    wendy = await company.arrive("wendy", "watch")
    await ada.do("let_in")
    await wendy.do("say", "before cy came")
    cy = await company.arrive("cy")
    lobby = wendy._context.scene._sitting.session.machine.stage
    lobby._hang_up(lobby._host)
    await asyncio.sleep(10)
    assert (chat(cy), len(chat(ada))) == ([], 1)


async def test_one_who_was_let_in_stays_in_for_the_game(town):
    ada, company = await town.begin(guests=[])
    wendy = await company.arrive("wendy", "watch")
    await ada.do("let_in")
    await company.arrive("bob")
    await ada.do("say", "good luck")
    await asyncio.sleep(1)
    assert (wendy.stage(OWNER), chat(wendy)) == ("game", ["ada says: good luck"])


async def test_a_guest_is_sent_nothing_from_before_they_sat_down(town):
    ada, company = await town.begin("host", 4, guests=["bob"])
    await ada.do("say", "between us")
    cy = await company.arrive("cy")
    await ada.do("say", "hello")
    assert chat(cy) == ["ada says: hello"]


async def test_a_phone_reads_nothing_from_before_it_came_even_after_a_crash(town):
    ada, _ = await town.begin("host", 4, guests=["bob"])
    grace = phone("g")
    await ada.do("say", "between us")
    ada.attach(grace, lambda: None)
    await ada.do("sit", "Grace", viewer=grace)
    await ada.do("say", "hello")
    for computer in (ada, await resumed(ada)):
        read = [each.text for each in computer.news(grace) if each.kind == "chat"]
        assert read == ["ada says: hello"]
