"""An evening at one table: each session from the search to the closing page, and rematches."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import Any

from p2p_sequence.console.screen.pages.closing import ClosingPage, Wish
from p2p_sequence.console.screen.pages.lobby import LobbyPage
from p2p_sequence.console.screen.pages.replay import watch
from p2p_sequence.console.screen.pages.table import TablePage
from p2p_sequence.console.screen.pages.waiting import SearchPage, ShufflePage
from p2p_sequence.console.screen.toolkit.shell import Page, Shell
from p2p_sequence.console.screen.visit import Tally, Visit
from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.events import Ended, Event
from p2p_sequence.session.options import Options
from p2p_sequence.session.session import Session
from p2p_sequence.storage.records import audit_file
from p2p_sequence.table.events import Moved, Turn


async def play(session: Session, options: Options, ascii_only: bool) -> Ended | None:
    """The end of the last game, or None if the player left a game unfinished."""
    evening = Evening(session, options)
    return await Shell(ascii_only).run(evening.run)


@dataclass(slots=True)
class Evening:
    session: Session
    """The latest one."""
    options: Options

    async def run(self, shell: Shell) -> Ended | None:
        tally = Tally()
        earlier: Ended | None = None
        while True:
            director = _Director(shell, Visit(self.session, tally, self.options.auto is not None))
            try:
                ended = await director.play()
                if ended is None:
                    # A rematch that never began leaves nothing to resume.
                    return None if self.session.game_id else earlier
                if self.options.auto or not await director.wants_rematch(ended):
                    return ended
                rematch = self.session.rematch()
            finally:
                await self.session.close()
            self.session, earlier = rematch, ended


class _Director:
    """Keeps the right page up for one session."""

    def __init__(self, shell: Shell, visit: Visit) -> None:
        self._shell = shell
        self._visit = visit
        self._page = Page()
        self._wishes: asyncio.Queue[Wish] = asyncio.Queue(maxsize=1)
        self._left = asyncio.Event()

    async def play(self) -> Ended | None:
        visit = self._visit
        self._turn_page()
        running = asyncio.create_task(visit.session.run(self._hear))
        leaving = asyncio.create_task(self._left.wait())
        try:
            await asyncio.wait([running, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            running.cancel()
            leaving.cancel()
            await asyncio.wait([running, leaving])
        if running.cancelled():
            return None
        visit.ended = running.result()
        if table := visit.session.table:
            visit.tally.count(table, visit.ended)
        self._turn_page()
        return visit.ended

    async def wants_rematch(self, ended: Ended) -> bool:
        while (wish := await self._wishes.get()) == "replay":
            try:
                await watch(self._shell, await asyncio.to_thread(audit_file, ended.record))
            except Failure as failure:
                self._visit.feed.append((str(explain(failure)), "warning"))
            self._shell.show(self._page)
        return wish == "rematch"

    def _wish(self, wish: Wish) -> None:
        """One made while the record is still being saved is kept until it is."""
        if self._wishes.full():
            self._wishes.get_nowait()
        self._wishes.put_nowait(wish)

    def _hear(self, event: Event) -> None:
        self._visit.hear(event)
        if isinstance(event, Turn) and not self._visit.watching:
            self._ring()
        if isinstance(self._page, TablePage) and isinstance(event, Moved | Turn):
            self._page.entry.remark = ("", "")
        self._turn_page()

    def _ring(self) -> None:
        table = self._visit.session.table
        # After a dead card the turn is still mine, and I need no calling.
        if not (table and table.game.exchanged):
            self._shell.bell()

    def _turn_page(self) -> None:
        shell, visit = self._shell, self._visit
        table, lobby, leave = visit.session.table, visit.session.lobby, self._left.set
        verdict = visit.ended.verdict if visit.ended else table.verdict if table else None
        page: partial[Any]
        if table and verdict:
            page = partial(ClosingPage, shell, visit, table, verdict, self._wish)
        elif table and (table.dealt or table.droppable or table.cut_off):
            page = partial(TablePage, shell, visit, table, leave)
        elif table:
            page = partial(ShufflePage, visit, table, leave)
        elif lobby:
            page = partial(LobbyPage, shell, visit, lobby, leave)
        else:
            page = partial(SearchPage, visit, leave)
        if type(self._page) is not page.func:
            self._page = page()
            shell.show(self._page)
        shell.redraw()
