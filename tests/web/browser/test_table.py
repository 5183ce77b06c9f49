"""Getting in, staying in, and all that is done at a table besides moving."""

import re
from functools import partial

import pytest

from p2p_sequence.presenter.viewer import OWNER
from scripts.chromium import TELEVISION, sit_down, take_turn
from tests.presenter.evenings import until
from tests.web.browser.room import IN_THE_ROOM, LAPTOP, button, from_menu, shows
from tests.web.laptop import laptop

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]

MARKUP = "<img src=/x>&lt;"


async def hand(page):
    await page.locator("[data-card]").first.wait_for()
    return await page.locator("[data-card]").evaluate_all("(all) => all.map((c) => c.dataset.card)")


async def test_a_television_gets_in_by_the_code_and_shows_the_game_but_no_hand(room, device):
    television, phone = await device(TELEVISION), await device()
    async with room.laptop(hand=["2S"]) as ada:
        await television.goto(f"http://{ada.links.address}")
        for code, answer in (("12", "That is not the code"), (ada.links.code, "Your name")):
            await television.get_by_label("Code").fill(code)
            await button(television, "Come in").click()
            await shows(television, answer)
        await television.get_by_role("link", name="shared board").click()
        await shows(television, ada.links.code)
        await sit_down(phone, ada.join, "Grace")
        await ada.company.advance("2S b1")
        await shows(television, "Waiting for Grace")
        _, space = await take_turn(phone)
        await television.locator(f"[data-space={space}][data-team='1']").wait_for()
        await shows(television, "Grace played")
        assert await television.get_by_role("img", name="QR code").is_visible()
        assert await television.locator("[data-card], [data-my-turn]").count() == 0


async def test_names_and_chat_stay_text_and_typing_outlasts_news(room, phone):
    requests = []
    phone.on("request", lambda request: requests.append(request.url))
    async with room.laptop(players=4) as ada:
        await phone.goto(ada.join)
        await phone.get_by_label("Your name").fill(MARKUP * 9)
        await button(phone, "Sit down").tap()
        await phone.locator("form [role=alert]:not(:empty)").wait_for()
        await phone.get_by_label("Your name").fill(MARKUP)
        await ada.company.arrive("Linus")
        await shows(phone, "Linus")
        await button(phone, "Sit down").tap()
        await button(phone, "Chat and news").tap()
        await phone.get_by_role("dialog").get_by_role("textbox").fill(f"<b>{MARKUP}")
        ada.evening.act(OWNER, "say", value="hello")
        await shows(phone.get_by_role("dialog"), "Ada says: hello")
        await phone.keyboard.press("Enter")
        await shows(phone.get_by_role("dialog"), f"<b>{MARKUP}")
        await button(phone, "Close").tap()
        await shows(phone.locator("#people"), MARKUP)
        assert await phone.locator("img, #dialog b").count() == 0
        origin, token = ada.join.split("#")
        assert [url for url in requests if not url.startswith(origin) or token in url] == []
        assert token not in phone.url


async def test_the_owner_runs_the_lobby_from_a_browser(room, device):
    owner, phone = await device(), await device()
    async with room.laptop(players=4) as ada:
        await owner.goto(ada.mine)
        await sit_down(phone, ada.join, "Grace")
        await button(phone, "Change team").tap()
        await shows(owner.locator(".team[data-team='1']"), "Grace")
        await button(owner, "More for Grace").tap()
        await button(owner, "Remove Grace").tap()
        await owner.locator("dialog .primary").tap()
        await shows(phone.locator("#prompts"), "removed you")
        await button(phone, "OK").tap()
        await button(phone, "Sit down").tap()
        await owner.locator("#prompts .primary").tap()
        await shows(owner.locator("#people"), "Grace")

        await from_menu(owner, "Change the table")
        await button(owner, "Rules").tap()
        await button(owner.get_by_role("dialog"), "official").tap()
        await shows(owner.locator("#welcome"), "official")
        await owner.locator("#actions .primary").tap()
        await shows(phone, "official rules")
        await button(owner, "Add bots").tap()
        await button(owner, "Begin").tap()
        assert await hand(owner) == ada.evening.hand(0)
        assert ada.server.kept["owner"] not in owner.url + await owner.content()


