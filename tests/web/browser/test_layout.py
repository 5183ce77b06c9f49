"""Every screen at every size, with twelve long names and a full chat.

With LAYOUT_PICTURES set to a folder, a picture of each is left there to be looked at.
"""

import os
from pathlib import Path

import pytest

from p2p_sequence.presenter.viewer import OWNER, Viewer
from scripts.chromium import PHONE, TELEVISION, aim, sit_down, take_turn
from tests.presenter.evenings import settle
from tests.web.browser.room import IN_THE_ROOM, button, from_menu, shows

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]

LEGIBILITY = (Path(__file__).parents[1] / "js/legibility.js").read_text(encoding="utf-8")
HELD = [PHONE, (320, 568), (390, 844), (844, 390), (568, 240), (820, 1180), (1280, 720)]
ON_THE_WALL = [(960, 540), (1280, 720), TELEVISION]
NAMES = [
    *(f"Wolfeschlegelstein {letter}" for letter in "ABCDEFGH"),
    *("אלכסנדרה בן־דוד כהן", "عبد الرحمن بن محمد", "W" * 20, "Maximiliane Sørensen"),
]
CHAT = "The pizza has come, so wait for me! " * 5
FEED = "#feed p", "#feed"
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Inspector:
    def __init__(self):
        self.faults = []

    async def look(self, page, screen, sizes=HELD):
        for width, height in sizes:
            await page.set_viewport_size({"width": width, "height": height})
            await self._look(page, f"{screen} {width}x{height}")
        await page.set_viewport_size(dict(zip(("width", "height"), sizes[0], strict=True)))
        if sizes is HELD:
            tools = await page.context.new_cdp_session(page)
            await tools.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
            await self._look(page, f"{screen} in large type")
            await tools.send("Page.setFontSizes", {"fontSizes": {"standard": 16}})
            await tools.detach()

    async def look_at_the_wall(self, television, screen):
        """Nobody can scroll it, or open the chat."""
        for size in ON_THE_WALL:
            await self.look(television, screen, [size])
            newest, feed = [await television.locator(it).first.bounding_box() for it in FEED]
            if newest["x"] > feed["x"] + 1:
                self.faults.append(f"{screen} {size}: no room for the newest chat")

    async def look_inside(self, page, opener, *, in_the_menu=True):
        await (from_menu(page, opener) if in_the_menu else button(page, opener).tap())
        await page.locator("#dialog-title:not(:empty)").wait_for()
        await self.look(page, opener)
        await page.keyboard.press("Escape")

    async def _look(self, page, name):
        await page.evaluate(TWO_FRAMES)
        found = await page.evaluate(f"() => {{ {LEGIBILITY}; return illegible(); }}")
        self.faults += (f"{name}: {fault[:110]}" for fault in found[:4])
        if folder := os.environ.get("LAYOUT_PICTURES"):
            await page.screenshot(path=Path(folder, f"{name}.png"))


async def test_nothing_is_clipped_overlapped_or_out_of_reach(room, device):
    inspector, page, latecomer = Inspector(), await device(), await device()
    owner, television = await device(), await device(TELEVISION)
    script = {"players": 12, "teams": 3, "target": 1, "chips": ["b1 c1 d1"], "hand": ["5S"]}
    async with room.laptop(name=NAMES[0], dealer=8, best_of=3, **script) as ada:
        await page.goto(ada.join.partition("#")[0])
        await shows(page, "Come in")
        await inspector.look(page, "code")
        guests = [Viewer("phone", name) for name in NAMES[1:-1]]
        for guest in guests:
            ada.evening.attach(guest, lambda: None)
            await ada.evening.do("sit", guest.id, viewer=guest)
        await page.goto(ada.join)
        await shows(page, "Your name")
        await inspector.look(page, "sitting down")
        await sit_down(page, ada.join, NAMES[-1])
        for guest in guests:
            await ada.evening.do("say", CHAT, viewer=guest)
        await owner.goto(ada.mine)
        await television.goto(ada.board)
        await latecomer.goto(ada.join)
        await latecomer.get_by_label("Your name").fill("Latecomer Sørensen")
        await button(latecomer, "Wait for a seat").tap()
        await shows(television, "Waiting for a seat")
        await ada.evening.do("say", CHAT)
        await inspector.look(page, "lobby")
        await inspector.look(owner, "the owner's lobby")
        await inspector.look_at_the_wall(television, "shared lobby")
        await inspector.look_inside(page, "Chat and news", in_the_menu=False)
        await inspector.look_inside(page, "Help", in_the_menu=False)
        await from_menu(owner, "Change the table")
        await inspector.look(owner, "form")
        await owner.get_by_role("button", name="Back", exact=True).tap()

        await ada.evening.do("begin")
        await ada.company.at_rest()
        await ada.company.advance()
        await ada.company.advance()
        await ada.evening.do("say", CHAT)
        await aim(page)
        await inspector.look(page, "my turn")
        await inspector.look(latecomer, "no seat")
        await inspector.look_at_the_wall(television, "shared game")
        await inspector.look_inside(page, "Menu", in_the_menu=False)
        for sheet in ("Players", "The discards", "Everything so far", "Invite someone"):
            await inspector.look_inside(page, sheet)
        await inspector.look_inside(latecomer, "Take a seat", in_the_menu=False)

        await take_turn(page)
        await shows(page, "Waiting for")
        await ada.company.advance("5S e1")
        await ada.company.ended()
        for guest in guests[:4]:
            await ada.evening.do("rematch", viewer=guest)
        await ada.evening.do("say", CHAT)
        await button(page, "Next game").wait_for()
        await inspector.look(page, "result")
        await inspector.look_at_the_wall(television, "shared result")
        await button(page, "Watch it again").tap()
        await page.get_by_role("slider").fill("2")
        await inspector.look(page, "replay")
        ada.evening.act(OWNER, "lobby")
        await ada.evening.do("shuffle_teams")
        await ada.evening.do("say", CHAT)
        await settle()
        await inspector.look_at_the_wall(television, "shared lobby with a score")
    assert not inspector.faults, "\n".join(inspector.faults)


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ({"height": "0.5em", "overflow": "hidden"}, "clipped"),
        ({"position": "relative", "left": "90vw"}, "clipped"),
        ({"position": "relative", "top": "1.3em"}, "overlapped"),
    ],
)
async def test_the_inspection_sees_a_fault(room, phone, style, fault):
    inspector = Inspector()
    async with room.laptop() as ada:
        await phone.goto(ada.join)
        await shows(phone, "Your name")
        await phone.locator("#title").evaluate("(it, to) => Object.assign(it.style, to)", style)
        await inspector.look(phone, "spoilt", [PHONE])
    assert any(fault in each for each in inspector.faults)
