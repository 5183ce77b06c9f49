"""The menu and the list of tables: on the fake session, and on real ones over loopback."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace

from p2p_sequence.network.causes import CodeNeeded
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import search
from p2p_sequence.session.events import Listening
from p2p_sequence.session.launcher import LiveLauncher
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.storage.store import Store
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, running
from tests.presenter.fake_launcher import FakeNearby, fake_evening, listing, saved_game, settle

ADAS = listing("ada")
BOBS = listing("bob", Settings.choose(4, rules="official"), 3, locked=True)


@pytest.fixture
def options(tmp_path):
    return Options(tmp_path / "me", "me", port=0, bind="127.0.0.1", discovery=False, attended=True)


@pytest.fixture(autouse=True)
def empty_network(monkeypatch):
    """The real one would knock at the usual ports, and find whatever else is running here."""
    monkeypatch.setattr(LiveLauncher, "nearby", lambda *_: FakeNearby())


def menu(options):
    return Evening(Opening("menu"), options)


@asynccontextmanager
async def hosted(options):
    session = LiveLauncher(options.data_dir).host(options, Setup(Settings.choose()), 0)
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


async def test_a_lone_table_is_joined_unasked(monkeypatch):
    monkeypatch.setattr(search, "SETTLE", 0)
    evening, launcher = fake_evening("join")
    async with running(evening) as terminal:
        await terminal.shows("Looking")
        launcher.around.show(tables=[ADAS])
        await terminal.until(lambda: launcher.calls == [("join", ADAS)])


async def test_a_table_is_not_joined_while_an_address_is_being_typed(monkeypatch):
    monkeypatch.setattr(search, "SETTLE", 0)
    evening, launcher = fake_evening("join")
    async with running(evening) as terminal:
        await terminal.shows("Join by address")
        terminal.click_text("Join by address")
        await terminal.shows("Type the address")
        launcher.around.show(tables=[ADAS])
        await settle()
        terminal.type("192.0.2.9", ENTER)
        await terminal.until(lambda: launcher.calls)
        assert launcher.calls == [("join", "192.0.2.9")]


async def test_the_mark_stays_on_its_table_as_others_come_and_go():
    evening, launcher = fake_evening("join")
    launcher.around.tables = [ADAS, BOBS]
    async with running(evening) as terminal:
        await terminal.shows("Join bob")
        terminal.type(DOWN)
        await terminal.shows("▸   Join bob", "3 of 4 seats, official rules, needs a code")
        launcher.around.show(tables=[BOBS, listing("cy"), ADAS])
        await terminal.shows("Join cy")
        terminal.type(ENTER)
        await terminal.until(lambda: launcher.calls == [("join", BOBS)])


async def test_a_mistyped_code_is_explained_and_asked_for_again():
    script = {"where": "bob", "failures": [CodeNeeded(tried=True)], "options": {"code": "red"}}
    evening, launcher = fake_evening("join", **script)
    async with running(evening) as terminal:
        await terminal.shows("locked", "not this table's")
        terminal.type(" fox", ENTER)
        await terminal.shows("You are ▲ Green")
        assert launcher.session.options.code == "red fox"


async def test_a_game_that_is_still_going_is_offered_first():
    evening, launcher = fake_evening("join")
    launcher.around.tables, launcher.around.going = [ADAS], [game := saved_game()]
    async with running(evening) as terminal:
        await terminal.shows("▸   Return to your game", "with bob")
        terminal.click_text("Return to your game")
        await terminal.until(lambda: launcher.calls == [("resume", game.id)])


async def test_a_game_in_progress_is_listed_and_watched_without_a_hand():
    evening, launcher = fake_evening("menu")
    launcher.around.finder.games = [listing("bob", taken=2, table=b"t" * 32)]
    async with running(evening) as terminal:
        await terminal.choose("Watch bob")
        await terminal.shows("You are watching", "Waiting for bob to move")
        launcher.session.advance("5H e5")
        await terminal.shows("bob played 5♥ on e5")
        assert "╭" not in terminal.text and "Move ▸" not in terminal.text
        terminal.type(ESCAPE)
        await terminal.choose("Stop watching")
        await terminal.choose("Quit")
        await terminal.result()


async def test_people_who_share_the_keyboard_are_named_one_after_another():
    evening, launcher = fake_evening("menu")
    async with running(evening) as terminal:
        await terminal.choose("Play against bots")
        await terminal.shows("At this keyboard")
        terminal.type(DOWN, RIGHT, *[DOWN] * 4, RIGHT, RIGHT, ENTER)
        for number, name in ((2, "bea"), (3, "cy")):
            await terminal.shows(f"the name of person {number}")
            terminal.type(name, ENTER)
        await terminal.shows("YOUR TURN, ada")
        assert [player.name for player in launcher.session.table.players] == ["ada", "bea", "cy"]


async def test_a_solo_game_is_set_up_left_and_resumed(options):
    async with running(evening := menu(options)) as terminal:
        await terminal.shows("Play against bots")
        terminal.type("n")
        await terminal.shows("call you")
        terminal.type("\x15Zoë", ENTER)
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
        await terminal.result()
    [game] = Store(options.data_dir).games()
    assert evening.parting.unfinished == game.id


async def test_a_mistyped_code_is_asked_again_and_the_address_is_remembered(options, tmp_path):
    theirs = replace(options, data_dir=tmp_path / "ada", name="ada", code="red fox")
    async with hosted(theirs) as address, running(menu(options)) as terminal:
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
    async with running(menu(options)) as terminal:
        terminal.type("a")
        await terminal.shows("Type the address")
        terminal.type("127.0.0.1:99999", ENTER)
        await terminal.shows("Host a table", "The port in that address")
        terminal.type("a")
        await terminal.shows("▸ 127.0.0.1:99999")


@pytest.mark.parametrize(("key", "told"), [("r", "No game is unfinished"), ("w", "Finish a game")])
async def test_an_empty_list_offers_only_the_way_back(options, key, told):
    async with running(menu(options)) as terminal:
        terminal.type(key)
        await terminal.shows(told)
        assert terminal.lines[-1].strip() == "Esc back"


async def test_a_failure_is_shown_in_the_menu_with_its_advice(options, tmp_path):
    async with hosted(replace(options, data_dir=tmp_path / "ada")) as address:
        port = address.partition(":")[2]
        async with running(menu(replace(options, port=int(port)))) as terminal:
            await terminal.shows("Host a table")
            terminal.type("h")
            await terminal.shows("Open the table")
            terminal.type(ENTER)
            await terminal.shows("Tables on this network", port, "--port")


@pytest.mark.parametrize(
    ("keys", "name"), [("Zoë", "Zoë"), (f"{RIGHT}m", "adam"), ("\x7fi", "adi"), ("", "ada")]
)
async def test_a_name_is_typed_over_the_old_one_unless_that_is_edited(keys, name):
    evening, _ = fake_evening("menu")
    async with running(evening) as terminal:
        await terminal.shows("Play against bots")
        terminal.type("n")
        await terminal.shows("call you", "▸ ada")
        terminal.type(keys, ENTER)
        await terminal.shows("Play against bots")
        assert evening.model(OWNER).action("name").value == name
