"""One step of an evening, such as the menu or a table, and what all the steps share."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from p2p_sequence.presenter.actions import Action
from p2p_sequence.presenter.feed import NewsFeed
from p2p_sequence.presenter.opening import Opening
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, refusals
from p2p_sequence.session.api import Launcher
from p2p_sequence.session.options import Options

if TYPE_CHECKING:
    from p2p_sequence.presenter.model import Model, Stage

T = TypeVar("T")


class Allowed(NamedTuple):
    """An action and what it does. Nothing can be done but through one of these."""

    action: Action
    do: Callable[..., object]
    """Called with the value, if the action takes one."""


def allow(name: str, words: labels.Words, do: Callable[..., object], **fields: Any) -> Allowed:
    action = Action(name, words.label, words.consequence, confirm=words.confirm, **fields)
    return Allowed(action, do)


class Scene(ABC):
    @abstractmethod
    def stage(self, viewer: Viewer) -> "Stage": ...

    def allowed(self, viewer: Viewer) -> Iterable[Allowed]:
        return ()

    def picture(self, viewer: Viewer) -> "Model":
        """The model, but for the actions, the feed and the invitation, which `Evening` adds."""
        from p2p_sequence.presenter.model import Model

        return Model(self.stage(viewer))

    def why_not(self, viewer: Viewer, name: str) -> str:
        """Why there is no action of this name."""
        return refusals.NOT_NOW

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

    def __init__(self, stage: "Stage", status: str = "", guidance: str = "") -> None:
        self._stage = stage
        self._status = status
        self._guidance = guidance

    def stage(self, viewer: Viewer) -> "Stage":
        return self._stage

    def picture(self, viewer: Viewer) -> "Model":
        from p2p_sequence.presenter.model import Line, Model

        return Model(self._stage, status=Line(self._status), guidance=Line(self._guidance, "faint"))

    def is_for(self, viewer: Viewer) -> bool:
        return True


class Context:
    """What lasts from scene to scene."""

    def __init__(self, opening: Opening, options: Options, launcher: Launcher) -> None:
        self.opening = opening
        self.options = options
        self.launcher = launcher
        self.feed = NewsFeed()
        self.scene: Scene = Interval("connecting")
        self.revision = 0
        """Whatever was worked out at an earlier revision is out of date."""
        self.attached: dict[object, Callable[[], None]] = {}
        self.open_screens: Counter[str] = Counter()
        """By person."""
        self.phone_names: dict[str, str] = {}
        """The name under which each phone last sat down, to offer it again."""
        self._tasks: set[asyncio.Task[Any]] = set()
        self._fault: asyncio.Future[None] | None = None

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

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Work beside the flow. A fault in it ends the evening, and so is never lost."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def run(self, flow: Coroutine[Any, Any, None]) -> None:
        """Until the flow ends or any task fails. Every task has finished when this returns."""
        fault = self._fault = asyncio.get_running_loop().create_future()
        try:
            await asyncio.wait([fault, self.spawn(flow)], return_when=asyncio.FIRST_COMPLETED)
        finally:
            tasks = list(self._tasks)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        if fault.done():
            fault.result()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        fault = None if task.cancelled() else task.exception()
        if fault and self._fault and not self._fault.done():
            self._fault.set_exception(fault)
