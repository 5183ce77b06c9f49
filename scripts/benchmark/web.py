"""Eleven phones and a shared screen at one laptop.

One phone is a page in Chromium. The rest only speak HTTP, since twelve browsers on the laptop's own
cores would measure each other, and Chromium slows a page by keeping a core busy. So a tap is timed
in two legs, each on that page. One is from its own tap until its request leaves. The other is from
the request of the phone before it to its painting of that chip. No phone waits longer for a move
than this one: it is the last to be sent it, and has its own turn and a new card to draw as well.

What sealing adds is far less than one tap differs from the next, and the channel cannot be turned
off. So the same work is timed by itself, in the same run and on the same slowed page.
"""

import asyncio
import time
from contextlib import AsyncExitStack
from statistics import median, median_high

from p2p_sequence.web.channel import BLOCK
from p2p_sequence.web.noise import Cipher
from scripts import chromium
from scripts.benchmark.processes import table
from scripts.web_client import WebClient

PHONES = 11
IDLE_SECONDS = 10
MOVES = 72
SEALINGS = 21
REST = 1
"""Seconds that a person takes to reach the button. By then the other pages are at rest."""

# The page notes when it was last tapped, and when a new chip and its own turn have been painted.
_WATCH = """() => {
  addEventListener("pointerup", (event) => (window.tapped = event.timeStamp), true);
  window.expectRequest = () => {
    window.requested = new Promise((done) => {
      const observer = new PerformanceObserver((entries) => {
        observer.disconnect();
        done(entries.getEntries()[0].requestStart - tapped);
      });
      observer.observe({ type: "resource" });
    });
  };
  const whenPainted = (selector, attribute) =>
    new Promise((done) => {
      const note = () => scheduler.postTask(() => done(Date.now()), { priority: "user-blocking" });
      const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(note);
      });
      observer.observe(document.querySelector(selector), { attributeFilter: [attribute] });
    });
  window.expectChip = (space) => {
    const chip = whenPainted(`[data-space="${space}"]`, "data-team");
    window.painted = Promise.all([chip, whenPainted("#bar", "data-my-turn")]);
  };
}"""

# The page's own modules, as warm as the game has left them, seal a move and open an update.
_SEAL = """async ([move, update]) => {
  const { Cipher } = await import("/js/crypto/noise.js");
  const key = new Uint8Array(32);
  const sealed = new Cipher(key).seal(new TextEncoder().encode("{}".padEnd(update)));
  await new Promise((done) => setTimeout(done, 200));
  const start = performance.now();
  new Cipher(key).seal(new Uint8Array(move));
  JSON.parse(new TextDecoder().decode(new Cipher(key).unseal(sealed)));
  return performance.now() - start;
}"""


async def first_load(page, link):
    """Every byte that came over the wire until the page was idle, headers and model included."""
    tools = await page.context.new_cdp_session(page)
    sizes = {}

    def received(event):
        sizes[event["requestId"]] = sizes.get(event["requestId"], 0) + event["encodedDataLength"]

    def finished(event):
        sizes[event["requestId"]] = event["encodedDataLength"]

    tools.on("Network.dataReceived", received)
    tools.on("Network.loadingFinished", finished)
    await tools.send("Network.enable")
    await page.goto(link)
    await page.get_by_label("Your name").wait_for()
    await asyncio.sleep(1)
    await tools.detach()
    return sum(sizes.values())


async def slow_down(page):
    tools = await page.context.new_cdp_session(page)
    await tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})


async def tap_to_request(page):
    """In milliseconds."""
    await chromium.aim(page)
    await page.evaluate("expectRequest()")
    await asyncio.sleep(REST)
    await page.tap("[data-confirm]")
    return await page.evaluate("requested")


async def request_to_screen(mover, page):
    """Milliseconds to the chip and to the whole page, or None for a move that changes no space."""
    action = await mover.until(lambda _: mover.action("move"))
    legal = mover.model["hand"]["legal"][0]
    if legal["space"]:
        await page.evaluate("(space) => expectChip(space)", legal["space"])
    await asyncio.sleep(REST)
    sent = time.time()
    await mover.send(action, legal["move"])
    # Asking the page any sooner would give it more to do.
    await asyncio.sleep(REST / 2)
    return legal["space"] and [at - 1000 * sent for at in await page.evaluate("painted")]


