"""The pictures of a phone and of the shared screen, taken from a real game against two bots.

`scripts.picture` calls `main`, which runs this module again in a network namespace, so that the
pictures show the kind of address that a home has. That needs Linux.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image

from scripts import chromium

DOCS = Path(__file__).parents[1] / "docs"
ADDRESS = "192.168.1.20"
LEAST_CHIPS = 28


async def save(page, name):
    # The chips have landed and the sequences have lit up by then.
    await asyncio.sleep(2)
    image = Image.open(BytesIO(await page.screenshot())).convert("RGB")
    image.quantize(256, Image.Quantize.FASTOCTREE).save(DOCS / name, optimize=True)


@contextmanager
def laptop():
    """Gives its links."""
    table = "--players 3 --bots 1 --sequences 3 --auto easy --level easy --name Ada --web --json"
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "p2p_sequence", "host", *table.split()]
        command += ["--no-discovery", "--bind", ADDRESS, "--data-dir", folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                events = map(json.loads, process.stdout)
                yield next(event for event in events if event["event"] == "web")
            finally:
                process.kill()


async def take_pictures(links):
    async with chromium.chromium() as browser:
        phone = await chromium.new_device(browser, (390, 800), device_scale_factor=1.5)
        await chromium.sit_down(phone, links["join"], "Grace")
        chips, lines = phone.locator("[data-space][data-team]"), phone.locator(".lines line")
        while True:
            card, space = await chromium.aim(phone)
            plain = space and not card.startswith("J")
            if plain and await chips.count() >= LEAST_CHIPS and await lines.count():
                break
            await chromium.confirm(phone)
        await save(phone, "phone.png")
        screen = await chromium.new_device(browser, (1280, 720), color_scheme="dark")
        await screen.goto(links["board"])
        await screen.locator(".qr").wait_for()
        await save(screen, "shared-screen.png")


def main():
    if not chromium.find_chromium():
        raise SystemExit("The pictures of the page need Chromium on the PATH, and Playwright.")
    network = f'ip link set lo up && ip address add {ADDRESS} dev lo && exec "$@"'
    inside = sys.executable, "-m", "scripts.web_pictures"
    subprocess.run(["unshare", "-rn", "sh", "-c", network, "sh", *inside], check=True)


if __name__ == "__main__":
    with laptop() as links:
        asyncio.run(take_pictures(links))
