"""The tables on the network, alone for a bare `join` or `watch`, and with the rest of the menu."""

import asyncio
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.causes import NoTableFound
from p2p_sequence.network.invitation import read_invitation
from p2p_sequence.network.listing import Listing
from p2p_sequence.presenter.actions import Option, Refused
from p2p_sequence.presenter.facts import DiscoveryFailed, TableGone, TableListed, TimeToChoose
from p2p_sequence.presenter.model import Line, Model, Stage
from p2p_sequence.presenter.pictures import sheets
from p2p_sequence.presenter.scene import Allowed, Asking, Context, allow
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, menus, refusals
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.reports import describe_evening, describe_saved
from p2p_sequence.session.nearby import Nearby
from p2p_sequence.session.saved import SavedEvening, last_table
from p2p_sequence.session.search import candidates, settle
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.wire.text import check_name, sendable


class MenuChoice(NamedTuple):
    verb: Literal["solo", "host", "table", "address", "resume", "replay", "standings"]
    what: Listing | SavedGame | SavedEvening | str | None = None


class _TableList(Asking[MenuChoice | None]):
    """Numbers never change or move, so a number that was read out stays true."""

    def __init__(self, context: Context, failed_address: str = "") -> None:
        super().__init__()
        self._context = context
        self._nearby = Nearby(context.options, self._found)
        self._addresses = context.store.addresses()
        self._failed_address = failed_address
        self._numbers: dict[bytes, str] = {}
        self._announced: dict[str, Listing | SavedGame] = {}
        self._trouble: Failure | None = None

    async def ask(self) -> MenuChoice | None:
        async with self._nearby:
            self._found()
            return await self._context.ask(self)

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        for number, what in self._listed().items():
            choose = partial(self.answer, MenuChoice("table", what))
            yield allow("table", menus.entry(what), choose, place="tables", subject=number)
        yield from self._rest()

    @abstractmethod
    def _rest(self) -> Iterator[Allowed]:
        """The actions that follow the tables."""

    def _by_address(self) -> Allowed:
        earlier = tuple(Option(address, address) for address in self._addresses)
        fields = {"takes": "text", "options": earlier, "value": self._failed_address}
        return allow("address", menus.ADDRESS, self._join_at, **fields)

    def _join_at(self, address: str) -> None:
        if not address.strip():
            raise Refused(refusals.NO_ADDRESS())
        # A mistyped invitation is refused here, where it can be put right.
        read_invitation(address)
        self.answer(MenuChoice("address", address.strip()))

    def _about_trouble(self) -> Line:
        return Line(str(explain(self._trouble)) if self._trouble else "", "warning")

    def _guidance(self) -> Line:
        if self._listed():
            return Line()
        discovering = self._context.options.discovery
        return Line(menus.LOOKING() if discovering else menus.DISCOVERY_OFF(), "faint")

    def _listed(self) -> dict[str, Listing | SavedGame]:
        nearby = self._nearby
        found: dict[bytes, Listing | SavedGame] = {game.id.encode(): game for game in nearby.going}
        mine = {game.table for game in nearby.going}
        for table in (*nearby.tables, *nearby.finder.games):
            if table.table not in mine:
                found[table.table or table.key] = table
        for key in found:
            self._numbers.setdefault(key, str(len(self._numbers) + 1))
        return {self._numbers[key]: what for key, what in found.items()}

    def _found(self) -> None:
        self._announce()
        self._context.changed()

    def _announce(self) -> None:
        feed, listed = self._context.feed, self._listed()
        failure = self._nearby.trouble if self._context.options.discovery else None
        if failure and not (self._trouble and explain(self._trouble) == explain(failure)):
            feed.add(DiscoveryFailed(failure))
        self._trouble = failure
        for number in [number for number in self._announced if number not in listed]:
            feed.add(TableGone(self._announced.pop(number)))
        for number, what in listed.items():
            before, self._announced[number] = self._announced.get(number), what
            if before is None or menus.announcement(before) != menus.announcement(what):
                feed.add(TableListed(number, what))


