"""What the page does over HTTP, without a browser. For the tests and the benchmark.

It shares no code with the product. Its Noise is that of the `noiseprotocol` package.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp
from noise.connection import NoiseConnection

LIMIT = 120
BLOCK = 1024


class PageChannel:
    """As a context, an open channel to the laptop of this link, on which no pass has been shown."""

    def __init__(self, link):
        parts = urlsplit(link)
        self.origin = f"{parts.scheme}://{parts.netloc}"
        self.path = ""
        """Where its messages are posted."""
        self.model = {}
        self.events = []
        """The line of each update, padding and all."""
        self.answers = []
        self.heartbeats = 0
        self.ended = False
        self._news = asyncio.Condition()
        self._asking = asyncio.Lock()
        self._noise = NoiseConnection.from_name(b"Noise_NN_25519_ChaChaPoly_SHA256")
        self._noise.set_as_initiator()
        self._noise.set_prologue(b"p2p-sequence phones 1")
        self._noise.start_handshake()

    async def __aenter__(self):
        self._http = aiohttp.ClientSession(
            self.origin,
            headers={"Origin": self.origin},
            connector=aiohttp.TCPConnector(ssl=False),
            timeout=aiohttp.ClientTimeout(),
        )
        self._reader = asyncio.create_task(self._follow())
        try:
            await self._get_in()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        self._reader.cancel()
        await asyncio.wait([self._reader])
        await self._http.close()

    async def _get_in(self):
        await self.until(lambda _: self.path)

    async def _follow(self):
        greeting, unfinished = bytes(self._noise.write_message()), b""
        with suppress(aiohttp.ClientError, asyncio.IncompleteReadError):
            async with self._http.post("/channel", data=greeting, raise_for_status=True) as stream:
                payload = self._noise.read_message(await _next_message(stream.content))
                self.path = f"/channel/{json.loads(payload)['channel']}"
                while True:
                    await self._tell()
                    piece = self._noise.decrypt(await _next_message(stream.content))
                    self.heartbeats += not piece
                    *lines, unfinished = (unfinished + piece).split(b"\n")
                    for line in lines:
                        self._hear(line + b"\n")
        self.ended = True
        await self._tell()

    def _hear(self, line):
        match json.loads(line):
            case {"answer": answer}:
                self.answers.append(answer)
            case {"model": changed}:
                self.model = updated(self.model, changed)
                self.events.append(line)

    async def _tell(self):
        async with self._news:
            self._news.notify_all()

    async def until(self, condition):
        async with asyncio.timeout(LIMIT), self._news:
            await self._news.wait_for(lambda: condition(self.model) or self.ended)
        if not (found := condition(self.model)):
            raise ConnectionError("the stream has ended")
        return found

    def seal(self, request):
        """The next message. Bytes are sealed as they are, and anything else as JSON."""
        text = request if isinstance(request, bytes) else json.dumps(request).encode()
        return self._noise.encrypt(text + b" " * (-len(text) % BLOCK))

    async def post(self, message):
        """Returns the HTTP status."""
        async with self._http.post(self.path, data=message) as response:
            return response.status

    async def ask(self, request):
        async with self._asking:
            asked = len(self.answers)
            if (status := await self.post(self.seal(request))) != 204:
                raise ConnectionError(f"the message was turned away with status {status}")
            return (await self.until(lambda _: self.answers[asked:]))[0]


async def _next_message(stream):
    return await stream.readexactly(int.from_bytes(await stream.readexactly(2), "big"))


def updated(model, changed):
    if hand := changed.get("hand"):
        legal = [_on_space(each, space) for each in hand["legal"] for space in each["spaces"]]
        changed = changed | {"hand": hand | {"legal": legal}}
    return _patched(model, changed)


def _patched(old, patch):
    if isinstance(old, dict) and isinstance(patch, dict):
        return old | {name: _patched(old.get(name), value) for name, value in patch.items()}
    if isinstance(patch, list) and old and isinstance(old[0], dict):
        return [old[item] if isinstance(item, int) else item for item in patch]
    return patch


def _on_space(pattern, space):
    legal = {name: value for name, value in pattern.items() if name != "spaces"}
    texts = {name: legal[name].replace("@", space) for name in ("move", "label") if space}
    return legal | texts | {"space": space}


class WebClient(PageChannel):
    """Give it any of the three links. As a context, it shows its pass and follows its model."""

    def __init__(self, link, secret=None):
        super().__init__(link)
        parts = urlsplit(link)
        self.secret = secret or secrets.token_hex(16)
        role = parts.path.strip("/")
        self.shown = f"{role}.{parts.fragment}" if role else f"phone.{parts.fragment}.{self.secret}"

    async def _get_in(self):
        await super()._get_in()
        if refusal := (await self.ask({"want": "models", "pass": self.shown})).get("refusal"):
            raise ConnectionError(refusal)
        await self.until(lambda model: model)

    def action(self, name, seat=None):
        named = (each for each in self.model["actions"] if each["name"] == name)
        return next((each for each in named if seat in (None, each["seat"])), None)

    async def send(self, action, value=""):
        """Returns the refusal, if any."""
        request = {"want": "act", "name": action["name"], "subject": action["subject"]}
        return (await self.ask(request | {"value": value, "confirmed": True})).get("refusal")

    async def history(self):
        return await self.ask({"want": "history"})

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
