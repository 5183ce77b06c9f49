"""Between two games: the result, the replay, and who is ready for the next.

The table asks only whether a computer is ready. The owner speaks for it with one key, and so do its
phones if all of them ask and nobody sits at the keyboard.
"""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Literal

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.allowed.lobby import chat, holds_seats, sitting_down
from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.wording import labels, telling
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.events import Amended, Ended, Event
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Started, TakenBack

if TYPE_CHECKING:
    from p2p_sequence.presenter.replay import Replaying
    from p2p_sequence.presenter.sitting import Sitting


class Interlude:
    def __init__(self, sitting: "Sitting") -> None:
        self.wishes: set[str] = set()
        """The people at this computer who have asked for the next game."""
        self._sitting = sitting
        self._moved_on: set[str] = set()
        self._saw_the_end: set[str] = set()
        self._replaying: set[Viewer] = set()
        self._replay: Replaying | None = None
        self._opening: asyncio.Task[None] | None = None

    def hear(self, event: Event) -> None:
        if isinstance(event, Started | TakenBack | Amended):
            self._replaying.clear()
            self._replay = None
            if self._opening:
                self._opening.cancel()
                self._opening = None
        if isinstance(event, Ended):
            self._saw_the_end = set(self._sitting.context.open_screens)
        if isinstance(event, Started):
            self.wishes.clear()
            self._moved_on.clear()
        elif isinstance(event, Ended) and self._replaying:
            self._open_the_record()
        elif self.wishes:
            # Not at once, as the session is still in the middle of telling this.
            asyncio.get_running_loop().call_soon(self._count_again)

    def has_moved_on(self, viewer: Viewer) -> bool:
        """Whether this viewer is shown the next lobby, and no longer the last game."""
        sitting, lobby = self._sitting, self._sitting.lobby
        if lobby is None:
            return False
        person = OWNER.person if viewer.role == "shared" else viewer.person
        # A phone that only watched is shown who won, until it sits down for the next game.
        watching = person in self._saw_the_end and not sitting.places_of(viewer)
        newcomer = viewer.role == "phone" and not (sitting.seats_of(viewer) or watching)
        # An empty seat is the lobby's business, and it would hold up a rematch unseen.
        stuck = self._has_asked(lobby, person) and not lobby.full
        return person in self._moved_on or newcomer or stuck

    def replay_of(self, viewer: Viewer) -> "Replaying | None":
        if viewer not in self._replaying:
            return None
        table = self._sitting.table
        return self._replay if table and table.verdict else None

    def awaits_replay(self, viewer: Viewer) -> bool:
        return viewer in self._replaying and self._replay is None

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        sitting, lobby, played = self._sitting, self._sitting.lobby, self._sitting.seats_of(viewer)
        if lobby:
            yield from self.readiness(lobby, viewer, "rematch")
            if not sitting.places_of(viewer):
                yield from sitting_down(sitting, lobby, viewer)
        elif played and sitting.context.options.attended and viewer.person not in self.wishes:
            # The next lobby is a moment away, and a wish made now is kept until it is there.
            yield self._wish("rematch", labels.REMATCH, viewer)
        yield allow("replay", labels.REPLAY, partial(self._watch, viewer), place="main")
        if lobby:
            move_on = partial(self._moved_on.add, viewer.person)
            arranges = viewer.role == "owner" and lobby.hosting
            yield allow("lobby", labels.to_lobby(arranges), move_on, place="main")
            yield from chat(sitting, viewer)
        if viewer.role == "owner":
            phones = [p.name for p in sitting.session.seated.values() if p.kind == "phone"]
            yield allow("leave", labels.leave_closing(phones), sitting.leave, place="main")

    def readiness(
        self, lobby: LobbyView, viewer: Viewer, name: Literal["ready", "rematch"]
    ) -> Iterator[Allowed]:
        speaks_for_it = viewer.role == "owner" and (holds_seats(lobby) or lobby.hosting)
        if not (speaks_for_it or self._sitting.places_of(viewer)):
            return
        if self._has_asked(lobby, viewer.person):
            # Before the first game everyone is ready on arrival, and only an owner holds it up.
            if lobby.protocol > 1 and (speaks_for_it or viewer.person in self.wishes):
                yield allow("unready", labels.UNREADY, partial(self._take_back, viewer))
        elif name == "rematch":
            asked = any(each.ready for each in lobby.computers) or bool(self.wishes)
            yield self._wish(name, labels.ACCEPT_REMATCH if asked else labels.REMATCH, viewer)
        elif self._sitting.table or (speaks_for_it and not lobby.waits_for_host):
            yield self._wish(name, labels.READY, viewer)

    def _wish(self, name: str, words: labels.Words, viewer: Viewer) -> Allowed:
        subject = self._sitting.turns.game
        return allow(name, words, partial(self._ask, viewer), place="main", subject=subject)

    def _has_asked(self, lobby: LobbyView, person: str) -> bool:
        return lobby.ready or person in self.wishes

    def _ask(self, viewer: Viewer) -> None:
        sitting = self._sitting
        self.wishes.add(viewer.person)
        if viewer.role == "phone" and sitting.lobby:
            seats = (sitting.lobby.seats[number] for number in sitting.places_of(viewer))
            for seat in filter(None, seats):
                sitting.context.feed.note("rematch", telling.readied(seat.name, True, True))
        self._count_the_wishes()

    def _take_back(self, viewer: Viewer) -> None:
        self.wishes -= {viewer.person, OWNER.person}
        if viewer.role == "owner":
            self.wishes.clear()
        self._sitting.session.ready(False)

    def _count_the_wishes(self) -> None:
        lobby = self._sitting.session.lobby
        if lobby is None or lobby.ready:
            return
        people = {person_of(seat.player) for seat in lobby.seats if seat and seat.player}
        if OWNER.person in self.wishes or (people and people <= self.wishes):
            # A wish is spent once: if the host then changes the table, it is asked for again.
            self.wishes.clear()
            self._sitting.session.ready(True)

    def _count_again(self) -> None:
        with suppress(Failure):
            self._count_the_wishes()

    def _watch(self, viewer: Viewer) -> None:
        self._replaying.add(viewer)
        self._open_the_record()

    def _open_the_record(self) -> None:
        ended = self._sitting.session.ended
        if ended and not (self._replay or self._opening):
            self._opening = self._sitting.context.spawn(self._check(str(ended.record)))

    async def _check(self, record: str) -> None:
        from p2p_sequence.presenter.replay import Replaying

        context = self._sitting.context
        try:
            audit = await asyncio.to_thread(context.launcher.audit, record)
        except Failure as failure:
            context.feed.warn(str(explain(failure)), to=OWNER.person)
            for viewer in self._replaying:
                if viewer.role == "phone":
                    context.feed.warn(telling.NO_REPLAY, to=viewer.person)
            self._replaying.clear()
        else:
            self._replay = Replaying(context, audit, self._replaying.discard)
        self._opening = None
        context.changed()
