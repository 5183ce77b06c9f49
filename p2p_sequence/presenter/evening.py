"""The one object that every front end talks to."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.news import News
from p2p_sequence.presenter.opening import Opening, Parting
from p2p_sequence.presenter.serving import Serving
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.session.options import Options

if TYPE_CHECKING:
    from p2p_sequence.presenter.model import Model, Sheet, Stage

Serve: TypeAlias = Callable[["Evening", Mapping[str, str]], Awaitable[Serving]]
"""Starts serving the pages, given what an earlier server asked to have kept, if any."""


class Evening:
    def __init__(self, opening: Opening, options: Options, serve: Serve | None = None) -> None:
        raise NotImplementedError

    async def run(self) -> None:
        """Until the owner leaves, or with `--json` or `--auto` until the game ends.

        Under the menu a `Failure` becomes a notice; otherwise it is raised. Cancelling saves the
        game and leaves. Either way the stage is then `over` and everything is closed.
        """
        raise NotImplementedError

    @property
    def parting(self) -> Parting:
        raise NotImplementedError

    def attach(self, viewer: Viewer, on_change: Callable[[], None]) -> Callable[[], None]:
        """Call `on_change` whenever the model or the news may have changed. Returns the undoing.

        It is called often, and from inside the session, so it should only set a flag. A phone
        counts as away while nothing is attached for it.
        """
        raise NotImplementedError

    def model(self, viewer: Viewer) -> "Model":
        """The whole picture. It is built when asked for, and kept until something changes."""
        raise NotImplementedError

    def stage(self, viewer: Viewer) -> "Stage":
        """As in the model, without building the rest."""
        raise NotImplementedError

    def actions(self, viewer: Viewer) -> tuple[Action, ...]:
        """As in the model, without building the rest."""
        raise NotImplementedError

    def news(self, viewer: Viewer, after: int = 0) -> list[News]:
        """Every item for this viewer with a higher number, in order."""
        raise NotImplementedError

    def history(self, viewer: Viewer) -> "Sheet":
        """All the chat, news and moves of this game."""
        raise NotImplementedError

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
        raise NotImplementedError