async def sealing(page, update):
    """Milliseconds of the page's and the laptop's, for a move whose updates have this length."""
    key = bytes(32)
    sending, receiving, move = Cipher(key), Cipher(key), Cipher(key).seal(bytes(BLOCK))
    start = time.perf_counter()
    receiving.unseal(move)
    for length in (BLOCK, *[update] * (PHONES + 1)):
        sending.seal(bytes(length))
    return 1000 * (time.perf_counter() - start) + await page.evaluate(_SEAL, [BLOCK, update])


async def play(laptop, screen, phones, page):
    """`phones` are by name, and the page sat down after them. Returns its legs, and the memory."""
    *_, neighbour = phones.values()
    sending, receiving, made = [], [], 0
    while made < MOVES and screen.model["stage"] == "game":
        name = next(seat["name"] for seat in screen.model["table"]["seats"] if seat["moving"])
        if name == "page" or name in phones:
            # The laptop exits when the game ends, which it cannot while a phone must move.
            memory = laptop.peak_memory()
        if name == "page":
            sending.append(await tap_to_request(page))
        elif phones.get(name) is neighbour:
            receiving.append(await request_to_screen(neighbour, page))
        elif name in phones:
            await phones[name].move()
        await screen.until(lambda model, made=made: moves_made(model) != made)
        made = moves_made(screen.model)
    return (sending, list(filter(None, receiving))), memory


def moves_made(model):
    return model["moves"][-1]["n"] if model["moves"] else 0


async def measure():
    async with AsyncExitStack() as stack:
        laptops = await stack.enter_async_context(table())
        flags = "--players", PHONES + 1, "--sequences", 4, "--web", 0, "--no-discovery"
        laptop = await laptops.launch("host", "--auto", "easy", *flags)
        links = await laptop.wait_for("web")
        browser = await stack.enter_async_context(chromium.chromium())
        screen = await stack.enter_async_context(WebClient(links["board"]))
        phones = {}
        for name in (f"phone{number}" for number in range(PHONES - 1)):
            phones[name] = await stack.enter_async_context(WebClient(links["join"]))
            await phones[name].do("sit", name)
        page = await chromium.new_device(browser)
        size = await first_load(page, links["join"])
        await chromium.sit_down(page, links["join"], "page")
        await page.evaluate(_WATCH)
        await screen.until(lambda model: model["stage"] == "game")
        await asyncio.sleep(2)
        before = laptop.cpu()
        await asyncio.sleep(IDLE_SECONDS)
        idle = (laptop.cpu() - before) / IDLE_SECONDS
        await slow_down(page)
        seen = len(phones["phone0"].events)
        legs, memory = await play(laptop, screen, phones, page)
        update = median_high(map(len, phones["phone0"].events[seen:]))
        sealings = [await sealing(page, update) for _ in range(SEALINGS)]
        return size, legs, memory, idle, update, median(sealings)


def _sum_of(*legs):
    least, middle, most = (round(sum(map(pick, legs))) for pick in (min, median, max))
    return f"{middle} ms ({least} to {most})"


def rows():
    """Each is the work and its figure. There are none without Chromium."""
    if not chromium.find_chromium():
        return
    size, (sending, receiving), memory, idle, update, sealed = asyncio.run(measure())
    chip, page = (_sum_of(sending, each) for each in zip(*receiving, strict=True))
    yield "A phone's first load", f"{size / 1000:.0f} KB"
    yield "From a tap to its chip on another phone, slowed four times", chip
    yield "The same, until that phone also shows its own turn and its new card", page
    tap = median(sending) + median(chip for chip, _ in receiving)
    yield (
        "What sealing adds to a tap",
        f"{sealed / tap:.0%} of the time to its chip",
    )
    yield "An update to a phone in a game, with its padding", f"{update / 1000:.0f} KB"
    yield "Eleven phones and a shared screen: the laptop's memory", f"{memory / 1e6:.0f} MB"
    yield "The same: its CPU while waiting", f"{idle * 100:.2f}%"
