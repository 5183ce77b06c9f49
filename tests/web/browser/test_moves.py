"""Making moves on a phone."""

import pytest

from p2p_sequence.table.voting import holdup
from scripts.chromium import take_turn
from tests.presenter.evenings import HAND, HINTED, until
from tests.web.browser.room import IN_THE_ROOM, button, from_menu, shows

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]


async def spaces(page, mark):
    return await page.locator(f"[data-space][{mark}]").evaluate_all(
        "(spaces) => spaces.map((space) => space.dataset.space)"
    )


async def chosen(page):
    cards = page.locator("[data-card][aria-pressed=true]")
    return await cards.evaluate_all("(cards) => cards.map((card) => card.dataset.card)")


async def play(page, ada, *taps):
    """Returns the move that the taps and the confirm button made, once Linus is to move."""
    made = len(ada.company.played())
    await page.locator("[data-my-turn]").wait_for()
    for tap in taps:
        await page.locator(f"[data-card='{tap}'], [data-space='{tap}']").first.tap()
    await page.tap("[data-confirm]")
    return (await until(lambda: ada.company.played()[made:]))[0]


async def test_a_card_lights_its_spaces_a_space_picks_its_card_and_neither_picks_a_jack(
    room, phone
):
    async with room.game(phone, hand=HAND, hands={1: ["3H", "4H"]}) as ada:
        assert not await phone.evaluate("isSecureContext")
        assert await phone.locator("[data-my-turn]").count() == 1
        await phone.tap("[data-card='7H']")
        assert await spaces(phone, "data-lit") == ["i5", "d6"]
        assert await phone.is_disabled("[data-confirm]")
        await phone.tap("[data-space=b1]")
        assert await chosen(phone) == ["2S"]
        await phone.tap("[data-space=e5]")
        assert await chosen(phone) == []
        assert await phone.is_disabled("[data-confirm]")
        assert ada.company.played() == []

        assert await play(phone, ada, "d6") == "7H d6"
        assert await phone.locator("[data-my-turn]").count() == 0
        await ada.company.advance("3H f6")
        assert await play(phone, ada, "JS", "f6") == "JS f6"
        await ada.company.advance("4H f5")
        assert await play(phone, ada, "JD", "b1") == "JD b1"
        await phone.locator("[data-space=b1][data-moved=last]").wait_for()
        assert await spaces(phone, "data-team='0'") == ["b1", "d6"]
        assert await spaces(phone, "data-team='1'") == ["f5"]
        assert await button(phone, "f5, a Green chip on the 4 of hearts").is_visible()


async def test_a_dead_card_is_exchanged_and_then_a_pass_is_made(room, phone):
    dead = {"hand": ["7H", "2S", "QC", "5C"] * 2, "pile": ["3S"]}
    async with room.game(phone, chips=["d6 b1 a7 b2 c1", "i5 g9 d8 d4 f9"], **dead) as ada:
        assert await phone.locator("[data-card][data-dead]").count() == 8
        assert await play(phone, ada, "7H") == "dead 7H"
        await button(phone, "just drawn").wait_for()
        assert await play(phone, ada, "7H") == "pass 7H"


async def test_a_double_tap_makes_one_move_and_a_space_that_was_taken_is_let_go(room, phone):
    async with room.game(phone, hand=HAND, hands={1: ["7H"]}) as ada:
        await phone.tap("[data-space=b1]")
        await phone.locator("[data-confirm]").evaluate("(it) => { it.click(); it.click(); }")
        await shows(phone, "Waiting for Linus")
        await phone.tap("[data-space=d6]")
        await ada.company.advance("7H d6")
        await phone.locator("[data-my-turn]").wait_for()
        assert await phone.is_disabled("[data-confirm]")
        assert ada.company.played() == ["2S b1"]


async def test_the_keyboard_alone_makes_a_move_which_is_then_announced(room, phone):
    async with room.game(phone, hand=HAND) as ada:
        await phone.focus("[data-card='7H']")
        for key in ("Enter", "ArrowDown", *["ArrowLeft"] * 5, "Space", "Enter"):
            await phone.keyboard.press(key)
        assert await until(lambda: ada.company.played()) == ["7H d6"]
        await phone.get_by_role("log").get_by_text("You played 7♥ on d6").wait_for(state="attached")


async def test_a_hint_lines_up_its_move_and_the_clock_counts_down(room, phone):
    async with room.game(phone, clock=100, **HINTED) as ada:
        first = await phone.get_by_role("timer").filter(has_text="s").text_content()
        await phone.get_by_role("timer").filter(has_not_text=first).wait_for()
        await button(phone, "Hint").tap()
        await shows(phone, "Everyone at the table is told")
        await phone.locator("dialog .primary").tap()
        assert await play(phone, ada) == "7H i5"


async def test_a_slow_mover_is_warned(room, phone, monkeypatch):
    monkeypatch.setattr(holdup, "MOVE_PATIENCE", 0)
    async with room.game(phone) as ada:
        await ada.company["Linus"].do("vote")
        await shows(phone, "Unless you move in time")
        assert await phone.get_by_role("timer").is_visible()


async def test_my_turn_buzzes_until_that_is_turned_off(room, phone):
    await phone.add_init_script("buzzes = 0; navigator.vibrate = () => buzzes++")
    async with room.game(phone, others_move=True) as ada:
        await phone.wait_for_function("() => buzzes === 1")
        await from_menu(phone, "Turn the sound and buzz off")
        await button(phone, "Close").tap()
        await take_turn(phone)
        await until(lambda: len(ada.company.moves) == 2)
        await phone.locator("[data-my-turn]").wait_for()
        assert await phone.evaluate("buzzes") == 1


async def test_a_chip_lands_and_a_sequence_lights_up_unless_motion_is_unwanted(room, device):
    phone = await device(reduced_motion="no-preference")
    animation = "(it) => getComputedStyle(it).animationName"
    async with room.game(phone, hand=HAND, chips=["c1 d1 e1"]) as ada:
        await play(phone, ada, "b1")
        chip, line = phone.locator("[data-space=b1] .landing"), phone.locator(".lines line")
        assert [await each.evaluate(animation) for each in (chip, line)] == ["land", "trace"]
        assert await spaces(phone, "data-winning") == ["a1", "b1", "c1", "d1", "e1"]
        await phone.emulate_media(reduced_motion="reduce")
        assert [await each.evaluate(animation) for each in (chip, line)] == ["none", "none"]


async def test_a_finger_that_slides_off_the_button_makes_no_move(room, phone):
    async with room.game(phone, hand=HAND) as ada:
        await phone.tap("[data-space=b1]")
        confirm = phone.locator("[data-confirm]")
        box = await confirm.bounding_box()
        finger = {"pointerType": "touch", "clientX": box["x"] + 9, "clientY": box["y"] + 9}
        await confirm.dispatch_event("pointerup", finger | {"clientY": box["y"] - 9})
        await confirm.dispatch_event("pointerup", finger | {"pointerType": "mouse"})
        assert await confirm.is_enabled()
        await confirm.dispatch_event("pointerup", finger)
        assert await until(lambda: ada.company.played()) == ["2S b1"]
