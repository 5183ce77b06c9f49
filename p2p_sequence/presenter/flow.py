"""The order of an evening: from a command or the menu to a table, and away from it again."""

import asyncio
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network.causes import CodeNeeded
from p2p_sequence.network.invitation import read_invitation
from p2p_sequence.network.listing import Listing
from p2p_sequence.presenter import questions
from p2p_sequence.presenter.facts import SavedTableLeft
from p2p_sequence.presenter.form import SetupForm, first_plan
from p2p_sequence.presenter.menu import Menu, MenuChoice, TableSearch
from p2p_sequence.presenter.model import Line
from p2p_sequence.presenter.opening import Parting
from p2p_sequence.presenter.phones import Phones
from p2p_sequence.presenter.replay import Replaying
from p2p_sequence.presenter.scene import Context, Interval
from p2p_sequence.presenter.standings import OwnStandings
from p2p_sequence.presenter.table_scene import TableScene
from p2p_sequence.presenter.wording import menus
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.phrases import describe_ending
from p2p_sequence.session import opening as sessions
from p2p_sequence.session.driver import Session
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.people import LocalPlayer, keyboard_id
from p2p_sequence.session.saved import SavedEvening, interrupted, of_game, to_resume
from p2p_sequence.storage.resolver import open_replay
from p2p_sequence.storage.store import SavedGame
from p2p_sequence.table.events import Audit, PlayerKind


