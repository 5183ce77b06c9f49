"""A game in Firefox or WebKit, neither of which Playwright can drive as the system has them.

It is run as a program in the phones' namespace, where the browser's own port is:
`python -m tests.web.browser.other_browsers BROWSER LINK FOLDER`. It sits down, opens a second tab,
plays there by real clicks until the game is over, and prints the result that the page shows.
"""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager, suppress
from glob import glob
from itertools import count
from pathlib import Path

import aiohttp

from scripts.chromium import CHOOSE

PORT = 4444
LIMIT = 120
PROGRAMS = {"firefox": ("firefox-esr",), "webkit": ("WebKitWebDriver", "xvfb-run")}

_FIREFOX_STAYS_HOME = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
}


async def eventually(attempt):
    async with asyncio.timeout(LIMIT):
        while True:
            with suppress(aiohttp.ClientConnectionError):
                if found := await attempt():
                    return found
            await asyncio.sleep(0.05)


@asynccontextmanager
async def running(*command, **environment):
    process = await asyncio.create_subprocess_exec(
        *map(str, command), stdout=sys.stderr, env=os.environ | environment, process_group=0
    )
    try:
        yield
    finally:
        os.killpg(process.pid, 9)
        await process.wait()


class Firefox:
    """By WebDriver BiDi."""

    def __init__(self, socket):
        self._socket, self._numbers, self._tab = socket, count(), None

    @classmethod
    @asynccontextmanager
    async def started(cls, http, folder):
        lines = (f"user_pref({json.dumps(list(it))[1:-1]});" for it in _FIREFOX_STAYS_HOME.items())
        (folder / "user.js").write_text("\n".join(lines))
        flags = "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", PORT
        async with running("firefox-esr", *flags, HOME=str(folder)):
            browser = cls(await eventually(lambda: _websocket(http)))
            await browser._ask("session.new", capabilities={})
            yield browser

    async def _ask(self, method, **parameters):
        number = next(self._numbers)
        await self._socket.send_json({"id": number, "method": method, "params": parameters})
        while (answer := await self._socket.receive_json()).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    async def open_tab(self, link):
        self._tab = (await self._ask("browsingContext.create", type="tab"))["context"]
        size = {"width": 390, "height": 740}
        await self._ask("browsingContext.setViewport", context=self._tab, viewport=size)
        await self._ask("browsingContext.navigate", context=self._tab, url=link, wait="complete")

    async def run(self, expression):
        script = {"expression": f"JSON.stringify({expression}) ?? 'null'", "awaitPromise": False}
        answer = await self._ask("script.evaluate", target={"context": self._tab}, **script)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    async def perform(self, actions):
        await self._ask("input.performActions", context=self._tab, actions=actions)


async def _websocket(http):
    with suppress(aiohttp.WSServerHandshakeError):
        return await http.ws_connect("/session", max_msg_size=0)


class WebKit:
    """By classic WebDriver, on a display of its own."""

    def __init__(self, http):
        self._http, self._session = http, "/session"

    @classmethod
    @asynccontextmanager
    async def started(cls, http, folder):
        # Without this its window stays wider than a phone.
        (style := folder / ".config/gtk-3.0/gtk.css").parent.mkdir(parents=True)
        style.write_text("* {min-width: 0; padding: 0; margin: 0}")
        (binary,) = glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[-1:]
        options = {"webkitgtk:browserOptions": {"binary": binary, "args": ["--automation"]}}
        display = "xvfb-run", "-a", "-f", folder / "xauth", "-s", "-screen 0 800x900x24"
        async with running(*display, "WebKitWebDriver", f"--port={PORT}", HOME=str(folder)):
            browser, wanted = cls(http), {"alwaysMatch": options}
            session = await eventually(lambda: browser._ask("", capabilities=wanted))
            browser._session += f"/{session['sessionId']}"
            yield browser

    async def _ask(self, path, **body):
        async with self._http.post(self._session + path, json=body) as response:
            answer = (await response.json())["value"]
        assert response.ok, answer
        return answer

    async def open_tab(self, link):
        await self._ask("/window", handle=(await self._ask("/window/new", type="window"))["handle"])
        await self._ask("/window/rect", width=390, height=800)
        await self._ask("/url", url=link)

    async def run(self, expression):
        return await self._ask("/execute/sync", script=f"return {expression}", args=[])

    async def perform(self, actions):
        await self._ask("/actions", actions=actions)


async def click(browser, selector):
    """Once it is there, enabled and on top."""
    find = f"""((it) => {{
      const box = it?.getBoundingClientRect();
      const at = it && [box.x + 12, box.y + box.height / 2].map(Math.round);
      return it && !it.disabled && it.contains(document.elementFromPoint(...at)) && at;
    }})(document.querySelector({json.dumps(selector)}))"""
    x, y = await eventually(lambda: browser.run(find))
    presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    steps = [{"type": "pointerMove", "x": x, "y": y, "duration": 0}, *presses]
    await browser.perform([{"type": "pointer", "id": "mouse", "actions": steps}])


async def play(browser, link):
    await browser.open_tab(link)
    await click(browser, "form input")
    keys = [{"type": kind, "value": key} for key in "Grace" for kind in ("keyDown", "keyUp")]
    await browser.perform([{"type": "key", "id": "keyboard", "actions": keys}])
    await click(browser, "form button")
    await eventually(lambda: browser.run("!!document.querySelector('[data-card]')"))
    await browser.open_tab(link)
    awaited = "document.querySelector('[data-my-turn], #outcome h2')?.localName"
    while await eventually(lambda: browser.run(awaited)) != "h2":
        card, space = await browser.run(f"({CHOOSE})()")
        await click(browser, f"[data-card='{card}']")
        if space:
            await click(browser, f"[data-space='{space}']")
        await click(browser, "[data-confirm]")
    return await browser.run("document.querySelector('#outcome h2').textContent")


async def main(name, link, folder):
    kind = {"firefox": Firefox, "webkit": WebKit}[name]
    async with (
        aiohttp.ClientSession(
            f"http://127.0.0.1:{PORT}", timeout=aiohttp.ClientTimeout(LIMIT)
        ) as http,
        kind.started(http, folder) as browser,
    ):
        print(await play(browser, link))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], Path(sys.argv[3])))
