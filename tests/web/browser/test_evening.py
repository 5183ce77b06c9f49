"""Two families, each with a laptop and two phones, and a television. All of it is real."""

import asyncio
import re
from itertools import cycle

import pytest

from p2p_sequence.storage.records import audit_file
from scripts.chromium import sit_down, take_turn
from tests.e2e.people import Person
from tests.e2e.players import LIMIT, Evening
from tests.web.browser.room import IN_THE_ROOM, button, shows

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]


def hears(person, pattern):
    return asyncio.to_thread(person.hears, pattern)


async def hand(page):
    cards = page.locator("[data-card]")
    await cards.first.wait_for()
    return await cards.evaluate_all("(cards) => cards.map((card) => card.dataset.card)")


async def play(pages):
    """They take their turns until the game is over."""

    async def take_turns(page):
        while True:
            await page.locator("[data-my-turn], #outcome h2").wait_for()
            if await page.locator("#outcome h2").count():
                return
            await take_turn(page)

    async with asyncio.TaskGroup() as group:
        for page in pages:
            group.create_task(take_turns(page))


async def mover(pages):
    in_turn = cycle(pages)
    async with asyncio.timeout(LIMIT):
        while not await (page := next(in_turn)).locator("[data-my-turn]").count():
            await page.wait_for_timeout(50)
    return page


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

        # A frozen tab holds up nothing but its own turn, and catches up when it thaws. Playwright
        # keeps every page in the foreground, where only the debugger can stop it.
        name = "Cy" if await mover(everyone) is pages["Di"] else "Di"
        await hand(frozen := pages[name])
        tools = await frozen.context.new_cdp_session(frozen)
        await tools.send("Debugger.enable")
        await tools.send("Debugger.pause")
        others = asyncio.create_task(play(page for page in everyone if page is not frozen))
        await shows(television, f"Waiting for {name}")
        moves = {"expression": "document.querySelectorAll('#moves p').length"}
        assert (await tools.send("Runtime.evaluate", moves))["result"]["value"] == 0
        others.cancel()
        await tools.detach()
        await take_turn(frozen)
        await shows(television.locator("#moves"), name)

        await mover(page for page in everyone if page is not frozen)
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