async def test_sheets_chat_a_bot_for_a_while_the_result_the_replay_and_a_rematch(room, phone):
    async with room.game(phone) as ada:
        await ada.company["Linus"].do("say", "good luck")
        await shows(phone.get_by_role("status"), "good luck")
        await take_turn(phone)
        for sheet, text in {
            "How to play": "Two-eyed jacks",
            "The discards": "Latest first",
            "Everything so far": "good luck",
            "Players": "Linus",
        }.items():
            await from_menu(phone, sheet)
            await shows(phone.get_by_role("dialog"), text)
            await button(phone, "Close").tap()
        await from_menu(phone, "Play for me")
        await shows(phone, "A bot is playing your seat")
        await phone.locator("#actions .primary").tap()
        await until(lambda: ada.screen().table.seats[0].kind == "phone")

        await ada.company.play_out()
        await shows(phone, ada.screen().ending.result)
        await button(phone, "Watch it again").tap()
        await button(phone, "One move on").tap()
        await shows(phone, f"1/{len(ada.company.moves)}")
        assert await phone.locator("[data-space][data-team]").count() == 1
        await phone.get_by_role("slider").fill(str(len(ada.company.moves)))
        await phone.locator("[data-winning]").first.wait_for()
        await button(phone, "One move back").tap()
        await phone.locator("[data-winning]").first.wait_for(state="detached")
        await phone.get_by_role("button", name="Back", exact=True).tap()
        await button(phone, "Rematch").tap()
        await ada.company.others_ready()
        await phone.locator("[data-my-turn]").wait_for()
        assert await phone.locator("[data-space][data-team], .lines line").count() == 0


async def test_a_reload_a_closed_tab_and_a_dead_battery_all_lead_back_to_the_seat(room, device):
    phone, spare = await device(), await device()
    async with room.game(phone) as ada:
        cards = await hand(phone)
        await phone.reload()
        assert await hand(phone) == cards
        await phone.close()
        await until(lambda: ada.screen().table.seats[0].state == "away")
        phone = await phone.context.new_page()
        await phone.goto(ada.join)
        assert await hand(phone) == cards

        await spare.goto(ada.join)
        await button(spare, "Take a seat").tap()
        await button(spare, "Move Grace's seat").tap()
        await spare.keyboard.press("Enter")
        await button(spare, "Ask for the seat").tap()
        await shows(spare, "Waiting for the owner")
        assert await spare.locator("[data-card]").count() == 0
        ada.evening.act(OWNER, "approve", confirmed=True)
        assert await hand(spare) == cards
        await button(phone, "Take a seat").wait_for()
        assert await phone.locator("[data-card]").count() == 0


async def test_lost_wifi_is_said_and_heals_by_itself(room, phone):
    async with room.game(phone) as ada:
        await take_turn(phone)
        await shows(phone, "Waiting for Linus")
        room.wifi("down")
        try:
            await ada.company.advance()
            await shows(phone, "Cut off from the laptop")
        finally:
            room.wifi("up")
        await take_turn(phone)
        await until(lambda: len(ada.company.played()) == 2)
        assert not await phone.get_by_text("Cut off").count()
        ada.running.cancel()
        await shows(phone, "The game is saved")


async def test_https_is_a_secure_context_that_chromium_can_speak(room, device, tmp_path):
    phone = await device(ignore_https_errors=True)
    serve = partial(room.serve, certificate=tmp_path / "web.pem")
    async with laptop(serve, LAPTOP) as ada:
        await sit_down(phone, ada.join, "Grace")
        assert await hand(phone) == ada.evening.hand(1)
        assert await phone.evaluate("isSecureContext")


async def test_solo_is_a_whole_game_in_a_browser(room, phone):
    async with room.laptop(command="solo") as ada:
        await phone.goto(ada.mine)
        await take_turn(phone)
        await phone.locator("[data-my-turn]").wait_for()
        await from_menu(phone, "Undo")
        await phone.locator("[data-space][data-team='0']").first.wait_for(state="detached")
        while True:
            await phone.locator("[data-my-turn], #outcome h2").wait_for()
            if ada.screen().ending:
                break
            await take_turn(phone)
        await button(phone, "Watch it again").tap()
        await button(phone, "Ask the hard bot").tap()
        await shows(phone, re.compile("hard bot( agrees|.s advice)"))
        assert await phone.locator("[data-aimed], [data-card][aria-pressed=true]").count() == 2
        await phone.get_by_role("slider").fill(
            await phone.get_by_role("slider").get_attribute("max")
        )
        await button(phone, "costliest").tap()
        await shows(phone.get_by_role("dialog"), "Ada")


async def test_news_stays_off_the_board_and_a_phone_nudges_and_the_owner_votes(room, device):
    owner, phone = await device(), await device()
    async with room.game(phone) as ada:
        await take_turn(phone)
        await shows(phone, "Waiting for Linus")
        await ada.company["Linus"].do("say", "one moment, the pizza has come " * 6)
        await shows(phone.locator("#toast"), "pizza")
        news, space = [await phone.locator(it).bounding_box() for it in ("#toast", ".spaces")]
        assert news["y"] + news["height"] <= space["y"]

        await from_menu(phone, "Nudge Linus")
        await shows(phone.locator("#toast"), re.compile("Grace.*Linus"))
        await owner.goto(ada.mine)
        await ada.company.lose("Linus")
        await button(owner, "Claim the win").tap()
        assert await button(phone, "Claim the win").count() == 0
        await owner.locator("dialog .primary").tap()
        assert (await until(lambda: ada.screen().ending)).claimed
