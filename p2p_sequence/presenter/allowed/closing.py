"""What is offered beside a game's result."""

from collections.abc import Callable, Iterator
from functools import partial

from p2p_sequence.presenter.allowed.lobby import chat, play_again, readiness, sitting_down
from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.whose import places_of, seats_of
from p2p_sequence.presenter.wording import labels


def allowed(
    sitting: Sitting, viewer: Viewer, replay: Callable[[], None], leave: Callable[[], None]
) -> Iterator[Allowed]:
    view, lobby = sitting.view, sitting.view.lobby
    if lobby:
        yield from readiness(sitting, lobby, viewer, "rematch")
        if not places_of(view, viewer):
            yield from sitting_down(sitting, lobby, viewer)
    elif seats_of(view, viewer) and view.attended and not sitting.rematch.has_asked(viewer.person):
        # The next lobby is a moment away, and a wish made now is kept until it is there.
        yield play_again(sitting, viewer)
    yield allow("replay", labels.REPLAY, replay, place="main")
    if lobby:
        move_on = partial(sitting.rematch.moved_on.add, viewer.person)
        arranges = viewer.role == "owner" and lobby.hosting
        yield allow("lobby", labels.to_lobby(arranges), move_on, place="main")
        yield from chat(sitting, viewer)
    if viewer.role == "owner":
        phones = [player.name for player in view.seated.values() if player.kind == "phone"]
        yield allow("leave", labels.leave_closing(phones), leave, place="main")
