"""Nothing happens by accident, and whoever must know of something sees it."""

import asyncio

import pytest

from p2p_sequence.presenter import turns
from p2p_sequence.presenter.viewer import OWNER, Viewer
from scripts.chromium import sit_down, take_turn
from tests.presenter.evenings import HAND, HINTED, NEARLY, settle, until
from tests.web.browser.room import IN_THE_ROOM, button, from_menu, shows
from tests.web.browser.test_moves import chosen
from tests.web.browser.test_table import hand

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]

# Where a second tap would land, at the moment when the page first shows this text.
UNDER_A_FINGER = """(text) => {
  window.landing = new Promise((done) => {
    new MutationObserver((_, observer) => {
      const buttons = [...document.querySelectorAll("button")];
      const found = buttons.find((it) => it.checkVisibility() && it.textContent.includes(text));
      if (!found || document.querySelector("dialog[open]")?.contains(found) === false) return;
      observer.disconnect();
      const { x, y, width, height } = found.getBoundingClientRect();
      done(found.contains(document.elementFromPoint(x + width / 2, y + height / 2)));
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
}"""


async def is_held(page, control, appears_after):
    """Whether the button with this text ignores taps when it appears, and takes them later."""
    await page.evaluate(UNDER_A_FINGER, control)
    await appears_after()
    lands_on_it = await page.evaluate("landing")
    await button(page, control).tap(trial=True)
    return not lands_on_it


async def test_a_button_that_has_just_appeared_ignores_a_second_tap(room, device):
    owner = await device()
    async with room.laptop(guests=["Linus"], eager=False, **NEARLY) as ada:
        await owner.goto(ada.mine)
        await from_menu(owner, "Change the table")
        assert await is_held(owner, "Begin", button(owner, "Apply").tap)
        await button(owner, "Begin").tap()
        await owner.locator("[data-my-turn]").wait_for()
        await owner.tap("[data-space=e1]")
        assert await is_held(owner, "Rematch", lambda: owner.tap("[data-confirm]"))
        assert await is_held(owner, "Stay", button(owner, "Quit").tap)
        assert not ada.running.done()


async def test_a_second_tap_does_not_answer_the_next_request(room, device):
    owner = await device()
    async with room.laptop(players=3, bots=2) as ada:
        await owner.goto(ada.mine)
        for seat, name in ((1, "Eve"), (2, "Mal")):
            await ada.evening.do("take_seat", name, seat, viewer=Viewer("phone", name))
        await button(owner, "Let Eve").tap(trial=True)
        box = await button(owner, "Let Eve").bounding_box()
        place = box["x"] + 20, box["y"] + 20
        await owner.touchscreen.tap(*place)
        await owner.get_by_text("Eve asks").wait_for(state="detached")
        await owner.touchscreen.tap(*place)
        await asyncio.sleep(0.3)
        assert [prompt.text.split()[0] for prompt in ada.screen().prompts] == ["Mal"]


async def test_closing_a_dialog_holds_the_aimed_move_but_three_taps_work_at_any_speed(room, phone):
    async def tap_at_once(*selectors):
        for box in [await phone.locator(each).first.bounding_box() for each in selectors]:
            await phone.touchscreen.tap(box["x"] + 12, box["y"] + 12)

    async with room.game(phone, hand=HAND) as ada:
        await phone.tap("[data-space=b1]")
        await button(phone, "Menu").tap()
        assert await is_held(phone, "Play 2", button(phone, "Close").tap)
        await button(phone, "Menu").tap()
        await button(phone, "Close").tap()
        await tap_at_once("[data-card='7H']", "[data-space=d6]", "[data-confirm]")
        assert await until(ada.company.played) == ["7H d6"]


async def test_a_second_tap_puts_a_card_down_and_a_space_says_that_i_hold_its_card(room, phone):
    async with room.game(phone, hand=HAND):
        assert await button(phone, "d6, 7 of hearts, which you hold").is_visible()
        for wanted in (["7H"], []):
            await phone.locator("[data-card='7H']").first.tap()
            assert await chosen(phone) == wanted


async def test_a_hint_leaves_the_aimed_move_alone_and_outranks_the_clock(room, phone, monkeypatch):
    monkeypatch.setattr(turns, "_warning_time", lambda _: 0)
    async with room.laptop(command="solo", clock=100, **HINTED) as ada:
        await phone.goto(ada.mine)
        await phone.tap("[data-space=b1]")
        await phone.locator("#bar[data-urgent]").wait_for()
        await button(phone, "Hint").tap()
        await shows(phone, "completes a sequence")
        assert await chosen(phone) == ["2S"]
        await button(phone, "Hint").tap()
        assert await chosen(phone) == ["7H"]


