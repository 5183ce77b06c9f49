"""The scene at a table: which stage each viewer is at, which seat is theirs, and what they asked.

The session knows the table. This adds what only the people at this computer know, such as whose
hand is uncovered. `allowed/` says what a viewer may do, and `pictures/` what they see.
"""

import asyncio
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from p2p_sequence.presenter.allowed import closing, game, lobby, seats
from p2p_sequence.presenter.narrator import Narrator
from p2p_sequence.presenter.observer import Observer
from p2p_sequence.presenter.scene import Allowed, Context, Scene, allow
from p2p_sequence.presenter.turns import Turns
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.wording import labels, refusals
from p2p_sequence.presenter.wording.moves import YOU
from p2p_sequence.session.api import Session
from p2p_sequence.session.events import Event
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Moved, Snapshot

if TYPE_CHECKING:
    from p2p_sequence.presenter.form import SetupForm
    from p2p_sequence.presenter.model import Model, Stage

LINKING = 3.0
"""Seconds for a game that has just begun or been resumed to make its links. Until they have all
been made once, or this has passed, a missing link is no cause for alarm and is not shown."""


class Sitting(Scene):
    def __init__(self, context: Context, session: Session, on_opened: Callable[[], None]) -> None:
        self.context = context
        self.session = session
        self.turns = Turns(self)
        self.requests = seats.SeatRequests(self)
        self.interlude = closing.Interlude(self)
        self.form: SetupForm | None = None
        """Set while the host changes the table."""
        self.movers: dict[int, str] = {}
        """By move, who played that seat at the time."""
        self._narrator = Narrator(self)
        self._observer = Observer(self)
        self._on_opened: Callable[[], None] | None = on_opened
        self._left = asyncio.Event()
        self._linking: bool | None = None
        """Whether this game's links are still being made. None until there is a game."""

    async def run(self) -> None:
        """Until the session ends or the owner leaves."""
        running = asyncio.create_task(self.session.run(self._hear))
        leaving = asyncio.create_task(self._left.wait())
        try:
            await asyncio.wait([running, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.turns.close()
            running.cancel()
            leaving.cancel()
            await asyncio.wait([running, leaving])
        if not running.cancelled():
            running.result()

    def leave(self) -> None:
        self._left.set()

    # What the session shows, asked for at most once between changes.

    @cached_property
    def table(self) -> Snapshot | None:
        table = self.session.table
        if table is None or table.verdict:
            self._linking = None
        elif not table.unreachable or table.droppable or table.paused:
            self._linking = False
        elif self._linking is None:
            self._linking = True
            self.context.spawn(self._wait_for_links())
        return replace(table, unreachable=(), cut_off=False) if table and self._linking else table

    @cached_property
    def lobby(self) -> LobbyView | None:
        return self.session.lobby

    def look_again(self) -> None:
        self._forget()
        self._keep_up()

    async def _wait_for_links(self) -> None:
        await asyncio.sleep(LINKING)
        if self._linking and self.context.scene is self:
            self._linking = False
            self.look_again()
            self.context.changed()

    def _forget(self) -> None:
        for name in ("table", "lobby"):
            vars(self).pop(name, None)

    def _keep_up(self) -> None:
        if self.context.opening.reader != "program":
            self._observer.look()

    def _hear(self, event: Event) -> None:
        self._forget()
        if on_opened := self._on_opened:
            self._on_opened = None
            on_opened()
        self.turns.hear(event)
        self.interlude.hear(event)
        self._narrator.hear(event)
        self._keep_up()
        self.context.changed()

    # Who is who.

    def seats_of(self, viewer: Viewer) -> list[int]:
        """In the game. Only the owner can have several."""
        seated, person = self.session.seated, viewer.person
        return [seat for seat in sorted(seated) if person_of(seated[seat].id) == person]

    def seat_of(self, viewer: Viewer) -> int | None:
        """The one seat whose hand this viewer may see: of several, the one to move now or next."""
        mine, table = self.seats_of(viewer), self.table
        if len(mine) < 2 or table is None:
            return mine[0] if mine else None
        now, seated = table.game, self.session.seated
        playing = [seat for seat in mine if not seated[seat].resting] or mine
        if now.mover in playing:
            return now.mover
        return min(playing, key=lambda seat: (seat - now.turn) % now.settings.players)

    def mover_of(self, moved: Moved, table: Snapshot, mine: list[int]) -> str:
        """What one with these seats calls the maker of this move. A seat can change hands."""
        present = table.players[moved.seat].name
        name = self.movers.get(moved.n, present)
        return YOU if name == present and mine == [moved.seat] else name

    def places_of(self, viewer: Viewer) -> dict[int, str]:
        """In the lobby: this viewer's seats, each with its local player's id."""
        return {
            number: seat.player
            for number, seat in enumerate(self.lobby.seats if self.lobby else ())
            if seat and seat.player and person_of(seat.player) == viewer.person
        }

    def is_asleep(self, player: str | None) -> bool:
        """Whether this local player is a phone that has no page open."""
        if player is None or person_of(player) == OWNER.person:
            return False
        return player not in self.context.open_screens

    # The scene.

    def is_for(self, viewer: Viewer) -> bool:
        return viewer.role == "owner" or self.table is not None or self.lobby is not None

    def stage(self, viewer: Viewer) -> "Stage":
        if aside := self._aside(viewer):
            return aside.stage(viewer)
        table = self.table
        if table is None:
            return "connecting" if self.lobby is None else "lobby"
        if table.verdict:
            return "lobby" if self.interlude.has_moved_on(viewer) else "closing"
        held_up = table.droppable or table.cut_off or table.paused
        return "game" if table.dealt or held_up else "shuffling"

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        stage = self.stage(viewer)
        if aside := self._aside(viewer):
            yield from aside.allowed(viewer)
        elif stage == "lobby" and self.lobby:
            yield from lobby.allowed(self, self.lobby, viewer)
        elif stage == "closing":
            yield from self.interlude.allowed(viewer)
        elif self.table:
            yield from game.allowed(self, self.table, viewer)
            yield from seats.allowed(self, self.table, viewer)
        else:
            yield allow("leave", labels.GIVE_UP, self.leave, place="main")
        yield from self.requests.allowed(viewer)

    def picture(self, viewer: Viewer) -> "Model":
        from p2p_sequence.presenter.pictures.at_table import picture

        aside = self._aside(viewer)
        return aside.picture(viewer) if aside else picture(self, viewer)

    def why_not(self, viewer: Viewer, name: str) -> str:
        stage = self.stage(viewer)
        if viewer.role == "shared" or stage in ("setup", "replay"):
            return refusals.NOT_NOW
        if viewer.role != "owner" and name in refusals.FOR_THE_OWNER:
            return refusals.OWNER_ONLY
        if stage == "lobby" and self.lobby:
            return refusals.in_lobby(name, self.lobby, between_games=self.table is not None)
        if self.table is None:
            return refusals.NOT_AT_A_TABLE
        if stage == "closing":
            return refusals.after_game(name)
        return game.why_not(self, self.table, viewer, name)

    def _aside(self, viewer: Viewer) -> Scene | None:
        """What this viewer has opened over the table. A new game closes it."""
        if self.form and (self.form.answered.done() or self.lobby is None):
            self.form = None
        if self.form and viewer.role == "owner":
            return self.form
        return self.interlude.replay_of(viewer)