class TableSearch(_TableList):
    """A lone table is taken unasked. Once there has been a choice, only the person chooses."""

    def __init__(self, context: Context, watching: bool) -> None:
        super().__init__(context)
        self._watching = watching
        self._any = asyncio.Event()
        self._choosing = False

    async def ask(self) -> MenuChoice | None:
        taking = self._context.tasks.spawn(self._take_a_lone_table())
        try:
            return await super().ask()
        finally:
            taking.cancel()

    def stage(self, viewer: Viewer) -> Stage:
        return "finding"

    def picture(self, viewer: Viewer) -> Model:
        return Model(
            "finding",
            menus.WATCH_TITLE() if self._watching else menus.JOIN_TITLE(),
            status=Line(menus.LOOKING_FOR_A_TABLE()),
            guidance=self._guidance(),
            notice=self._about_trouble(),
        )

    def _rest(self) -> Iterator[Allowed]:
        yield self._by_address()
        yield allow("browse", menus.BROWSE, self._let_them_choose, place="hidden")
        yield allow("leave", labels.QUIT, partial(self.answer, None), place="main")

    def _wanted(self) -> list[Listing]:
        return candidates(self._nearby, self._watching)

    def _found(self) -> None:
        if self._wanted() or self._nearby.going:
            self._any.set()
        # What is about to be taken unasked is not worth reading out.
        if self._choosing or not self._any.is_set():
            self._announce()
        self._context.changed()

    def _let_them_choose(self) -> None:
        self._choosing = True
        self._found()

    async def _take_a_lone_table(self) -> None:
        context, began = self._context, time.monotonic()
        # Nobody is there to give up for a pipe.
        patience = context.options.wait if context.opening.reader == "pipe" else None
        try:
            await asyncio.wait_for(self._any.wait(), patience)
        except TimeoutError:
            if not self.answered.done():
                self.answered.set_exception(self._nearby.near_miss or NoTableFound(named=False))
            return
        await settle(began)
        if len(self._wanted()) == 1 and not (self._choosing or self._nearby.going):
            self.answer(MenuChoice("table", self._wanted()[0]))
            return
        self._let_them_choose()
        context.feed.add(TimeToChoose())
        context.changed()


class Menu(_TableList):
    def __init__(self, context: Context, notice: Callable[[], Line], failed_address: str) -> None:
        super().__init__(context, failed_address)
        self._notice = notice
        self._games = context.store.recent_games()
        self._tables: list[SavedEvening] = []
        with suppress(Failure):
            self._tables = last_table(context.store)
        self._name = context.options.name or context.store.last_name()

    def stage(self, viewer: Viewer) -> Stage:
        return "menu"

    def picture(self, viewer: Viewer) -> Model:
        return Model(
            "menu",
            menus.TITLE(),
            guidance=self._guidance(),
            notice=self._notice() if self._notice().text else self._about_trouble(),
            sheets=(sheets.primer(viewer.suits),),
        )

    def _rest(self) -> Iterator[Allowed]:
        yield allow("solo", menus.SOLO, partial(self.answer, MenuChoice("solo")))
        yield allow("host", menus.HOST, partial(self.answer, MenuChoice("host")))
        yield self._by_address()
        unfinished = [game for game in self._games if game.unfinished]
        words = menus.resume(len(unfinished), bool(self._tables))
        yield self._pick("resume", words, [*self._tables, *unfinished])
        finished = [game for game in self._games if game.record or game.verdict]
        yield self._pick("replay", menus.replay(len(finished)), finished)
        yield allow("standings", menus.STANDINGS, partial(self.answer, MenuChoice("standings")))
        yield allow("name", menus.NAME, self._rename, takes="text", value=self._name)
        yield allow("leave", labels.QUIT, partial(self.answer, None), place="main")

    def _pick(
        self,
        verb: Literal["resume", "replay"],
        words: labels.Words,
        saved: Sequence[SavedGame | SavedEvening],
    ) -> Allowed:
        def choose(chosen: str) -> None:
            self.answer(MenuChoice(verb, next(each for each in saved if each.id == chosen)))

        options = tuple(
            Option(
                it.id,
                describe_saved(it, brief=True)
                if isinstance(it, SavedGame)
                else describe_evening(it),
            )
            for it in saved
        )
        return allow(verb, words, choose, takes="choice", options=options)

    def _rename(self, typed: str) -> None:
        context = self._context
        self._name = check_name(sendable(typed))
        context.options = replace(context.options, name=self._name)
        context.store.remember_name(self._name)
