"""What phones have asked of the owner.

Whoever gets a seat sees its hand, so a phone gets one that is in play only if the owner approves.
"""

from itertools import count

from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.facts import SeatRequest, ToPhone
from p2p_sequence.presenter.feed import NewsFeed
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.wording import refusals
from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.session.commands import Sit, Stand, TakeSeat
from p2p_sequence.session.driver import Session
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.wire.text import check_name, sendable


class SeatRequests:
    def __init__(self, session: Session, feed: NewsFeed) -> None:
        self._session = session
        self._feed = feed
        self._asked: dict[str, SeatRequest] = {}
        self._numbers = count(1)

    @property
    def open(self) -> dict[str, SeatRequest]:
        """By phone. A request lapses when its game ends, or its seat goes to someone else."""
        self._asked = {phone: each for phone, each in self._asked.items() if self._stands(each)}
        return self._asked

    def is_waiting(self, viewer: Viewer) -> bool:
        return viewer.person in self.open

    def ask(self, phone: str, seat: int | None, typed: str) -> None:
        """With None, for a seat in the lobby. Only one who was removed needs leave for that."""
        name, known = check_name(sendable(typed)), self._session.view.players.get(phone)
        if seat is None and not (known and known.removed):
            self._seat(phone, name, None)
            return
        if len(self.open) >= MAX_PLAYERS:
            raise Refused(refusals.TOO_MANY_REQUESTS)
        request = SeatRequest(f"request {next(self._numbers)}", name, seat, self._holder(seat))
        self._asked[phone] = request
        self._feed.add(request, self._session.view)

    def approve(self, phone: str) -> None:
        request = self._asked[phone]
        self._seat(phone, request.name, request.seat)
        self.withdraw(phone)
        if request.holder and person_of(request.holder) != OWNER.person:
            self._feed.add(ToPhone(request.holder, "seat moved"))

    def decline(self, phone: str) -> None:
        self.withdraw(phone)
        self._feed.add(ToPhone(phone, "declined"))

    def withdraw(self, phone: str) -> None:
        self._asked.pop(phone, None)

    def put_out(self, phone: str) -> None:
        self._session.do(Stand(phone, removed=True))
        self._feed.add(ToPhone(phone, "removed"))

    def _stands(self, request: SeatRequest) -> bool:
        view = self._session.view
        if request.seat is None:
            return view.lobby is not None
        table = view.table
        in_play = table is not None and table.verdict is None and request.seat in table.seats
        return in_play and self._holder(request.seat) == request.holder

    def _holder(self, seat: int | None) -> str | None:
        player = None if seat is None else self._session.view.seated.get(seat)
        return player.id if player else None

    def _seat(self, phone: str, name: str, seat: int | None) -> None:
        player = LocalPlayer(phone, name, "phone")
        self._session.do(Sit(player) if seat is None else TakeSeat(seat, player))
