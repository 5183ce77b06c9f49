"""The one object that every front end talks to. It answers in the language of whoever asks."""

import re
import socket
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.language import choice, computers_language, current, set_computers_language
from p2p_sequence.presenter.actions import Action, Refused
from p2p_sequence.presenter.flow import Flow
from p2p_sequence.presenter.model import Model, Sheet, Stage
from p2p_sequence.presenter.news import News
from p2p_sequence.presenter.opening import Opening, Parting
from p2p_sequence.presenter.phones import Phones
from p2p_sequence.presenter.pictures.sheets import history
from p2p_sequence.presenter.scene import Allowed, Context, Interval, Scene
from p2p_sequence.presenter.serving import Serving
from p2p_sequence.presenter.table_scene import TableScene
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import refusals, status
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.options import Options

Serve: TypeAlias = Callable[["Evening", Mapping[str, str]], Awaitable[Serving]]
"""Starts serving the pages, given what an earlier server asked to have kept, if any."""

LONGEST_TEXT = 2000
"""Far more than any name, address, code or line of chat."""

_NO_TABLE = Interval("waiting", status.NO_TABLE, status.NO_TABLE_GUIDANCE)


class Evening:
    def __init__(self, opening: Opening, options: Options, serve: Serve | None = None) -> None:
        self._context = Context(opening, options)
        self._phones = Phones(self._context, (lambda kept: serve(self, kept)) if serve else None)
        self._flow = Flow(self._context, self._phones)
        self._revision = -1
        self._allowed: dict[tuple[Viewer, str], tuple[Allowed, ...]] = {}
        self._models: dict[tuple[Viewer, str], tuple[Model, float]] = {}
        """Both are by viewer and language."""

    async def run(self) -> None:
        """Until the owner leaves, or with `--json` or `--auto` until the game ends.

        Under the menu a `Failure` becomes a notice; otherwise it is raised. Cancelling saves the
        game and leaves. Either way the stage is then `over` and everything is closed.
        """
        failure = None
        try:
            await self._context.tasks.run(self._flow.run())
        except Failure as cause:
            failure = cause
            raise
        finally:
            why = partial(status.over, self.parting, failure)
            self._context.show(Interval("over", lambda: why()[0], lambda: why()[1]))
            await self._phones.close()

    @property
    def parting(self) -> Parting:
        return self._flow.parting

    def attach(self, viewer: Viewer, on_change: Callable[[], None]) -> Callable[[], None]:
        """Call `on_change` whenever the model or the news may have changed. Returns the undoing.

        It is called often, and from inside the session, so it should only set a flag. A phone
        counts as away while nothing is attached for it.
        """
        context, handle = self._context, object()

        def detach() -> None:
            if context.attached.pop(handle, None):
                context.open_screens -= Counter([viewer.person])
                if viewer.role == "phone":
                    context.changed()

        context.open_screens[viewer.person] += 1
        context.feed.welcome(viewer)
        if viewer.role == "phone":
            context.changed()
        context.attached[handle] = on_change
        return detach

    def model(self, viewer: Viewer) -> Model:
        """The whole picture. It is built when asked for, and kept until something changes."""
        self._forget_the_stale()
        if (reader := (viewer, current())) not in self._models:
            feed = self._context.feed
            model = replace(
                self._scene(viewer).picture(viewer),
                actions=self.actions(viewer),
                feed=feed.shown(viewer, in_lobby=self.stage(viewer) == "lobby"),
                call=feed.last_call(viewer),
                invitation=self._phones.invitation(viewer),
                trust=self._phones.trust(viewer),
                computers_language=computers_language(),
            )
            self._models[reader] = (model, time.monotonic())
        model, built = self._models[reader]
        if model.clock is None:
            return model
        left = max(0.0, model.clock.left - (time.monotonic() - built))
        return replace(model, clock=replace(model.clock, left=left))

    def stage(self, viewer: Viewer) -> Stage:
        """As in the model, without building the rest."""
        return self._scene(viewer).stage(viewer)

    def actions(self, viewer: Viewer) -> tuple[Action, ...]:
        """As in the model, without building the rest."""
        return tuple(each.action for each in self._allowed_to(viewer))

    def news(self, viewer: Viewer, after: int = 0) -> list[News]:
        """Every item for this viewer with a higher number, in order."""
        return self._context.feed.after(viewer, after)

    def history(self, viewer: Viewer) -> Sheet:
        """All the chat, news and moves of this game."""
        scene = self._context.scene
        moves = scene.history(viewer) if isinstance(scene, TableScene) else []
        return history(self._context.feed.history(viewer), moves)

    def choose_language(self, tag: str) -> None:
        """For this computer's screens, now and from now on. With no tag, they take the system's."""
        choice.remember(self._context.options.data_dir, tag)
        set_computers_language(choice.for_this_computer(tag))
        self._context.changed()

    def take_call(self, call: socket.socket) -> None:
        """A `join` that was given the pages' address goes on to the table. The socket is taken."""
        self._phones.take_call(call)

    def act(
        self,
        viewer: Viewer,
        name: str,
        subject: str | None = None,
        value: str = "",
        confirmed: bool = False,
    ) -> None:
        """Do one of `actions(viewer)`, or raise `Refused` with the reason.

        A `subject` of None means the only action of that name, and is for a front end whose
        picture cannot be out of date. Slow work, such as a hint, shows in a later model.
        """
        action, do = self._find(viewer, name, subject)
        _check_value(action, value)
        if action.confirm and not confirmed:
            raise Refused(f"{action.confirm.title} {action.confirm.text}".strip(), "unconfirmed")
        try:
            do() if action.takes == "nothing" else do(value)
        except Failure as failure:
            raise Refused(str(explain(failure))) from failure
        self._context.scene.acted()
        self._context.changed()

    def _find(self, viewer: Viewer, name: str, subject: str | None) -> Allowed:
        named = [each for each in self._allowed_to(viewer) if each.action.name == name]
        if not named:
            raise Refused(self._scene(viewer).why_not(viewer, name), "not_now")
        meant = [each for each in named if subject in (None, each.action.subject)]
        if not meant:
            raise Refused(refusals.OUT_OF_DATE(), "not_now")
        if len(meant) > 1:
            raise Refused(refusals.WHICH_ONE())
        return meant[0]

    def _scene(self, viewer: Viewer) -> Scene:
        scene = self._context.scene
        return scene if scene.is_for(viewer) else _NO_TABLE

    def _allowed_to(self, viewer: Viewer) -> tuple[Allowed, ...]:
        self._forget_the_stale()
        if viewer.role == "shared":
            return ()
        if (reader := (viewer, current())) not in self._allowed:
            scene = self._scene(viewer)
            phones = self._phones.allowed(viewer, scene.stage(viewer))
            self._allowed[reader] = (*scene.allowed(viewer), *phones)
        return self._allowed[reader]

    def _forget_the_stale(self) -> None:
        if self._revision != self._context.revision:
            self._revision = self._context.revision
            self._allowed.clear()
            self._models.clear()


def _check_value(action: Action, value: str) -> None:
    if action.takes == "text" and len(value) > LONGEST_TEXT:
        raise Refused(refusals.TOO_LONG())
    if action.takes == "choice" and all(value != option.value for option in action.options):
        raise Refused(refusals.NOT_A_CHOICE())
    if action.takes == "number" and not re.fullmatch("-?[0-9]{1,9}", value):
        raise Refused(refusals.NOT_A_NUMBER())
