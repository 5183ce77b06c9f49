"""One step of an evening, such as the menu or a table, and what all the steps share."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.feed import NewsFeed
from p2p_sequence.presenter.model import Line, Model, Stage
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, refusals
from p2p_sequence.session.options import Options
from p2p_sequence.storage.store import Store
from p2p_sequence.tasks import Tasks

T = TypeVar("T")


class Allowed(NamedTuple):
    """An action and what it does. Nothing can be done but through one of these."""

    action: Action
    do: Callable[..., object]
    """Called with the value, if the action takes one."""


def allow(name: str, words: labels.Words, do: Callable[..., object], **fields: Any) -> Allowed:
    action = Action(name, str(words.label), str(words.consequence), confirm=words.confirm, **fields)
    return Allowed(action, do)


class Scene(ABC):
    @abstractmethod
    def stage(self, viewer: Viewer) -> Stage: ...

    def allowed(self, viewer: Viewer) -> Iterable[Allowed]:
        return ()

    def picture(self, viewer: Viewer) -> Model:
        """The model, but for the actions, the feed and the invitation, which `Evening` adds."""
        return Model(self.stage(viewer))

    def why_not(self, viewer: Viewer, name: str) -> str:
        """Why there is no action of this name."""
        return refusals.NOT_NOW()

    def acted(self) -> None:  # noqa: B027
        """One of its actions has been done."""

    def is_for(self, viewer: Viewer) -> bool:
        """Whoever it is not for is shown that there is no table yet."""
        return viewer.role == "owner"


class Asking(Scene, Generic[T]):
    """A scene that lasts until it has an answer."""

    def __init__(self) -> None:
        self.answered: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def answer(self, value: T) -> None:
        if not self.answered.done():
            self.answered.set_result(value)


class Interval(Scene):
    """Nothing to do but read one line."""

    def __init__(
        self, stage: Stage, status: Callable[[], str] = str, guidance: Callable[[], str] = str
    ) -> None:
        """The words are found anew for each reader."""
        self._stage = stage
        self._status = status
        self._guidance = guidance

    def stage(self, viewer: Viewer) -> Stage:
        return self._stage

    def picture(self, viewer: Viewer) -> Model:
        return Model(
            self._stage, status=Line(self._status()), guidance=Line(self._guidance(), "faint")
        )

    def is_for(self, viewer: Viewer) -> bool:
        return True


class Context:
    """What lasts from scene to scene."""

    def __init__(self, opening: Opening, options: Options) -> None:
        self.opening = opening
        self.options = options
        self.store = Store(options.data_dir)
        self.feed = NewsFeed()
        self.scene: Scene = Interval("connecting")
        self.revision = 0
        """Whatever was worked out at an earlier revision is out of date."""
        self.attached: dict[object, Callable[[], None]] = {}
        self.open_screens: Counter[str] = Counter()
        """By person."""
        self.pages_address = ""
        """What to type into a browser, while pages are served."""
        self.tasks = Tasks()

    def changed(self) -> None:
        self.revision += 1
        for on_change in list(self.attached.values()):
            on_change()

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.changed()

    async def ask(self, scene: Asking[T]) -> T:
        self.show(scene)
        return await scene.answered
