"""The order of an evening: from a command or the menu to a table, and away from it again."""

import asyncio

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.causes import CodeNeeded
from p2p_sequence.network.listing import Listing
from p2p_sequence.presenter.opening import Parting
from p2p_sequence.presenter.phones import Phones
from p2p_sequence.presenter.scene import Context, Interval
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import keyboard_id
from p2p_sequence.presenter.wording import menus
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import describe_ending
from p2p_sequence.session.api import Session
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.storage.causes import NotWritten
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Audit, PlayerKind

# The menu, the questions and the replay are imported where they are used: a program never needs
# them, and is quicker to start without.


class Flow:
    def __init__(self, context: Context, phones: Phones) -> None:
        self.parting = Parting()
        self._context = context
        self._launcher = context.launcher
        self._phones = phones
        self._asks = context.options.attended and context.opening.reader == "person"
        """Whether there is somebody to put a question to."""

    async def run(self) -> None:
        opening = self._context.opening
        # A resumed game may have links of its own, so it is served once it has been opened.
        if opening.web and opening.command != "resume":
            await self._phones.start()
        if opening.command == "menu":
            await self._menu()
        elif opening.command == "resume":
            await self._resume(opening.where)
        elif opening.audit:
            await self._replay(opening.audit)
        elif opening.settings:
            setup = Setup(opening.settings, opening.stand_ins, opening.clock, opening.hints)
            solo = opening.command == "solo"
            await self._open_table(self._context.options, setup, solo, opening.bots, opening.seats)
        else:
            await self._find_and_join(opening.where or None, opening.command == "watch")

    async def _menu(self) -> None:
        from p2p_sequence.presenter.menu import Menu
        from p2p_sequence.presenter.model import Line

        notice, address = Line(), ""
        while choice := await Menu(self._context, notice, address).ask():
            notice, address, before = Line(), "", self.parting
            try:
                await self._do(*choice)
            except Failure as failure:
                notice = Line(str(explain(failure)), "warning")
                # Offered again, so that one wrong digit is all there is to retype.
                address = str(choice.what) if choice.verb == "address" else ""
            else:
                if self.parting is not before and self.parting.unfinished:
                    notice = Line(menus.SAVED, "good")

    async def _do(self, verb: str, what: Listing | SavedGame | str | None) -> None:
        from p2p_sequence.presenter.form import SetupForm, first_plan

        context = self._context
        if isinstance(what, SavedGame) and verb == "replay":
            context.show(Interval("connecting", menus.CHECKING_THE_RECORD))
            await self._replay(await asyncio.to_thread(self._launcher.audit, what.id))
        elif isinstance(what, SavedGame):
            await self._sit_at(self._launcher.resume(context.options, what.id))
        elif what is not None:
            try:
                await self._join(what, watching=False, people=1)
            except CodeNeeded:
                return  # They gave up at the question, and know why.
        elif plan := await context.ask(
            SetupForm("solo" if verb == "solo" else "host", first_plan(context))
        ):
            context.options = replace(context.options, level=plan.level)
            options = replace(context.options, code="" if plan.locked else None)
            await self._open_table(options, plan.setup, verb == "solo", plan.bots, plan.people)

    async def _open_table(
        self, options: Options, setup: Setup, solo: bool, bots: int, people: int
    ) -> None:
        if (players := await self._local_players(people)) is None:
            return
        arranges = self._asks and (people > 1 or not solo)
        options = replace(options, players=players, arranges_teams=arranges)
        if solo:
            await self._sit_at(self._launcher.solo(options, setup))
        else:
            await self._sit_at(self._launcher.host(options, setup, bots))

    async def _find_and_join(self, where: str | Listing | None, watching: bool) -> None:
        context = self._context
        if where is None and context.options.attended:
            from p2p_sequence.presenter.menu import TableSearch

            choice = await TableSearch(context, watching).ask()
            if choice is None:
                return
            if isinstance(choice.what, SavedGame):
                await self._sit_at(self._launcher.resume(context.options, choice.what.id))
                return
            where = choice.what
        await self._join(where, watching, context.opening.seats)

    async def _join(self, where: str | Listing | None, watching: bool, people: int) -> None:
        listing = where if isinstance(where, Listing) else None
        watching = watching or bool(listing and listing.table)
        if (players := () if watching else await self._local_players(people)) is None:
            return None
        options = replace(self._context.options, players=players)
        way_in = self._launcher.watch if watching else self._launcher.join
        while True:
            try:
                return await self._sit_at(way_in(options, where))
            except CodeNeeded as refusal:
                if not self._asks:
                    raise
                from p2p_sequence.presenter.questions import code_question

                problem = explain(refusal).cause if refusal.tried else ""
                code = await self._context.ask(code_question(problem, options.code or ""))
                if not code:
                    raise
                options = replace(options, code=code)

    async def _local_players(self, people: int) -> tuple[LocalPlayer, ...] | None:
        """None if they would rather go back than give their names."""
        kind: PlayerKind = "keyboard" if self._context.options.attended else "program"
        names = [""] * people
        for number in range(1, people if self._asks else 0):
            from p2p_sequence.presenter.questions import name_question

            if (name := await self._context.ask(name_question(number + 1, people))) is None:
                return None
            names[number] = name
        return tuple(LocalPlayer(keyboard_id(n), name, kind) for n, name in enumerate(names))

    async def _resume(self, game: str | None) -> None:
        options = self._context.options
        if options.attended:
            seats = self._launcher.seats_to_resume(game)
            game = seats[0].id
            # A guess between two seats could show a person their opponent's hand.
            if len(seats) > 1:
                from p2p_sequence.presenter.questions import seat_question

                if (game := await self._context.ask(seat_question(seats))) is None:
                    return
        await self._sit_at(self._launcher.resume(options, game))

    async def _replay(self, audit: Audit) -> None:
        from p2p_sequence.presenter.replay import Replaying

        done = asyncio.Event()
        self._context.show(Replaying(self._context, audit, lambda viewer: done.set()))
        await done.wait()

    async def _sit_at(self, session: Session) -> None:
        context, saved = self._context, True
        sitting = Sitting(context, session, lambda: self._phones.serve_for(session))
        context.feed.clear_screens()
        context.show(sitting)
        try:
            await sitting.run()
        except NotWritten:
            saved = False
            raise
        finally:
            self.parting = self._parting(session, saved)
            self._phones.serve_for(None)
            context.feed.clear_screens()
            context.show(Interval("connecting", menus.LEAVING))
            if self.parting.unfinished and context.options.attended:
                session.stop_for_now()
            await session.close()

    def _parting(self, session: Session, saved: bool) -> Parting:
        ended, table, game = session.ended, session.table, session.game_id
        if ended is None or table is None:
            games = self._launcher.store.games() if game and saved else ()
            return Parting(
                unfinished=next((g.id for g in games if g.id == game and g.unfinished), None)
            )
        if self._context.opening.command == "menu":
            return Parting()
        verdict = ended.verdict
        cheated = verdict.result is not None and verdict.result.reason == "cheat"
        result = describe_ending(verdict, table)
        return Parting(result, ended.record, cheated)