async def test_chat_scrolls_and_stays_where_its_reader_left_it(room, phone):
    async with room.laptop(players=4) as ada:
        await sit_down(phone, ada.join, "Grace")
        await button(phone, "Chat and news").tap()
        for number in range(12):
            ada.evening.act(OWNER, "say", value=f"line {number} " + "and so on " * 6)
        await shows(phone.get_by_role("dialog"), "line 11")
        body = phone.locator("#dialog-body")
        assert await body.evaluate("(it) => it.scrollTop") > 200
        await body.evaluate("(it) => it.scrollTo(0, 0)")
        await asyncio.sleep(0.6)
        await ada.evening.do("say", "one more")
        await shows(phone.get_by_role("dialog"), "one more")
        assert await body.evaluate("(it) => it.scrollTop") == 0


async def test_names_that_run_from_right_to_left_keep_their_order_in_a_sentence(room, device):
    television = await device((960, 540))
    async with room.laptop(guests=["Linus"], eager=False) as ada:
        await television.goto(ada.board)
        for name in ("דנה", "יוסי"):
            await ada.evening.do("queue", name, viewer=Viewer("phone", name))
        names = television.locator(".teams ~ p bdi")
        await names.nth(1).wait_for()
        first, second = [await names.nth(index).bounding_box() for index in (0, 1)]
        assert await names.all_inner_texts() == ["דנה", "יוסי"] and first["x"] < second["x"]


async def test_a_move_whose_answer_was_lost_is_not_said_to_have_failed(room, phone):
    async with room.game(phone, hand=HAND) as ada:

        async def make_the_move_and_lose_the_answer(route):
            (grace,) = (viewer for viewer in ada.evening.viewers if viewer.role == "phone")
            if made:
                ada.evening.act(grace, "move", value="d6")
            await route.abort()

        for made in (False, True):
            await phone.tap("[data-space=d6]")
            await phone.route("**/channel/*", make_the_move_and_lose_the_answer, times=1)
            await phone.tap("[data-confirm]")
            await shows(phone, "Waiting for Linus" if made else "That move did not reach")
        await phone.locator("[data-connection=live]").wait_for()
        assert await phone.inner_text("#toast") == ""


async def test_a_page_that_was_refused_comes_back_when_its_table_does(room, phone):
    async with room.game(phone) as ada:
        cards, token = await hand(phone), ada.server._access.token
        ada.server._access.token = "another evening"
        await phone.reload()
        await phone.get_by_label("Code").fill("12")
        await asyncio.sleep(0.5)
        assert await phone.get_by_label("Code").input_value() == "12"
        ada.server._access.token = token
        assert await hand(phone) == cards


async def test_with_storage_blocked_a_reload_keeps_the_seat_and_the_person_is_warned(room, phone):
    await phone.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw 0 }})"
    )
    async with room.laptop() as ada:
        await phone.goto(ada.join)
        await shows(phone, "keep this tab open")
        await sit_down(phone, ada.join, "Grace")
        cards = await hand(phone)
        await phone.reload()
        assert await hand(phone) == cards


async def test_after_a_reload_my_turn_shows_without_sound_and_any_tap_brings_it_back(room, phone):
    await phone.add_init_script(
        """delete Navigator.prototype.vibrate; resumed = 0; locks = 0;
        AudioContext = class extends AudioContext {
          get state() { return "interrupted" }
          resume() { resumed++ }
        };
        navigator.wakeLock = { request: async () => ({ released: ++locks < 0 }) }"""
    )
    async with room.game(phone, hand=HAND):
        await phone.reload()
        await shows(phone, "Tap anywhere")
        assert await phone.is_visible("#frame") and await phone.evaluate("locks") == 1
        await phone.tap("[data-space=b1]")
        await button(phone, "Menu").tap()
        assert await phone.evaluate("[resumed, locks]") == [2, 1]
        assert await button(phone, "Turn the sound off").is_visible()


async def test_the_latest_of_many_tabs_can_move_and_a_tap_wakes_an_old_one(room, phone):
    async with room.game(phone, others_move=True) as ada:
        for _ in range(6):
            tab = await phone.context.new_page()
            await tab.goto(ada.join)
            await hand(tab)
        await take_turn(tab)
        await until(lambda: len(ada.company.moves) == 2)
        await shows(phone, "open in other tabs")
        await phone.touchscreen.tap(100, 20)
        await phone.locator("[data-connection=live]").wait_for()
        await take_turn(phone)
        await settle()
        await until(lambda: len(ada.company.played()) == 2)