class Flow:
    def __init__(self, context: Context, phones: Phones) -> None:
        self.parting = Parting()
        self._context = context
        self._phones = phones
        self._asks = context.options.attended and context.opening.reader == "person"
        """Whether there is somebody to put a question to."""
        context.options = replace(context.options, asks=self._asks)

    async def run(self) -> None:
        opening = self._context.opening
        if opening.command == "resume":
            await self._resume_named(opening.where)
            return
        if opening.command in ("host", "join", "watch") and await self._return_instead():
            return
        if opening.web:
            await self._phones.start()
        if opening.command == "menu":
            await self._menu()
        elif opening.audit:
            await self._replay(opening.audit)
        elif opening.setup:
            options, solo = self._context.options, opening.command == "solo"
            await self._open_table(options, opening.setup, solo, opening.bots, opening.seats)
        else:
            await self._find_and_join(opening.where or None, opening.command == "watch")

    async def _return_instead(self) -> bool:
        """Someone whose terminal has just closed will often type the same command again."""
        context, hosting = self._context, self._context.opening.command == "host"
        saved = interrupted(context.store) if context.options.attended else None
        invitation = read_invitation(context.opening.where or "")
        # A search lists a game that is still going, if the others are still at it in this room.
        if saved is None or (saved.in_a_game and not (hosting or invitation)):
            return False
        if not self._asks:
            context.feed.add(SavedTableLeft(context.store.data_dir))
            return False
        answer = await context.ask(questions.return_question(saved, hosting))
        if answer == questions.RETURN:
            await self._resume(saved)
        return answer != questions.START_AFRESH

    async def _menu(self) -> None:
        notice: Callable[[], Line] = Line
        address = ""
        while choice := await Menu(self._context, notice, address).ask():
            notice, address, before = Line, "", self.parting
            try:
                await self._do(choice)
            except Failure as failure:
                notice = partial(_notice_of, failure)
                # Offered again, so that one wrong digit is all there is to retype.
                address = str(choice.what) if choice.verb == "address" else ""
            else:
                if self.parting is not before and self.parting.unfinished:
                    notice = partial(_notice_of, None)

    async def _do(self, choice: MenuChoice) -> None:
        context, (verb, what) = self._context, choice
        if verb == "standings":
            await OwnStandings(context).ask()
        elif isinstance(what, SavedGame) and verb == "replay":
            context.show(Interval("connecting", menus.CHECKING_THE_RECORD))
            await self._replay(await asyncio.to_thread(open_replay, context.store, what.id))
        elif isinstance(what, SavedGame | SavedEvening):
            await self._resume(what)
        elif what is not None:
            try:
                await self._join(what, watching=False, people=1)
            except CodeNeeded:
                return  # They gave up at the question, and know why.
        elif plan := await context.ask(
            SetupForm(
                "solo" if verb == "solo" else "host", first_plan(context), solo=verb == "solo"
            )
        ):
            context.options = replace(context.options, level=plan.level)
            options = replace(context.options, code="" if plan.locked else None)
            await self._open_table(options, plan.setup, verb == "solo", plan.bots, plan.people)

    async def _open_table(
        self, options: Options, setup: Setup, solo: bool, bots: int, people: int
    ) -> None:
        if (players := await self._local_players(people)) is None:
            return
        has_teams_to_arrange = people > 1 and setup.settings.players > setup.settings.teams
        by_hand = self._asks and (has_teams_to_arrange or not solo)
        options = replace(options, players=players, begins_by_hand=by_hand)
        await self._sit_at(
            sessions.solo(options, setup) if solo else sessions.host(options, setup, bots)
        )

    async def _find_and_join(self, where: str | Listing | None, watching: bool) -> None:
        context = self._context
        if where is None and context.options.attended:
            if (choice := await TableSearch(context, watching).ask()) is None:
                return
            if isinstance(choice.what, SavedGame | SavedEvening):
                await self._resume(choice.what)
                return
            where = choice.what
        await self._join(where, watching, context.opening.seats)

    async def _join(self, where: str | Listing | None, watching: bool, people: int) -> None:
        watching = watching or (isinstance(where, Listing) and where.table is not None)
        if (players := () if watching else await self._local_players(people)) is None:
            return None
        options = replace(self._context.options, players=players)
        while True:
            try:
                return await self._sit_at(sessions.join(options, where))
            except CodeNeeded as refusal:
                if not self._asks:
                    raise
                problem = menus.wrong_code(options.code or "") if refusal.tried else ""
                code = await self._context.ask(questions.code_question(problem, options.code or ""))
                if not code:
                    raise
                options = replace(options, code=code)

    async def _local_players(self, people: int) -> tuple[LocalPlayer, ...] | None:
        """None if they would rather go back than give their names."""
        kind: PlayerKind = "keyboard" if self._context.options.attended else "program"
        names = [""] * people
        for number in range(1, people if self._asks else 0):
            name = await self._context.ask(questions.name_question(number + 1, people))
            if name is None:
                return None
            names[number] = name
        return tuple(LocalPlayer(keyboard_id(n), name, kind) for n, name in enumerate(names))

    async def _resume_named(self, wanted: str | None) -> None:
        context = self._context
        found = to_resume(context.store, wanted, attended=context.options.attended)
        chosen: str | None = found[0].id
        # A guess between two seats could show a person their opponent's hand.
        if len(found) > 1 and context.options.attended:
            chosen = await context.ask(questions.seat_question(found))
        if saved := next((each for each in found if each.id == chosen), None):
            await self._resume(saved)

    async def _resume(self, saved: SavedEvening | SavedGame) -> None:
        if isinstance(saved, SavedGame):
            saved = of_game(self._context.store, saved)
        await self._sit_at(sessions.resume(self._context.options, saved))

    async def _replay(self, audit: Audit) -> None:
        done = asyncio.Event()
        self._context.show(Replaying(self._context, audit, lambda viewer: done.set()))
        await done.wait()

    async def _sit_at(self, session: Session) -> None:
        context, scene = self._context, TableScene(self._context, session)
        context.feed.clear_screens()
        context.show(scene)
        try:
            self._phones.serve_for(session)
            await scene.run()
        finally:
            self.parting = self._parting(session)
            self._phones.serve_for(None)
            context.feed.clear_screens()
            context.show(Interval("connecting", menus.LEAVING))
            await session.close()

    def _parting(self, session: Session) -> Parting:
        view = session.view
        if view.ended is None or view.table is None:
            return Parting(unfinished=session.unfinished)
        if self._context.opening.command == "menu":
            return Parting()
        verdict = view.ended.verdict
        cheated = verdict.result is not None and verdict.result.reason == "cheat"
        result = partial(describe_ending, verdict, view.credits, view.table.game.settings)
        return Parting(result, view.ended.record, cheated)


def _notice_of(failure: Failure | None) -> Line:
    """How the last table was left: by a failure, or else with its game saved."""
    return Line(str(explain(failure)), "warning") if failure else Line(menus.SAVED(), "good")
