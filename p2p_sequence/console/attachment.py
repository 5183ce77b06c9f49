"""Runs an evening for a front end that works in lines: news goes out while input is read."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from p2p_sequence.language import tr
from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.evening import Evening
from p2p_sequence.presenter.model import Model, Sheet
from p2p_sequence.presenter.news import News
from p2p_sequence.presenter.viewer import OWNER_IN_LINES
from p2p_sequence.presenter.wording.causes.cli import Explained
from p2p_sequence.tasks import Tasks


class InputEnded(Explained):
    def __init__(self) -> None:
        super().__init__(
            tr("The input ended while a move was due."),
            tr("Give one move a line for each turn, or let a bot play with --auto normal."),
        )


class Attachment:
    """The owner's view of an evening. `show` gets each item of news once, and `look` follows."""

    def __init__(
        self,
        evening: Evening,
        show: Callable[[News], None],
        look: Callable[[], None] = lambda: None,
    ) -> None:
        self.evening = evening
        self.serving = False
        """Pages are served, so the evening can go on when the input has ended."""
        self._show = show
        self._look = look
        self._shown = 0
        self._changed = asyncio.Event()

    @property
    def stage(self) -> str:
        return self.evening.stage(OWNER_IN_LINES)

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.evening.actions(OWNER_IN_LINES)

    @property
    def model(self) -> Model:
        return self.evening.model(OWNER_IN_LINES)

    def history(self) -> Sheet:
        return self.evening.history(OWNER_IN_LINES)

    def offers(self, *names: str) -> bool:
        return any(action.name in names for action in self.actions)

    def act(
        self, name: str, subject: str | None = None, value: str = "", confirmed: bool = False
    ) -> None:
        self.evening.act(OWNER_IN_LINES, name, subject, value, confirmed)
        self.catch_up()

    async def run(self, reader: Coroutine[Any, Any, None] | None) -> None:
        """Until the evening ends, or until `reader` returns, which saves any game and leaves."""
        detach = self.evening.attach(OWNER_IN_LINES, self._changed.set)
        try:
            await Tasks().run(self.evening.run(), self._follow(), *([reader] if reader else []))
        finally:
            detach()
            # What led to a failure is told before the failure.
            self.catch_up()

    def catch_up(self) -> None:
        for item in self.evening.news(OWNER_IN_LINES, after=self._shown):
            self._shown = item.number
            self.serving |= item.kind == "web"
            self._show(item)
        self._look()

    async def until(self, ready: Callable[[], object]) -> None:
        """Wait until `ready()` is true. All news up to then has been shown."""
        self.catch_up()
        while not ready():
            self._changed.clear()
            await self._changed.wait()
            self.catch_up()

    async def _follow(self) -> None:
        await self.until(lambda: False)
