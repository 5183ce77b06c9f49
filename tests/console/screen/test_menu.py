"""The menu and the list of tables."""

import asyncio

import pytest

from p2p_sequence.presenter.viewer import OWNER
from tests.console.screen.driver import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, YES, running
from tests.presenter.looking import told


async def test_a_lone_table_is_joined_unasked(town):
    async with running(town.computer("join")) as terminal:
        await terminal.shows("Looking")
        await town.host("bob", 4)
        await terminal.shows("bob's table")


async def test_a_table_is_not_joined_while_an_address_is_being_typed(town):
    hidden = await town.host("cy", 4, discovery=False)
    async with running(town.computer("join")) as terminal:
        await terminal.shows("Join by invitation")
        terminal.click_text("Join by invitation")
        await terminal.shows("type the address")
        bob = await town.host("bob", 4)
        await asyncio.sleep(5)
        terminal.type(hidden.address, ENTER)
        await terminal.shows("cy's table")
        assert "ada" not in told(bob)


async def test_the_mark_stays_on_its_table_as_others_come_and_go(town):
    await town.host("al")
    await town.host("bob", 4, rules="official", bots=2, code="tulip")
    async with running(town.computer("join")) as terminal:
        await terminal.shows("Join bob")
        terminal.type(DOWN)
        await terminal.shows("▸   Join bob", "3 of 4 seats, official rules, needs a code")
        await town.host("abe")
        await terminal.shows("Join abe")
        terminal.type(ENTER)
        await terminal.shows("This table is locked")


async def test_a_mistyped_code_is_explained_and_asked_for_again(town):
    evening, _ = await town.prepare("join", table={"code": "red fox"}, code="red")
    async with running(evening) as terminal:
        await terminal.shows("locked", "not this table's")
        terminal.type(" fox", ENTER)
        await terminal.shows("You are ▲ Green")


async def test_a_game_that_is_still_going_is_offered_first(town):
    before, _ = await town.begin()
    await before.do("leave")
    await town.host("al")
    async with running(evening := before.again("join")) as terminal:
        await terminal.shows("▸   Return to your game", "with bob", "Join al")
        terminal.click_text("Return to your game")
        await terminal.shows("YOUR TURN")
        assert evening.events("start")[0]["table"] == before.events("start")[0]["table"]


async def test_a_game_in_progress_is_listed_and_watched_without_a_hand(town):
    _, company = await town.begin(name="bob", guests=["cy"], hand=["5H"])
    async with running(town.computer("menu")) as terminal:
        await terminal.choose("Watch bob")
        await terminal.shows("You are watching", "Waiting for bob to move")
        await company.advance("5H e5")
        await terminal.shows("bob played 5♥ on e5")
        assert "╭" not in terminal.text and "Move ▸" not in terminal.text
        terminal.type(ESCAPE)
        await terminal.choose("Stop watching")
        terminal.type(YES)
        await terminal.choose("Quit")
        await terminal.result()


async def test_people_who_share_the_keyboard_are_named_one_after_another(town):
    evening = town.computer("menu")
    async with running(evening) as terminal:
        await terminal.choose("Play against bots")
        await terminal.shows("At this keyboard")
        terminal.type(DOWN, RIGHT, *[DOWN] * 4, RIGHT, RIGHT, ENTER)
        for number, name in ((2, "bea"), (3, "cy")):
            await terminal.shows(f"the name of person {number}")
            terminal.type(name, ENTER)
        await terminal.shows("YOUR TURN, ada")
        assert evening.seat_names == ["ada", "bea", "cy"]


async def test_a_solo_game_is_set_up_left_and_resumed(town):
    async with running(evening := town.computer("menu")) as terminal:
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
        terminal.type("quit", ENTER, "l", YES)
        await terminal.shows("Your game is saved", "1 unfinished game")
        terminal.type("r")
        await terminal.shows("unfinished, ")
        terminal.type(ENTER)
        await terminal.shows("YOUR TURN", hand[:52])
        terminal.type("quit", ENTER, "l", YES)
        await terminal.shows("Your game is saved")
        terminal.type("q")
        await terminal.result()
    [game] = evening.store.games()
    assert evening.parting.unfinished == game.id


async def test_a_mistyped_code_is_asked_again_and_the_address_is_remembered(town):
    address = (await town.host("bob", code="red fox", discovery=False, port=4000)).address
    async with running(town.computer("menu")) as terminal:
        await terminal.shows("Join by invitation")
        terminal.type("a")
        await terminal.shows("type the address")
        terminal.type(address, ENTER)
        await terminal.shows("This table is locked")
        terminal.type("red box", ENTER)
        await terminal.until(lambda: "is locked" in terminal.text and terminal.lines[6].strip())
        assert "▸ red box" in terminal.text
        terminal.type(LEFT, LEFT, "\x7f", "F", ENTER)
        await terminal.shows("You are ▲ Green")
        terminal.type("quit", ENTER, "l", YES)
        await terminal.shows("Your game is saved")
        terminal.type("a")
        await terminal.shows("Used before")
        terminal.type(TAB)
        await terminal.shows(f"▸ {address}")
        terminal.type(ESCAPE)
        await terminal.shows("Host a table")


async def test_an_address_that_failed_is_offered_for_mending(town):
    async with running(town.computer("menu")) as terminal:
        terminal.type("a")
        await terminal.shows("type the address")
        terminal.type("127.0.0.1:99999", ENTER)
        await terminal.shows("Host a table", "The port in that address")
        terminal.type("a")
        await terminal.shows("▸ 127.0.0.1:99999")


@pytest.mark.parametrize(("key", "told"), [("r", "No game is unfinished"), ("w", "Finish a game")])
async def test_an_empty_list_offers_only_the_way_back(town, key, told):
    async with running(town.computer("menu")) as terminal:
        terminal.type(key)
        await terminal.shows(told)
        assert terminal.lines[-1].strip() == "Esc back"


async def test_a_failure_is_shown_in_the_menu_with_its_advice(town):
    bob = await town.host("bob", port=4000)
    async with running(town.computer("menu", machine=bob.machine, port=4000)) as terminal:
        await terminal.shows("Host a table")
        terminal.type("h")
        await terminal.shows("Open the table")
        terminal.type(ENTER)
        await terminal.shows("Tables on this network", "4000", "--port")


@pytest.mark.parametrize(
    ("keys", "name"), [("Zoë", "Zoë"), (f"{RIGHT}m", "adam"), ("\x7fi", "adi"), ("", "ada")]
)
async def test_a_name_is_typed_over_the_old_one_unless_that_is_edited(town, keys, name):
    evening = town.computer("menu")
    async with running(evening) as terminal:
        await terminal.shows("Play against bots")
        terminal.type("n")
        await terminal.shows("call you", "▸ ada")
        terminal.type(keys, ENTER)
        await terminal.shows("Play against bots")
        assert evening.model(OWNER).action("name").value == name
