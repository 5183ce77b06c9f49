"""The menu and the live list, with real sessions on loopback and a network that a test decides."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from p2p_sequence.console.screen import menu as menu_module
from p2p_sequence.console.screen.menu import ask_code, choose_table, menu
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import openings
from p2p_sequence.session.events import Listening, Listing, SavedGame
from p2p_sequence.session.options import Options
from p2p_sequence.storage.notes import Notes
from p2p_sequence.storage.store import Store
from p2p_sequence.table.events import Player
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, running

ADAS = Listing("ada", Settings.choose(), 1, False, (("127.0.0.1", 1),), b"a")
BOBS = Listing("bob", Settings.choose(4, rules="official"), 3, True, (("127.0.0.1", 2),), b"b")
GOING = SavedGame(
    "f00d", b"t", 0, (Player("me"), Player("cy")), (), Settings.choose(), Notes(0, moves=7), None
)


class Network:
    """Stands in for the finder."""

    def __init__(self):
        self.tables, self.going, self.trouble = [], [], None

    @asynccontextmanager
    async def __call__(self, options, on_change):
        self.on_change = on_change
        yield self


@pytest.fixture
def options(tmp_path):
    return Options(tmp_path / "me", "me", port=0, bind="127.0.0.1", discovery=False, attended=True)


@pytest.fixture(autouse=True)
def finder(monkeypatch):
    """The real one would knock at the usual ports, and find whatever else is running here."""
    monkeypatch.setattr(menu_module, "Finder", network := Network())
    return network


@pytest.fixture
def network(monkeypatch, finder):
    monkeypatch.setattr(menu_module, "LONE_TABLE_PAUSE", 0)
    return finder


@asynccontextmanager
async def hosted(options):
    session = openings.host(options, Settings.choose(), 0)
    events = asyncio.Queue()
    task = asyncio.create_task(session.run(events.put_nowait))
    try:
        while not isinstance(event := await asyncio.wait_for(events.get(), 60), Listening):
            pass
        yield f"127.0.0.1:{event.port}"
    finally:
        task.cancel()
        await asyncio.wait([task])
        await session.close()


async def test_a_lone_table_is_joined_unasked(options, network):
    async with running(choose_table(replace(options, discovery=True), False)) as terminal:
        await terminal.shows("Looking")
        network.tables = [ADAS]
        network.on_change()
        assert await terminal.result() == ADAS


async def test_the_mark_stays_on_its_table_as_others_come_and_go(options, network):
    network.tables = [ADAS, BOBS]
    async with running(choose_table(options, False)) as terminal:
        terminal.type(DOWN)
        await terminal.shows("▸   Join bob", "3 of 4 seats, official rules, needs a code")
        network.tables = [BOBS, replace(ADAS, name="cy", key=b"c"), ADAS]
        network.on_change()
        await terminal.shows("Join cy")
        terminal.type(ENTER)
        assert await terminal.result() == BOBS


async def test_a_mistyped_code_is_explained_and_asked_for_again():
    async with running(ask_code("That code is not this table's.", False)) as terminal:
        await terminal.shows("locked", "not this table's")
        terminal.type("red fox", ENTER)
        assert await terminal.result() == "red fox"


async def test_a_game_that_is_still_going_is_offered_first(options, network):
    network.tables, network.going = [ADAS], [GOING]
    async with running(choose_table(options, False)) as terminal:
        await terminal.shows("Return to your game", "with cy")
        terminal.click_text("Return to your game")
        assert await terminal.result() == GOING


async def test_a_solo_game_is_set_up_left_and_resumed(options, capsys):
    async with running(menu(options, False)) as terminal:
        await terminal.shows("Play against bots")
        terminal.type("n")
        await terminal.shows("call you")
        terminal.type("Zoë", ENTER)
        await terminal.shows("Change your name", "Zoë")
        terminal.type("s")
        await terminal.shows("◂ house ▸")
        terminal.type(DOWN, DOWN, RIGHT)
        await terminal.shows("◂ official ▸", "◂ 2 sequences ▸")
        terminal.type(ENTER)
        await terminal.shows("YOUR TURN", "Zoë (you)", "First to 2 sequences")
        hand = terminal.lines[14]
        terminal.type("quit", ENTER, "l")
        await terminal.shows("Your game is saved", "1 unfinished game")
        terminal.type("r")
        await terminal.shows("unfinished, ")
        terminal.type(ENTER)
        await terminal.shows("YOUR TURN", hand[:52])
        terminal.type("quit", ENTER, "l")
        await terminal.shows("Your game is saved")
        terminal.type("q")
        assert await terminal.result() == 0
    [game] = Store(options.data_dir).games()
    assert f"resume {game.id}" in capsys.readouterr().out


async def test_a_mistyped_code_is_asked_again_and_the_address_is_remembered(options, tmp_path):
    theirs = replace(options, data_dir=tmp_path / "ada", name="ada", code="red fox")
    async with hosted(theirs) as address, running(menu(options, False)) as terminal:
        await terminal.shows("Join by address")
        terminal.type("a")
        await terminal.shows("Type the address")
        terminal.type(address, ENTER)
        await terminal.shows("This table is locked")
        terminal.type("red box", ENTER)
        await terminal.until(lambda: "is locked" in terminal.text and terminal.lines[6].strip())
        assert "▸ red box" in terminal.text
        terminal.type(LEFT, LEFT, "\x7f", "F", ENTER)
        await terminal.shows("You are ▲ Green")
        terminal.type("quit", ENTER, "l")
        await terminal.shows("Your game is saved")
        terminal.type("a")
        await terminal.shows("Used before")
        terminal.type(TAB)
        await terminal.shows(f"▸ {address}")
        terminal.type(ESCAPE)
        await terminal.shows("Host a table")


async def test_an_address_that_failed_is_offered_for_mending(options):
    async with running(menu(options, False)) as terminal:
        terminal.type("a")
        await terminal.shows("Type the address")
        terminal.type("127.0.0.1:99999", ENTER)
        await terminal.shows("Host a table")
        terminal.type("a")
        await terminal.shows("▸ 127.0.0.1:99999")


@pytest.mark.parametrize(("key", "told"), [("r", "No game is unfinished"), ("w", "Finish a game")])
async def test_an_empty_list_offers_only_the_way_back(options, key, told):
    async with running(menu(options, False)) as terminal:
        terminal.type(key)
        await terminal.shows(told)
        assert terminal.lines[-1].strip() == "Esc back"


async def test_a_failure_is_shown_in_the_menu_with_its_advice(options, tmp_path):
    async with hosted(replace(options, data_dir=tmp_path / "ada")) as address:
        port = address.partition(":")[2]
        async with running(menu(replace(options, port=int(port)), False)) as terminal:
            await terminal.shows("Host a table")
            terminal.type("h")
            await terminal.shows("Open the table")
            terminal.type(ENTER)
            await terminal.shows("Tables on this network", port, "--port")
