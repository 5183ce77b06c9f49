"""What the page does over HTTP, without a browser. For the tests and the benchmark."""

import asyncio
import json
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp

LIMIT = 120


class WebClient:
    """Give it any of the three links. As a context, it follows its model."""

    def __init__(self, link, secret=None):
        parts = urlsplit(link)
        self.origin = f"{parts.scheme}://{parts.netloc}"
        self.secret = secret or secrets.token_hex(16)
        role = parts.path.strip("/")
        shown = f"{role}.{parts.fragment}" if role else f"phone.{parts.fragment}.{self.secret}"
        self.headers = {"Authorization": f"Bearer {shown}", "Origin": self.origin}
        self.model = {}
        self.events = []
        """The bytes of each, but for the heartbeats."""
        self.ended = False
        self._news = asyncio.Condition()

    async def __aenter__(self):
        self._http = aiohttp.ClientSession(
            self.origin,
            headers=self.headers,
            connector=aiohttp.TCPConnector(ssl=False),
            timeout=aiohttp.ClientTimeout(),
            read_bufsize=1 << 20,
        )
        self._reader = asyncio.create_task(self._follow())
        await self.until(lambda model: model)
        return self

    async def __aexit__(self, *_):
        self._reader.cancel()
        await asyncio.wait([self._reader])
        await self._http.close()

    async def _follow(self):
        with suppress(aiohttp.ClientError):
            async with self._http.get("/api/models", raise_for_status=True) as response:
                async for line in response.content:
                    if line.startswith(b"data:"):
                        self.model = self.model | json.loads(line[5:])
                        self.events.append(line)
                        await self._tell()
        self.ended = True
        await self._tell()

    async def _tell(self):
        async with self._news:
            self._news.notify_all()

    async def until(self, condition):
        async with asyncio.timeout(LIMIT), self._news:
            await self._news.wait_for(lambda: condition(self.model) or self.ended)
        if not (found := condition(self.model)):
            raise ConnectionError("the stream has ended")
        return found

    def action(self, name, seat=None):
        named = (each for each in self.model["actions"] if each["name"] == name)
        return next((each for each in named if seat in (None, each["seat"])), None)

    async def send(self, action, value=""):
        """Returns the refusal, if any."""
        body = {key: action[key] for key in ("name", "subject")}
        body |= {"value": value, "confirmed": True}
        async with self._http.post("/api/act", json=body) as response:
            return (await response.json()).get("refusal")

    async def history(self):
        async with self._http.get("/api/history", raise_for_status=True) as response:
            return await response.read()

    async def do(self, name, value="", seat=None):
        action = await self.until(lambda _: self.action(name, seat))
        if refusal := await self.send(action, value):
            raise RuntimeError(refusal)
        return action

    async def move(self):
        """Waits for its turn, makes the first legal move, and waits to see it made."""
        await self.until(lambda _: self.action("move"))
        made = await self.do("move", self.model["hand"]["legal"][0]["move"])
        await self.until(lambda _: self.action("move") != made)
