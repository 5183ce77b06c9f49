"""One viewer's model as server-sent events. static/js/connection.js is the other end.

The first event has every field of the model, and each later one has the fields that changed. So a
page that connects late, or again, needs no history, and a slow one simply skips to the present.
"""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress

from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.model import SENT_FIELDS, Model, to_json
from p2p_sequence.presenter.viewer import Viewer

HEARTBEAT_SECONDS = 2
"""The longest silence, so that a page can tell a quiet table from a lost connection."""
HEARTBEAT = b":\n\n"


class ModelStream:
    def __init__(self, evening: Evening, viewer: Viewer) -> None:
        self._evening = evening
        self._viewer = viewer
        self._changed = asyncio.Event()
        self._closing = False
        self._heartbeat_due = 0.0

    def close(self) -> None:
        """Ends the events, after one more with the latest model."""
        self._closing = True
        self._changed.set()

    async def events(self) -> AsyncGenerator[bytes, None]:
        detach = self._evening.attach(self._viewer, self._changed.set)
        try:
            sent = None
            while True:
                self._changed.clear()
                last = self._closing
                model = self._evening.model(self._viewer)
                event, sent = changes(sent, model), model
                if event or time.monotonic() >= self._heartbeat_due:
                    self._heartbeat_due = time.monotonic() + HEARTBEAT_SECONDS
                    yield event or HEARTBEAT
                if last:
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._heartbeat_due - time.monotonic()):
                        await self._changed.wait()
        finally:
            detach()


def changes(sent: Model | None, model: Model) -> bytes:
    """The event that turns `sent` into `model`, or nothing if a page would see no difference."""
    changed = {
        name: getattr(model, name)
        for name in SENT_FIELDS
        if sent is None or getattr(sent, name) != getattr(model, name)
    }
    return f"data:{to_json(changed)}\n\n".encode() if changed else b""
