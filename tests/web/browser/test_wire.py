"""What crosses the Wi-Fi for a real browser, and what the page does when that is disturbed."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest

from p2p_sequence.presenter.viewer import OWNER
from scripts.chromium import sit_down, take_turn
from tests.presenter.evenings import HAND, until
from tests.web.browser.room import IN_THE_ROOM, button, from_menu, shows
from tests.web.browser.wiretap import wiretap
from tests.web.laptop import LIMIT, laptop

pytestmark = [*IN_THE_ROOM, pytest.mark.slow]

OUT_OF_VIEW = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@asynccontextmanager
async def tapped_game(room, phone):
    """Grace gets in by the short code, through a wiretap, and it is her turn against Linus."""
    async with laptop(hand=HAND) as ada, wiretap(room, ada) as tap:
        ada.evening.act(OWNER, "stand", confirmed=True)
        await phone.goto(tap.origin)
        await phone.get_by_label("Code").fill(ada.links.code)
        await button(phone, "Come in").tap()
        await phone.get_by_label("Your name").wait_for()
        await sit_down(phone, tap.origin, "Grace")
        await ada.company.arrive("Linus")
        await phone.locator("[data-my-turn]").wait_for()
        yield ada, tap


async def say(page, text):
    await button(page, "Chat and news").tap()
    await page.get_by_role("dialog").get_by_role("textbox").fill(text)
    await page.keyboard.press("Enter")


def messages(tap):
    """Each whole request that carried a message of the page's, and its body."""
    head = re.compile(rb"POST /channel/.*?Content-Length: (\d+).*?\r\n\r\n", re.DOTALL)
    for up, _ in tap.connections:
        for found in head.finditer(up):
            end = found.end() + int(found[1])
            yield bytes(up[found.start() : end]), bytes(up[found.end() : end])


async def test_a_capture_of_a_turn_gives_nothing_away_and_does_nothing_when_sent_again(
    room, device
):
    phone, owner = await device(), await device()
    async with tapped_game(room, phone) as (ada, tap):
        assert not await phone.evaluate("isSecureContext")
        await owner.goto(f"{tap.origin}/mine#{ada.server.kept['owner']}")
        await shows(owner, "Waiting for Grace")
        card, space = await take_turn(phone)
        await say(phone, "good luck")
        await shows(phone.get_by_role("dialog"), "good luck")
        await button(phone, "Close").tap()
        await from_menu(phone, "Everything so far")
        await shows(phone.get_by_role("dialog"), "good luck")

        kept = ada.server.kept
        seat = await phone.evaluate("(token) => localStorage[`secret ${token}`]", kept["token"])
        secrets = [kept["token"], kept["owner"], kept["code"], ada.links.code, seat]
        # Anything much shorter would turn up in the ciphertext by chance.
        cards = [form.format(each) for each in HAND for form in ('"card":"{}"', '"move":"{} ')]
        words = ["Grace", "Linus", "good luck", f"{card} {space}", '"legal"', '"want"']
        capture = b"".join(up + down for up, down in tap.connections)
        assert [each for each in secrets + cards + words if each.encode() in capture] == []

        requests, bodies = zip(*messages(tap), strict=True)
        assert len(bodies) >= 7 and {len(body) for body in bodies} == {1024 + 16}
        news = ada.evening.news(OWNER)
        for request in requests:
            reader, writer = await asyncio.open_connection("127.0.0.1", ada.server.port)
            writer.write(request)
            async with asyncio.timeout(LIMIT):
                assert re.match(rb"HTTP/1.1 40[04] ", await reader.read())
            writer.close()
        assert ada.evening.news(OWNER) == news
        handshakes = tap.handshakes
        await button(phone, "Close").tap()
        await ada.company.advance()
        await take_turn(phone)
        await until(lambda: len(ada.company.played()) == 2)
        assert tap.handshakes == handshakes


@pytest.mark.parametrize(
    "meddle",
    [
        lambda piece: piece[:99] + bytes([piece[99] ^ 1]) + piece[100:],
        lambda piece: piece * 2,
        lambda _: b"",
    ],
    ids=["altered", "repeated", "lost"],
)
async def test_a_page_leaves_a_stream_that_was_meddled_with_and_opens_another(room, phone, meddle):
    async with tapped_game(room, phone) as (ada, tap):
        handshakes, tap.meddle = tap.handshakes, meddle
        await ada.company["Linus"].do("say", "good luck")
        await until(lambda: tap.handshakes > handshakes)
        await phone.locator("[data-connection=live]").wait_for()
        await take_turn(phone)
        assert len(await until(ada.company.played)) == 1


async def test_a_line_too_long_to_send_is_refused_and_the_page_goes_on(room, phone):
    async with room.game(phone) as ada:
        await say(phone, "x" * 5000)
        await shows(phone, "too long to send")
        await button(phone, "Close").tap()
        await phone.locator("[data-connection=live]").wait_for()
        await take_turn(phone)
        assert len(await until(ada.company.played)) == 1


async def test_tabs_out_of_view_give_up_their_connections_and_come_back_in_view(room, phone):
    async with room.laptop() as ada:
        tabs = [await phone.context.new_page() for _ in range(5)]
        for tab in tabs:
            await tab.goto(ada.board)
            await shows(tab, ada.links.code)
            await tab.evaluate(OUT_OF_VIEW, True)
        await sit_down(phone, ada.join, "Grace")
        assert await tabs[0].get_by_text("Grace").count() == 0
        await tabs[0].evaluate(OUT_OF_VIEW, False)
        await shows(tabs[0], "Grace")
