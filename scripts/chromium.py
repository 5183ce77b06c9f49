"""Chromium under Playwright, for the tests, the benchmark and the pictures."""

import shutil
from contextlib import asynccontextmanager
from importlib.util import find_spec

REACHABLE = "127.0.0.1", "10.7.0.*", "192.168.1.20"
"""Loopback, and the networks that the tests and the pictures make for themselves."""
# Without these it calls its maker's servers at every start.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + ", EXCLUDE ".join(REACHABLE),
]
PHONE = 360, 640
TELEVISION = 1920, 1080
LIMIT_MS = 120_000


def find_chromium():
    """None if it or Playwright is not installed."""
    return find_spec("playwright") and (
        shutil.which("chromium") or shutil.which("chromium-browser")
    )


@asynccontextmanager
async def chromium(executable=None):
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=executable or find_chromium(), args=FLAGS
        )
        try:
            yield browser
        finally:
            await browser.close()


async def new_device(browser, size=PHONE, **options):
    """A page with storage of its own. Anything narrower than a laptop has a touch screen."""
    width, height = size
    touch = width < 1000
    context = await browser.new_context(
        viewport={"width": width, "height": height}, has_touch=touch, is_mobile=touch, **options
    )
    context.set_default_timeout(LIMIT_MS)
    return await context.new_page()


async def sit_down(page, link, name):
    await page.goto(link)
    await page.get_by_label("Your name").fill(name)
    await page.get_by_role("button", name="Sit down").tap()
    await page.get_by_label("Your name").wait_for(state="detached")


# A player of sorts, who sees only the page: the card and the space that best lengthen a line.
CHOOSE = """() => {
  const spaces = [...document.querySelectorAll("[data-space]")];
  const team = document.querySelector("#my-chip [data-team]").dataset.team;
  const worth = (space) => {
    const at = spaces.indexOf(space);
    let total = 0;
    for (const [down, right] of [[0, 1], [1, 0], [1, 1], [1, -1]]) {
      for (let start = -4; start <= 0; start++) {
        const five = [0, 1, 2, 3, 4].map((step) => {
          const row = Math.floor(at / 10) + down * (start + step);
          const column = (at % 10) + right * (start + step);
          return column >= 0 && column < 10 && spaces[row * 10 + column];
        });
        if (five.some((each) => !each || (each.dataset.team ?? team) !== team)) continue;
        const held = five.filter(({ dataset }) => dataset.team || dataset.suit === "corner");
        total += 6 ** held.length;
      }
    }
    return total;
  };
  const moves = [];
  const putDown = () => dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  for (const button of document.querySelectorAll("[data-card]")) {
    putDown();
    button.click();
    const { card } = button.dataset;
    const lit = [...document.querySelectorAll("[data-lit]")];
    moves.push(...lit.map((space) => [worth(space), card, space.dataset.space]));
    const ready = !document.querySelector("[data-confirm]").disabled;
    if (ready && !lit.length) moves.push([9, card, null]);
  }
  putDown();
  return moves.sort((a, b) => b[0] - a[0])[0].slice(1);
}"""


async def aim(page):
    """Waits for this phone's turn, and taps a card and its space. Returns both."""
    await page.locator("[data-my-turn]").wait_for()
    card, space = await page.evaluate(CHOOSE)
    await page.locator(f"[data-card='{card}']").first.tap()
    if space:
        await page.tap(f"[data-space='{space}']")
    return card, space


async def confirm(page):
    """The page sends a move before it draws, so for an instant it still shows my turn."""
    await page.tap("[data-confirm]")
    await page.evaluate("() => new Promise((drawn) => setTimeout(drawn))")


async def take_turn(page):
    aimed = await aim(page)
    await confirm(page)
    return aimed
