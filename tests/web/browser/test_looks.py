"""The board can be read, and axe-core finds nothing serious on any screen."""

from io import BytesIO
from pathlib import Path

import pytest

from scripts.chromium import PHONE, TELEVISION, aim, sit_down
from tests.web.browser.room import IN_THE_ROOM, button, from_menu, shows

pytestmark = IN_THE_ROOM

AXE = Path(__file__).parents[1] / "js/node_modules/axe-core/axe.min.js"
SIZES = [PHONE, (390, 844), (844, 390), (820, 1180), TELEVISION]

TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

# What is off the screen, has no size, or is covered at its middle by something else.
OUT_OF_VIEW = """(selector) => [...document.querySelectorAll(selector)].filter((it) => {
  const box = it.getBoundingClientRect();
  const inside = Math.min(box.left, box.top, innerWidth - box.right, innerHeight - box.bottom) >= 0;
  const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return !inside || !box.width || !(it.contains(top) || top.contains(it));
}).map((it) => it.outerHTML.slice(0, 80))"""


@pytest.mark.slow
async def test_the_board_the_hand_and_the_turn_are_in_view_at_every_size(room, phone):
    async with room.game(phone):
        assert await phone.locator("[data-card]").count() == 8
        for width, height in SIZES:
            await phone.set_viewport_size({"width": width, "height": height})
            await phone.evaluate(TWO_FRAMES)
            wanted = "[data-space], [data-card], [data-confirm], [data-my-turn]"
            assert await phone.evaluate(OUT_OF_VIEW, wanted) == [], (width, height)
            space = await phone.locator("[data-space=b1]").bounding_box()
            assert min(space["width"], space["height"]) >= 32
            size = await phone.locator("[data-space=b1] .index").evaluate("(it) => it.offsetHeight")
            assert size >= 14


@pytest.mark.slow
async def test_a_browser_that_darkens_pages_unasked_leaves_black_suits_readable(room, phone):
    from PIL import Image

    tools = await phone.context.new_cdp_session(phone)
    await tools.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    async with room.game(phone, hand=["2S"]):
        for theme in ("light", "dark"):
            await phone.emulate_media(color_scheme=theme)
            for spade in ("[data-space=c1]", "[data-card='2S']"):
                picture = Image.open(BytesIO(await phone.locator(spade).first.screenshot()))
                shades = sorted(picture.convert("L").tobytes())
                darkest, lightest = shades[len(shades) // 20], shades[-len(shades) // 20]
                assert darkest < 90 and lightest > 200, (theme, spade)


@pytest.mark.slow
@pytest.mark.skipif(not AXE.exists(), reason="needs `npm install --prefix tests/web/js`")
@pytest.mark.parametrize("theme", ["light", "dark"])
async def test_axe_finds_nothing_serious(room, device, theme):
    found = []

    async def check(page, screen):
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text(encoding="utf-8"))
        result = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")
        assert result["passes"]
        found.extend(
            (screen, violation["id"], node["html"][:90], node["failureSummary"][-160:])
            for violation in result["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"][:3]
        )

    phone, owner = [await device(color_scheme=theme) for _ in range(2)]
    television = await device(TELEVISION, color_scheme=theme)
    async with room.laptop(players=4, guests=["Linus"], chips=["b1 c1 d1", "e5 f6"]) as ada:
        await phone.goto(ada.join.partition("#")[0])
        await shows(phone, "Come in")
        await check(phone, "code")
        await sit_down(phone, ada.join, "Grace")
        for page, link in ((owner, ada.mine), (television, ada.board)):
            await page.goto(link)
            await shows(page, "Grace")
            await check(page, "lobby")
        for action in ("bots", "begin"):
            await ada.evening.do(action)
        while len(ada.company.moves) < 6:
            await ada.company.advance()
        await phone.locator("[data-my-turn]").wait_for()
        await check(phone, "game")
        await aim(phone)
        await check(phone, "aiming")
        await check(television, "shared game")
        for name in ("Menu", "Chat and news"):
            await button(phone, name).tap()
            await check(phone, name)
            await button(phone, "Close").tap()
        await from_menu(phone, "The discards")
        await check(phone, "sheet")
        await button(phone, "Close").tap()
        await ada.company.play_out()
        await button(phone, "Rematch").wait_for()
        await check(phone, "result")
        await button(phone, "Watch it again").tap()
        await phone.get_by_role("slider").wait_for()
        await check(phone, "replay")
    assert not found, "\n".join(map(str, found))
