"""What a page and the laptop say to each other inside one channel.

| The page's `want` | With | The `answer` holds |
|---|---|---|
| `token` | `code` | `token` |
| `models` | `pass` | nothing, and from then on each change comes as a line with `model` |
| `history` | | the sheet of all chat, news and moves |
| `act` | `name`, `subject`, `value`, `confirmed` | nothing |

The last two need a pass to have been shown. Whatever fails is answered with `refusal`, a sentence
to show. A page waits for each answer before it asks again.
"""

import asyncio
import json
import time
from collections.abc import AsyncGenerator
from contextlib import ExitStack, suppress

from p2p_sequence.language import current, speaking
from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.model import Model
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording.page import REFUSALS
from p2p_sequence.web.access import Access, CodeForComputers, TooManyGuesses, WrongCode
from p2p_sequence.web.channel import padded
from p2p_sequence.web.updates import update

HEARTBEAT_SECONDS = 2
"""The longest silence, so that a page can tell a quiet table from a lost connection."""
HEARTBEAT = b""


class Visit:
    def __init__(self, evening: Evening, access: Access, address: str) -> None:
        self.viewer: Viewer | None = None
        """Whose pass the page has shown."""
        self.unsent_answer = b""
        self._evening = evening
        self._access = access
        self._address = address
        self._language = current()
        self._sent: Model | None = None
        self._attachment = ExitStack()
        self._changed = asyncio.Event()
        self._closing = False

    @property
    def player(self) -> str | None:
        """Who this is, if it is the owner or somebody with a seat."""
        if self.viewer and (self.viewer.role == "owner" or (self._sent and self._sent.me)):
            return self.viewer.person
        return None

    def hear(self, line: bytes) -> None:
        try:
            request = json.loads(line)
        except (ValueError, RecursionError):
            request = None
        try:
            with speaking(self._language):
                answer = self._answer(request)
        except Refused as refused:
            answer = {"refusal": str(refused)}
        self.unsent_answer = padded({"answer": answer})
        self._changed.set()

    def close(self) -> None:
        """Ends the lines, after one more with the latest model."""
        self._closing = True
        self._changed.set()

    async def lines(self) -> AsyncGenerator[bytes, None]:
        """Closing this detaches the viewer. Nothing may be heard after that."""
        with self._attachment:
            heartbeat_due = time.monotonic() + HEARTBEAT_SECONDS
            while True:
                self._changed.clear()
                last = self._closing
                lines, self.unsent_answer = self.unsent_answer + self._update(), b""
                if lines or time.monotonic() >= heartbeat_due:
                    heartbeat_due = time.monotonic() + HEARTBEAT_SECONDS
                    yield lines or HEARTBEAT
                if last:
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(heartbeat_due - time.monotonic()):
                        await self._changed.wait()

    def _update(self) -> bytes:
        if self.viewer is None:
            return b""
        with speaking(self._language):
            before, self._sent = self._sent, self._evening.model(self.viewer)
        return update(before, self._sent)

    def _answer(self, request: object) -> object:
        match request, self.viewer:
            case {"want": "token", "code": str(code)}, _:
                return {"token": self._token_for(code)}
            case {"want": "models", "pass": str(shown)}, None:
                self._admit(shown)
                return {}
            case {"want": "history" | "act"}, None:
                raise Refused(REFUSALS["pass"]())
            case {"want": "history"}, Viewer() as viewer:
                return self._evening.history(viewer)
            case {
                "want": "act",
                "name": str(name),
                "subject": str(subject),
                "value": str(value),
                "confirmed": bool(confirmed),
            }, Viewer() as viewer:
                self._evening.act(viewer, name, subject, value, confirmed)
                return {}
        raise Refused(REFUSALS["malformed"]())

    def _token_for(self, code: str) -> str:
        try:
            return self._access.token_for(code, self._address)
        except WrongCode:
            raise Refused(REFUSALS["code"]()) from None
        except CodeForComputers:
            raise Refused(REFUSALS["other_code"]()) from None
        except TooManyGuesses:
            raise Refused(REFUSALS["guesses"]()) from None

    def _admit(self, shown: str) -> None:
        if (viewer := self._access.viewer(shown)) is None:
            raise Refused(REFUSALS["pass"]())
        self.viewer = viewer
        self._attachment.callback(self._evening.attach(viewer, self._changed.set))
