"""The pictures of a phone and of the shared screen, taken from a real game against two bots."""

import asyncio
from io import BytesIO
from pathlib import Path

from PIL import Image

from scripts import chromium
from scripts.benchmark.processes import table

DOCS = Path(__file__).parents[1] / "docs"
LEAST_CHIPS = 28


async def save(page, name):
    # The chips have landed and the sequences have lit up by then.
    await asyncio.sleep(2)
    image = Image.open(BytesIO(await page.screenshot())).convert("RGB")
    image.quantize(256, Image.Quantize.FASTOCTREE).save(DOCS / name, optimize=True)


async def take_pictures():
    async with table() as laptops, chromium.chromium() as browser:
        flags = "--players", 3, "--bots", 1, "--sequences", 3, "--auto", "normal", "--no-discovery"
        laptop = await laptops.launch("host", *flags, "--web", name="Ada")
        links = await laptop.wait_for("web")
        phone = await chromium.new_device(browser, (390, 800), device_scale_factor=1.5)
        await chromium.sit_down(phone, links["join"], "Grace")
        chips, lines = phone.locator("[data-space][data-team]"), phone.locator(".lines line")
        await chromium.aim(phone)
        while await chips.count() < LEAST_CHIPS or not await lines.count():
            await phone.tap("[data-confirm]")
            await chromium.aim(phone)
        await save(phone, "phone.png")
        screen = await chromium.new_device(browser, (1280, 720), color_scheme="dark")
        await screen.goto(links["board"])
        await screen.locator(".qr").wait_for()
        await save(screen, "shared-screen.png")


def main():
    if not chromium.find_chromium():
        raise SystemExit("The pictures of the page need Chromium on the PATH, and Playwright.")
    asyncio.run(take_pictures())


if __name__ == "__main__":
    main()
