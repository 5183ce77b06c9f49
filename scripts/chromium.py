"""Chromium under Playwright, for the tests, the benchmark and the pictures."""

import shutil
from contextlib import asynccontextmanager
from importlib.util import find_spec

# Without these it calls its maker's servers at every start. The last lets it look up no name.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 10.7.0.*",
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
