"""Each page in its own language, at one table."""

import pytest

from p2p_sequence.language import speaking, tr
from p2p_sequence.presenter.model import to_json
from scripts.chromium import PHONE, TELEVISION, aim, take_turn
from tests.language.made_up import english_in
from tests.presenter.evenings import until
from tests.web.browser.room import IN_THE_ROOM, button, shows
from tests.web.browser.test_layout import Inspector

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]

ALL_THE_WORDS = """() => [document.body.innerText, ...[...document.querySelectorAll("*")].flatMap(
  (each) => ["aria-label", "title", "placeholder"].map((name) => each.getAttribute(name) ?? ""))
].join("\\n")"""


def in_language(tag, message):
    with speaking(tag):
        return tr(message)


async def language_of(page, tag):
    await page.locator(f"html[lang={tag}] body[data-connection=live]").wait_for()


async def sit_down(page, link, name):
    await page.goto(link)
    await page.locator("#welcome input").fill(name)
    await page.keyboard.press("Enter")
    await page.locator("#welcome input").wait_for(state="detached")


async def choose(page, name):
    tag = await page.get_attribute("html", "lang")
    await page.locator("#open-menu").click()
    await button(page.get_by_role("dialog"), in_language(tag, "Language")).click()
    await button(page.get_by_role("dialog"), name).click()


async def test_an_english_laptop_a_norwegian_phone_and_a_spanish_one_finish_a_game(room, device):
    kari, luis = await device(locale="nn-NO"), await device(locale="es-MX")
    script = {"players": 3, "target": 1, "chips": ["", "", "b1 c1 d1"], "hands": {2: ["5S"]}}
    async with room.laptop(**script) as ada:
        for page, name in ((kari, "Kari"), (luis, "Luis")):
            await sit_down(page, ada.join, name)
        await until(lambda: ada.evening.move_if_due(phones_too=False))
        await take_turn(kari)
        await take_turn(luis)
        await until(lambda: ada.screen().ending)
        assert ada.screen().ending.result == "Red (Luis) wins with 1 sequence."
        for page, tag, other in ((kari, "nb", "es"), (luis, "es", "nb")):
            await language_of(page, tag)
            await button(page, in_language(tag, "Rematch")).wait_for()
            assert english_in(await page.evaluate(ALL_THE_WORDS), tag) == []
            for theirs in (await page.content(), to_json(ada.screen())):
                assert in_language(other, "Everything so far") not in theirs
                assert in_language(other, "Watch it again") not in theirs


async def test_a_choice_rewords_the_page_and_outlasts_it_and_the_wall_follows_the_laptop(
    room, device
):
    phone, wall = await device(), await device(TELEVISION, locale="es")
    async with room.game(phone) as ada:
        await ada.company["Linus"].do("say", "hei")
        await wall.goto(ada.board)
        await language_of(wall, "en")
        await choose(phone, "Norsk")
        await language_of(phone, "nb")
        await phone.goto(ada.join)
        await phone.locator("#open-chat").tap()
        await shows(phone, "Linus sier: hei")

        ada.evening.choose_language("es")
        await language_of(wall, "es")
        await choose(wall, "English")
        await language_of(wall, "en")
        await language_of(phone, "nb")


async def test_nothing_is_clipped_or_left_in_english(room, device, foreign):
    inspector, page = Inspector(), await device(locale=foreign)

    async def look(screen, opener=None):
        if opener:
            await page.locator(opener).tap()
        await inspector.look(page, f"{foreign} {screen}", [PHONE])
        words = await page.evaluate(ALL_THE_WORDS)
        inspector.faults += (f"{screen}: {it}" for it in english_in(words, foreign, ["grace"]))
        if opener:
            await page.keyboard.press("Escape")

    script = {"seats": 0, "chips": ["b1 c1 d1"], "hand": ["5S", "JD", "JS"], "best_of": 3}
    async with room.laptop(**script) as ada:
        await page.goto(ada.join.partition("#")[0])
        await page.locator("#welcome input").wait_for()
        await look("code")
        await page.goto("about:blank")
        await sit_down(page, ada.join, "Grace")
        await look("lobby")
        await look("help", "#open-help")
        await ada.company.arrive("bob")
        await aim(page)
        await look("my turn")
        for opener in ("menu", "chat"):
            await look(opener, f"#open-{opener}")
        await take_turn(page)
        await ada.company.ended()
        await look("result")
        await button(page, in_language(foreign, "Watch it again")).tap()
        await page.get_by_role("slider").wait_for()
        await look("replay")
    assert not inspector.faults, "\n".join(inspector.faults)
