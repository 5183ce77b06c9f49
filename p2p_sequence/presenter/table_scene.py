"""The scene at a table: the lobby, the game, its result, and what a viewer opens over them."""

import asyncio
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.allowed import closing, game, lobby, seats
from p2p_sequence.presenter.facts import NoReplay, Trouble
from p2p_sequence.presenter.form import FormValues, SetupForm
from p2p_sequence.presenter.model import Line, Model, Played, Stage
from p2p_sequence.presenter.pictures.at_table import picture, played_for
from p2p_sequence.presenter.pictures.internet import with_invitation
from p2p_sequence.presenter.replay import Replaying
from p2p_sequence.presenter.scene import Allowed, Context, Scene, allow
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import internet, labels, menus, refusals
from p2p_sequence.session.commands import ChangeSetup, GoOnline
from p2p_sequence.session.driver import Session
from p2p_sequence.session.events import Amended, Ended, Event
from p2p_sequence.session.options import Setup
from p2p_sequence.session.views import EveningView
from p2p_sequence.storage.records import audit_file
from p2p_sequence.table.events import Started, TakenBack
from p2p_sequence.tasks import Tasks


class TableScene(Scene):
    def __init__(self, context: Context, session: Session) -> None:
        self._context = context
        self._sitting = Sitting(context, session)
        self._left = asyncio.Event()
        self._form: SetupForm | None = None
        self._replaying: set[Viewer] = set()
        self._replay: Replaying | None = None
        self._checking: asyncio.Task[object] | None = None

    @property
    def view(self) -> EveningView:
        return self._sitting.view

    def history(self, viewer: Viewer) -> list[Played]:
        table = self.view.table
        return [played_for(self._sitting, viewer, moved) for moved in table.moves] if table else []

    async def run(self) -> None:
        """Until the session ends or the owner leaves."""
        try:
            await Tasks().run(self._sitting.session.run(self._hear), self._left.wait())
        finally:
            self._sitting.turns.close()

    def acted(self) -> None:
        self._sitting.tell_of_the_lobby()

    def is_for(self, viewer: Viewer) -> bool:
        return viewer.role == "owner" or bool(self.view.table or self.view.lobby)

    def stage(self, viewer: Viewer) -> Stage:
        return (self._aside(viewer) or self._sitting).stage(viewer)

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        sitting, view, stage, leave = self._sitting, self.view, self.stage(viewer), self._left.set
        if aside := self._aside(viewer):
            yield from aside.allowed(viewer)
        elif stage == "lobby" and view.lobby:
            change_table = partial(self._open_form, view.lobby.setup)
            yield from lobby.allowed(sitting, view.lobby, viewer, change_table, leave)
            yield from seats.without_one(sitting, viewer)
        elif stage == "closing":
            yield from closing.allowed(sitting, viewer, partial(self._watch_again, viewer), leave)
            yield from seats.without_one(sitting, viewer)
        elif view.table:
            yield from game.allowed(sitting, view.table, viewer, leave)
            yield from seats.allowed(sitting, view.table, viewer)
        else:
            yield allow("leave", labels.GIVE_UP, leave, place="main")
        yield from seats.answers(sitting, viewer)
        if viewer.role == "owner" and not aside:
            words = internet.STAY_IN_TOUCH if view.internet.invitation else internet.INVITE
            yield from sitting.offer(GoOnline(), "internet", words)

    def picture(self, viewer: Viewer) -> Model:
        if aside := self._aside(viewer):
            return aside.picture(viewer)
        model = picture(self._sitting, viewer)
        if viewer.role == "owner":
            model = with_invitation(model, self.view.internet)
        if viewer in self._replaying and model.stage == "closing":
            return replace(model, notice=Line(menus.CHECKING_THE_RECORD(), "faint"))
        return model

    def why_not(self, viewer: Viewer, name: str) -> str:
        stage, view = self.stage(viewer), self.view
        if viewer.role == "shared" or stage in ("setup", "replay"):
            return refusals.NOT_NOW()
        if viewer.role != "owner" and name in refusals.FOR_THE_OWNER:
            return refusals.OWNER_ONLY()
        if name == "internet":
            return refusals.no_invitation(view)
        if stage == "lobby" and view.lobby:
            return refusals.in_lobby(name, view.lobby, between_games=view.table is not None)
        if view.table is None:
            return refusals.NOT_AT_A_TABLE()
        if stage == "closing":
            return refusals.after_game(name)
        return game.why_not(view, view.table, viewer, name)

    def _hear(self, event: Event) -> None:
        self._sitting.hear(event)
        if isinstance(event, Started | TakenBack | Amended):
            self._replaying.clear()
            if self._checking:
                self._checking.cancel()
            self._replay = self._checking = None
        elif isinstance(event, Ended) and self._replaying:
            self._open_the_record()
        self._context.changed()

    def _aside(self, viewer: Viewer) -> Scene | None:
        """What this viewer has opened over the table. A new game closes it."""
        if self._form and (self._form.answered.done() or self.view.stage != "hosting"):
            self._form = None
        if self._form and viewer.role == "owner":
            return self._form
        over = self.view.table and self.view.table.verdict
        return self._replay if over and viewer in self._replaying else None

    def _open_form(self, setup: Setup) -> None:
        do = self._sitting.session.do
        self._form = SetupForm(
            "change", FormValues(setup), lambda it: do(ChangeSetup(it.setup)), solo=self.view.solo
        )

    def _watch_again(self, viewer: Viewer) -> None:
        self._replaying.add(viewer)
        self._open_the_record()

    def _open_the_record(self) -> None:
        if self.view.ended and not (self._replay or self._checking):
            self._checking = self._context.tasks.spawn(self._check(self.view.ended))

    async def _check(self, ended: Ended) -> None:
        context = self._context
        try:
            audit = await asyncio.to_thread(audit_file, ended.record)
        except Failure as failure:
            context.feed.add(Trouble(failure))
            for viewer in self._replaying:
                if viewer.role == "phone":
                    context.feed.add(NoReplay(viewer.person))
            self._replaying.clear()
        else:
            audit = replace(audit, handovers=self.view.credits.handovers)
            self._replay = Replaying(context, audit, self._replaying.discard)
        self._checking = None
        context.changed()
