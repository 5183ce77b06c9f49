"""A session, with what only the people at this computer know, such as whose hand is uncovered."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

from p2p_sequence.presenter.facts import InTheLobby
from p2p_sequence.presenter.model import Stage
from p2p_sequence.presenter.rematch import Rematch
from p2p_sequence.presenter.requests import SeatRequests
from p2p_sequence.presenter.scene import Allowed, Context, allow
from p2p_sequence.presenter.turns import Turns
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.wording.labels import Words
from p2p_sequence.session.commands import Command
from p2p_sequence.session.driver import Session
from p2p_sequence.session.events import Event, LobbyChanged
from p2p_sequence.session.people import LocalPlayer, keyboard_id
from p2p_sequence.session.views import EveningView, LobbyView
from p2p_sequence.wire.text import check_name, name_key, sendable


class Sitting:
    def __init__(self, context: Context, session: Session) -> None:
        self.context = context
        self.session = session
        self.turns = Turns(context, session)
        self.requests = SeatRequests(session, context.feed)
        self.rematch = Rematch(context, session)
        self._lobby_is_told = False

    @property
    def view(self) -> EveningView:
        return self.session.view

    def hear(self, event: Event) -> None:
        view = self.view
        self.turns.hear(event)
        if not isinstance(event, LobbyChanged) or self._is_news(event):
            self.context.feed.add(event, view)
        self.requests.seat_the_queue()
        self.rematch.hear(event)
        self.tell_of_the_lobby()

    def tell_of_the_lobby(self) -> None:
        """Once the owner is in it, and no longer at the last game's result."""
        lobby = self.view.lobby
        if lobby is None or self.stage(OWNER) != "lobby":
            self._lobby_is_told = False
        elif not (self._lobby_is_told or _is_starting(lobby)):
            self._lobby_is_told = True
            self.context.feed.add(InTheLobby(), self.view)

    def stage(self, viewer: Viewer) -> Stage:
        table, lobby = self.view.table, self.view.lobby
        if table is None:
            return "connecting" if lobby is None else "lobby"
        if table.verdict:
            return "lobby" if self.rematch.has_moved_on(viewer) else "closing"
        held_up = table.droppable or table.cut_off or table.paused
        return "game" if table.dealt or held_up else "shuffling"

    def offer(
        self,
        command: Command,
        name: str,
        words: Words,
        do: Callable[..., object] | None = None,
        **fields: Any,
    ) -> Iterator[Allowed]:
        """An action, if the session would allow this command. By default it does just that."""
        if self.session.allows(command):
            yield allow(name, words, do or partial(self.session.do, command), **fields)

    def at_the_keyboard(self, typed: str | None = None) -> LocalPlayer:
        """One who sits down here. A name is all that tells whether they have had a seat before."""
        view, name = self.view, "" if typed is None else check_name(sendable(typed))
        seated = view.lobby.party if view.lobby else {it.id for it in view.seated.values()}
        known = (
            it.id
            for it in view.players.values()
            if it.kind != "phone" and it.id not in seated and name_key(it.name) == name_key(name)
        )
        new = (each for each in map(keyboard_id, count()) if each not in view.players)
        return LocalPlayer(next(known, None) or next(new), name, "keyboard")

    def last_name_of(self, viewer: Viewer) -> str:
        """That under which a phone last sat down, to offer it again."""
        player = self.view.players.get(viewer.person)
        return player.name if player else ""

    def is_asleep(self, player: str | None) -> bool:
        """Whether this local player is a phone that has no page open."""
        if player is None or person_of(player) == OWNER.person:
            return False
        return player not in self.context.open_screens

    @property
    def sleepers(self) -> list[str]:
        """The names of the phones that have a seat in the lobby, and no page open."""
        seats = self.view.lobby.seats if self.view.lobby else ()
        return [seat.name for seat in seats if seat and self.is_asleep(seat.player)]

    def _is_news(self, event: LobbyChanged) -> bool:
        lobby = self.view.lobby
        if event.part in ("seat on offer", "discovery"):
            return True
        return self._lobby_is_told and lobby is not None and not _is_starting(lobby)


def _is_starting(lobby: LobbyView) -> bool:
    """A game that is about to start lists its own seats."""
    awaited = any(each.away or not each.ready for each in lobby.computers)
    return lobby.full and lobby.connected and not (lobby.waits_for_host or awaited)
