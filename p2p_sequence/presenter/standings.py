"""The standings of my own saved games, for the menu."""

import asyncio
from collections.abc import Iterator
from functools import partial

from p2p_sequence.league.files import own_records
from p2p_sequence.league.standings import Finding, Progress, Standings, compile_standings
from p2p_sequence.presenter.model import Line, Model, Section, Sheet, Stage
from p2p_sequence.presenter.scene import Allowed, Asking, Context, allow
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, league
from p2p_sequence.presenter.wording.phrases import plain_text


class OwnStandings(Asking[None]):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._progress = 0.0
        self._remarks: list[str] = []
        self._sheet: Sheet | None = None

    async def ask(self) -> None:
        self._context.show(self)
        try:
            await asyncio.to_thread(self._compile, asyncio.get_running_loop())
            await self.answered
        finally:
            self.answer(None)

    def stage(self, viewer: Viewer) -> Stage:
        return "standings"

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        yield allow("back", labels.BACK, partial(self.answer, None), place="main")

    def picture(self, viewer: Viewer) -> Model:
        if self._sheet:
            return Model("standings", league.TITLE(), sheets=(self._sheet,))
        return Model("standings", league.TITLE(), Line(league.CHECKING()), progress=self._progress)

    def _compile(self, loop: asyncio.AbstractEventLoop) -> None:
        for finding in compile_standings(own_records(self._context.store), own=True):
            if self.answered.done():
                return
            loop.call_soon_threadsafe(self._hear, finding)

    def _hear(self, finding: Finding) -> None:
        if isinstance(finding, Progress):
            self._progress = finding.done / finding.files
        elif isinstance(finding, Standings):
            notes = (*league.about_table(finding), *league.about_names(finding.rows))
            sections = (
                Section("", tuple(league.columns_of(finding)), verbatim=True),
                Section("", (*notes, *self._remarks)),
            )
            self._sheet = Sheet("standings", league.TITLE(), sections)
        else:
            self._remarks.append(plain_text(league.remark(finding)))
        self._context.changed()
