"""Two families, each with a laptop and two phones, and a television. All of it is real."""

import asyncio
import re

import pytest

from p2p_sequence.storage.records import audit_file
from scripts.chromium import sit_down, take_turn
from tests.e2e.people import Person
from tests.e2e.players import Evening
from tests.web.browser.room import IN_THE_ROOM, button, shows

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]


def hears(person, pattern):
    return asyncio.to_thread(person.hears, pattern)


async def hand(page):
    cards = page.locator("[data-card]")
    await cards.first.wait_for()
    return await cards.evaluate_all("(cards) => cards.map((card) => card.dataset.card)")


async def play(pages, turns=None):
    """Everyone takes their turns, as many as given or else until the game is over."""

    async def take_turns(page, taken=0):
        while taken != turns:
            await page.locator("[data-my-turn], #outcome h2").wait_for()
            if await page.locator("#outcome h2").count():
                return
            await take_turn(page)
            taken += 1

    async with asyncio.TaskGroup() as group:
        for page in pages:
            group.create_task(take_turns(page))


async def mover(pages):
    while True:
        for page in pages:
            if await page.locator("[data-my-turn]").count():
                return page
        await asyncio.sleep(0.1)


async def test_a_game_and_a_rematch_through_a_frozen_tab_and_a_kill(room, device, tmp_path):
    processes = Evening(tmp_path)
    here, there = room.another_laptop(), room.another_laptop()
    with processes.resources:
        table = "--players", 6, "--sequences", 1
        ada = Person(processes, "Ada", here.enter, "host", "--name", "Ada", "--web", *table)
        bob = Person(processes, "Bob", there.enter, "join", "--name", "Bob", "--web")
        pages = {}
        for owner, children in ((ada, ("Cy", "Di")), (bob, ("Eve", "Fay"))):
            join, board, mine = [
                (await hears(owner, pattern))[0]
                for pattern in (r"http\S+/#\S+", r"http\S+/board#\S+", r"http\S+/mine#\S+")
            ]
            assert re.match(r"http://10\.7\.0\.\d+:8052/", join)
            pages[owner.name] = await device()
            await pages[owner.name].goto(mine)
            for name in children:
                pages[name] = await device()
                await sit_down(pages[name], join, name)
        television = await device((960, 540))
        await television.goto(board)
        everyone = list(pages.values())
        await button(pages["Ada"], "Begin").tap()
        await play(everyone, turns=1)

        # A frozen tab holds up nothing but its own turn, and catches up when it thaws.
        async with asyncio.timeout(120):
            while (frozen := await mover(everyone)) is not pages["Di"]:
                await take_turn(frozen)
        await take_turn(frozen)
        await frozen.locator("#moves p:last-child", has_text="You").wait_for()
        tools = await frozen.context.new_cdp_session(frozen)
        await tools.send("Page.setWebLifecycleState", {"state": "frozen"})
        await play([page for page in everyone if page is not frozen], turns=1)
        await tools.send("Page.setWebLifecycleState", {"state": "active"})

        await mover(everyone)
        cards = await hand(pages["Eve"])
        bob.process.kill()
        await shows(pages["Eve"], "Cut off from the laptop")
        Person(processes, "Bob", there.enter, "resume")
        await pages["Eve"].get_by_text("Cut off from the laptop").wait_for(state="detached")
        assert await hand(pages["Eve"]) == cards

        for game in (1, 2):
            await play(everyone)
            results = {await page.inner_text("#outcome h2") for page in [*everyone, television]}
            assert len(results) == 1
            for page in everyone:
                await button(page, "ematch").wait_for()
            if game == 1:
                for name in ("Eve", "Bob", "Ada"):
                    await button(pages[name], "ematch").tap()
                for page in everyone:
                    await hand(page)
        await shows(television, "Games won")

    hosts, guests = (
        sorted(path.read_bytes() for path in (tmp_path / name).rglob("*.record"))
        for name in ("Ada", "Bob")
    )
    assert hosts == guests
    audits = [audit_file(path) for path in (tmp_path / "Ada").rglob("*.record")]
    assert [audit.verdict.result.reason for audit in audits] == ["sequences"] * 2
    assert all({player.name for player in audit.players} == set(pages) for audit in audits)
