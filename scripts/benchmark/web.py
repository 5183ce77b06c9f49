"""Eleven phones and a shared screen at one laptop.

Two of the phones are pages in Chromium. The rest only speak HTTP, since twelve browsers on the
laptop's own cores would measure each other. For the same reason only one page is slowed: Chromium
slows a page by keeping a core busy. So a tap is timed in two legs, each on that page. One is from
its own tap to its request, and the other from the other page's request to its painting of the chip.
"""

import asyncio
from contextlib import AsyncExitStack
from statistics import median

from scripts import chromium
from scripts.benchmark.processes import table
from scripts.web_client import WebClient

PHONES = 11
IDLE_SECONDS = 10
MOVES = 60

# Each page notes when it was last tapped, when it last sent, and when a new chip has been painted.
_WATCH = """() => {
  const now = () => performance.timeOrigin + performance.now();
  addEventListener("pointerup", (event) => {
    window.tapped = performance.timeOrigin + event.timeStamp;
  });
  const send = fetch;
  window.fetch = (...request) => {
    window.sent = now();
    return send(...request);
  };
  window.expectChip = (space) => {
    window.painted = new Promise((done) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(now())));
      });
      const button = document.querySelector(`[data-space="${space}"]`);
      observer.observe(button, { attributeFilter: ["data-team"] });
    });
  };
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


async def tap_to_screen(mover, other):
    """The two legs in milliseconds, or None for a move that changes no space."""
    _, space = await chromium.aim(mover)
    if space:
        await other.evaluate("(space) => expectChip(space)", space)
    # A person takes a moment to reach the button, and by then the other pages are at rest.
    await asyncio.sleep(1)
    await mover.tap("[data-confirm]")
    if not space:
        return None
    painted = await other.evaluate("painted")
    tapped, sent = await mover.evaluate("[tapped, sent]")
    return sent - tapped, painted - sent


async def play(laptop, screen, players):
    """`players` are by name. Returns the slowed page's two legs, and the laptop's memory."""
    slow, fast = players["slow"], players["fast"]
    sending, receiving, made = [], [], 0
    while made < MOVES and screen.model["stage"] == "game":
        seats = screen.model["table"]["seats"]
        mover = players.get(next(seat["name"] for seat in seats if seat["moving"]))
        if mover:
            # The laptop exits when the game ends, which it cannot while a phone must move.
            memory = laptop.peak_memory()
        if isinstance(mover, WebClient):
            await mover.move()
        elif mover is slow and (legs := await tap_to_screen(slow, fast)):
            sending.append(legs[0])
        elif mover is fast and (legs := await tap_to_screen(fast, slow)):
            receiving.append(legs[1])
        await screen.until(lambda model, made=made: moves_made(model) != made)
        made = moves_made(screen.model)
    return (sending, receiving), memory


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
        players = {name: await chromium.new_device(browser) for name in ("slow", "fast")}
        size = await first_load(players["slow"], links["join"])
        for name, page in players.items():
            await chromium.sit_down(page, links["join"], name)
            await page.evaluate(_WATCH)
        while len(players) < PHONES:
            name = f"phone{len(players)}"
            players[name] = await stack.enter_async_context(WebClient(links["join"]))
            await players[name].do("sit", name)
        await screen.until(lambda model: model["stage"] == "game")
        await asyncio.sleep(2)
        before = laptop.cpu()
        await asyncio.sleep(IDLE_SECONDS)
        idle = (laptop.cpu() - before) / IDLE_SECONDS
        await slow_down(players["slow"])
        return size, *await play(laptop, screen, players), idle


def rows():
    """Each is the work and its figure. There are none without Chromium."""
    if not chromium.find_chromium():
        return
    size, legs, memory, idle = asyncio.run(measure())
    least, middle, most = (round(sum(map(pick, legs))) for pick in (min, median, max))
    yield "A phone's first load", f"{size / 1000:.0f} KB"
    yield (
        "From a tap to another phone's screen, slowed four times",
        f"{middle} ms ({least} to {most})",
    )
    yield "Eleven phones and a shared screen: the laptop's memory", f"{memory / 1e6:.0f} MB"
    yield "The same: its CPU while waiting", f"{idle * 100:.2f}%"
