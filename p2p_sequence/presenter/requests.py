"""How phones come by seats and lose them: who waits for one, and what the owner is asked.

Whoever gets a seat sees its hand, or takes over a person's place and wins. So a phone gets one that
is in play, or that is somebody's, only if the owner approves.
"""

from itertools import count

from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.facts import AwaitsASeat, Notice, SeatRequest
from p2p_sequence.presenter.feed import NewsFeed
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.whose import holder_of
from p2p_sequence.presenter.wording import refusals
from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.session.commands import Sit, Stand, TakeSeat
from p2p_sequence.session.driver import Session
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.wire.text import check_name, sendable


class SeatRequests:
    def __init__(self, session: Session, feed: NewsFeed) -> None:
        self.queue: dict[str, str] = {}
        """By phone, the name of each who waits for a seat in the next game, earliest first."""
        self.notices: dict[str, Notice] = {}
        """By phone, what it is shown until its person answers, however long it sleeps."""
        self._session = session
        self._feed = feed
        self._asked: dict[str, SeatRequest] = {}
        self._numbers = count(1)

    @property
    def open(self) -> dict[str, SeatRequest]:
        """By phone. A request lapses when its game begins or ends, or its seat goes to another."""
        self._asked = {phone: each for phone, each in self._asked.items() if self._stands(each)}
        return self._asked

    def is_waiting(self, viewer: Viewer) -> bool:
        return viewer.person in self.open

    def ask(self, phone: str, seat: int | None, typed: str) -> None:
        """With None, for any seat in the lobby."""
        view, name = self._session.view, check_name(sendable(typed))
        known, holder = view.players.get(phone), holder_of(view, seat)
        if view.lobby and not holder and not (known and known.removed):
            self._seat(phone, name, seat)
            return
        if len(self.open) >= MAX_PLAYERS:
            raise Refused(refusals.TOO_MANY_REQUESTS())
        subject, in_lobby = f"request {next(self._numbers)}", view.lobby is not None
        self._asked[phone] = SeatRequest(
            subject, name, seat, holder.id if holder else None, in_lobby
        )
        self.dismiss(phone)
        self._feed.add(self._asked[phone], view)

    def join_the_queue(self, phone: str, typed: str) -> None:
        if len(self.queue) >= MAX_PLAYERS:
            raise Refused(refusals.TOO_MANY_REQUESTS())
        self.queue[phone] = check_name(sendable(typed))
        self.dismiss(phone)
        self._feed.add(AwaitsASeat(self.queue[phone]))

    def seat_the_queue(self) -> None:
        for phone, name in list(self.queue.items()):
            has_room = self._session.allows(Sit(LocalPlayer(phone, name, "phone")))
            if has_room and len(self.open) < MAX_PLAYERS:
                del self.queue[phone]
                self.ask(phone, None, name)

    def approve(self, phone: str) -> None:
        request = self._asked[phone]
        self._seat(phone, request.name, request.seat)
        if request.holder and person_of(request.holder) != OWNER.person:
            self.notices[request.holder] = "seat moved"

    def decline(self, phone: str) -> None:
        del self._asked[phone]
        self.notices[phone] = "declined"

    def withdraw(self, phone: str) -> None:
        self._asked.pop(phone, None)
        self.queue.pop(phone, None)

    def put_out(self, phone: str) -> None:
        self._session.do(Stand(phone, removed=True))
        self.notices[phone] = "removed"

    def dismiss(self, phone: str) -> None:
        self.notices.pop(phone, None)

    def _stands(self, request: SeatRequest) -> bool:
        view = self._session.view
        holder = holder_of(view, request.seat)
        if (holder.id if holder else None) != request.holder:
            return False
        if request.in_lobby:
            return view.lobby is not None
        table = view.table
        return table is not None and table.verdict is None and request.seat in table.seats

    def _seat(self, phone: str, name: str, seat: int | None) -> None:
        player = LocalPlayer(phone, name, "phone")
        self._session.do(Sit(player) if seat is None else TakeSeat(seat, player))
        self.withdraw(phone)
        self.dismiss(phone)
