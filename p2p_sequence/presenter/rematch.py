"""Between two games: who at this computer has asked for the next, and who has gone to its lobby.

The table asks only whether a computer is ready. The owner speaks for it with one key, and so do its
phones if all of them ask and nobody sits at the keyboard.
"""

from p2p_sequence.presenter.scene import Context
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.whose import places_of, seats_of
from p2p_sequence.session.commands import Ready
from p2p_sequence.session.driver import Session
from p2p_sequence.session.events import Ended, Event, Readied, ReadinessLapsed
from p2p_sequence.session.seating import is_person
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Started


class Rematch:
    def __init__(self, context: Context, session: Session) -> None:
        self.wishes: set[str] = set()
        """The people who have asked."""
        self.moved_on: set[str] = set()
        self._context = context
        self._session = session
        self._saw_the_end: set[str] = set()

    def hear(self, event: Event) -> None:
        if isinstance(event, Ended):
            self._saw_the_end = set(self._context.open_screens)
        if isinstance(event, ReadinessLapsed):
            self.wishes.clear()
        if isinstance(event, Started):
            self.wishes.clear()
            self.moved_on.clear()
        self._count_the_wishes()

    @property
    def is_mid_match(self) -> bool:
        """What is asked for is then the match's next game."""
        view = self._session.view
        match = (view.lobby or view).match
        return match is not None and match.played > 0 and not match.is_over

    def has_asked(self, person: str) -> bool:
        lobby = self._session.view.lobby
        return bool(lobby and lobby.ready) or person in self.wishes

    def has_moved_on(self, viewer: Viewer) -> bool:
        """Whether this viewer is shown the next lobby, and no longer the last game."""
        view = self._session.view
        if view.lobby is None:
            return False
        person = OWNER.person if viewer.role == "shared" else viewer.person
        # A phone that only watched is shown who won, until it sits down for the next game.
        watching = person in self._saw_the_end and not places_of(view, viewer)
        newcomer = viewer.role == "phone" and not (seats_of(view, viewer) or watching)
        # An empty seat or a new size is the lobby's business, and would hold up a rematch unseen.
        resized = view.table and view.table.game.settings.players != len(view.lobby.seats)
        changed = not view.lobby.full or view.lobby.waits_for_host or bool(resized)
        return person in self.moved_on or newcomer or (self.has_asked(person) and changed)

    def canvass(self, lobby: LobbyView) -> tuple[list[str], list[str]]:
        """The names of those who have asked for a rematch, and of those who have yet to."""
        wanting: list[str] = []
        not_yet: list[str] = []
        people = [seat for seat in lobby.seats if is_person(seat)]
        # Whoever is at a computer's keyboard answers for its phones too.
        attended = {seat.computer for seat in people if seat.kind != "phone"}
        # A newcomer is ready on arrival, and has asked for nothing.
        played = {seat.computer for seat in people if seat.last_seat is not None}
        for seat in people:
            answers = seat.kind != "phone" or seat.computer not in attended
            if seat.player is not None and person_of(seat.player) in self.wishes:
                wanting.append(seat.name)
            elif answers and not lobby.computers[seat.computer].ready:
                not_yet.append(seat.name)
            elif answers and seat.computer in played:
                wanting.append(seat.name)
        return wanting, not_yet

    def ask(self, viewer: Viewer) -> None:
        view = self._session.view
        self.wishes.add(viewer.person)
        for place in places_of(view, viewer) if viewer.role == "phone" else ():
            if view.lobby and (seat := view.lobby.seats[place]):
                self._context.feed.add(Readied(seat.name, True), view)
        self._count_the_wishes()

    def take_back(self, viewer: Viewer) -> None:
        self.wishes -= {viewer.person, OWNER.person}
        if viewer.role == "owner":
            self.wishes.clear()
        if self._session.allows(Ready(False)):
            self._session.do(Ready(False))

    def _count_the_wishes(self) -> None:
        lobby = self._session.view.lobby if self.wishes else None
        if lobby is None or not self._session.allows(Ready(True)):
            return
        people = {person_of(seat.player) for seat in lobby.seats if seat and seat.player}
        if OWNER.person in self.wishes or (people and people <= self.wishes):
            # A wish is spent once: if the table then passes to another host, it is asked for again.
            self.wishes.clear()
            self._session.do(Ready(True))
