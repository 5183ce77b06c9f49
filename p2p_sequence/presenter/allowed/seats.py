"""Seats change hands: to a bot and back, to a latecomer, or to another phone.

Whoever gets a seat sees its hand, so a phone gets one that is in play only if the owner approves.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from p2p_sequence.presenter.actions import Refused
from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.viewer import OWNER, Viewer, keyboard_id, person_of
from p2p_sequence.presenter.wording import labels, refusals, telling
from p2p_sequence.rules.settings import MAX_PLAYERS
from p2p_sequence.session.players import LocalPlayer
from p2p_sequence.table.events import Snapshot
from p2p_sequence.wire.text import check_name, sendable

if TYPE_CHECKING:
    from p2p_sequence.presenter.sitting import Sitting


def allowed(sitting: "Sitting", table: Snapshot, viewer: Viewer) -> Iterator[Allowed]:
    session, mine = sitting.session, sitting.seats_of(viewer)
    person_plays = viewer.role == "phone" or sitting.context.options.attended
    for seat in mine if person_plays else ():
        player = session.seated[seat]
        whose = player.name if len(mine) > 1 else None
        about = {"seat": seat, "subject": f"{seat} {player.name}"}
        rest = partial(session.rest, player.id, not player.resting)
        if player.resting:
            yield allow("take_back", labels.take_back(whose), rest, place="main", **about)
        else:
            yield allow("play_for_me", labels.play_for_me(whose), rest, **about)
        # Version 1 has no way to tell the others who plays a seat.
        if table.protocol > 1 or session.solo:
            stand = partial(session.stand, player.id)
            yield allow("give_up_seat", labels.give_up_seat(whose), stand, **about)
    if viewer.role == "owner":
        for seat, player in session.seated.items():
            if player.kind == "phone":
                put_out = partial(sitting.requests.put_out, player.id)
                about = {"seat": seat, "subject": f"{seat} {player.name}"}
                yield allow("unseat", labels.unseat(player.name), put_out, place="seat", **about)
    if person_plays and not mine and not sitting.requests.is_waiting(viewer):
        yield from _seats_to_take(sitting, table, viewer)


def _seats_to_take(sitting: "Sitting", table: Snapshot, viewer: Viewer) -> Iterator[Allowed]:
    session = sitting.session

    def take(seat: int, name: str) -> None:
        player = LocalPlayer(keyboard_id(0), check_name(sendable(name)), "keyboard")
        session.hand_over(seat, player)

    for seat in table.seats:
        player, held_by = session.seated.get(seat), table.players[seat].name
        if seat in table.game.absent:
            continue
        # Alone against bots, the phone is most likely the owner's, and wants the keyboard's seat.
        if viewer.role == "phone" and (player is None or player.kind == "phone" or session.solo):
            do = partial(sitting.requests.ask_for, viewer, seat)
            name = player.name if player else sitting.context.phone_names.get(viewer.person, "")
        elif player is None:
            do, name = partial(take, seat), table.computers.get(table.computer or 0, "")
        else:
            continue
        words = labels.take_seat(held_by, table.game.settings.team(seat), from_bot=player is None)
        about = {"seat": seat, "subject": f"{seat} {held_by}", "value": name}
        yield allow("take_seat", words, do, place="main", takes="text", **about)


class SeatRequest(NamedTuple):
    subject: str
    name: str
    seat: int | None
    """None for any seat in the lobby."""
    holder: str | None
    """The local player who had the seat when it was asked for."""
    text: str


class SeatRequests:
    """What phones have asked of the owner."""

    def __init__(self, sitting: "Sitting") -> None:
        self._sitting = sitting
        self._asked: dict[str, SeatRequest] = {}
        self._put_out: set[str] = set()
        self._numbers = count(1)

    @property
    def open(self) -> dict[str, SeatRequest]:
        """By phone. A request lapses when its game ends, or its seat goes to someone else."""
        self._asked = {phone: each for phone, each in self._asked.items() if self._stands(each)}
        return self._asked

    def is_waiting(self, viewer: Viewer) -> bool:
        return viewer.person in self.open

    def allowed(self, viewer: Viewer) -> Iterator[Allowed]:
        for phone, request in self.open.items():
            about = {"place": "prompt", "subject": request.subject}
            if viewer.role == "owner":
                approve, decline = partial(self._approve, phone), partial(self._decline, phone)
                yield allow("approve", labels.approve(request.name), approve, **about)
                yield allow("decline", labels.DECLINE, decline, **about)
            elif viewer.person == phone:
                yield allow(
                    "withdraw", labels.WITHDRAW, partial(self._asked.pop, phone), place="main"
                )

    def sit(self, viewer: Viewer, typed: str) -> None:
        name = check_name(sendable(typed))
        if viewer.person in self._put_out:
            self._ask(viewer.person, name, None, telling.asks_to_return(name))
        else:
            self._seat(viewer.person, name, None)

    def ask_for(self, viewer: Viewer, seat: int, typed: str) -> None:
        name, table = check_name(sendable(typed)), self._sitting.table
        if table:
            holder = self._sitting.session.seated.get(seat)
            kind = holder.kind if holder else "bot"
            text = telling.asks_for_seat(name, table.players[seat].name, kind)
            self._ask(viewer.person, name, seat, text)

    def put_out(self, phone: str) -> None:
        self._sitting.session.stand(phone)
        self._put_out.add(phone)
        self._tell(phone, telling.PUT_OUT)

    def _ask(self, phone: str, name: str, seat: int | None, text: str) -> None:
        if len(self.open) >= MAX_PLAYERS:
            raise Refused(refusals.TOO_MANY_REQUESTS)
        subject = f"request {next(self._numbers)}"
        self._asked[phone] = SeatRequest(subject, name, seat, self._holder(seat), text)
        owner, facts = OWNER.person, {"subject": subject}
        self._sitting.context.feed.add("prompt", text, to=owner, calls=owner, facts=facts)

    def _stands(self, request: SeatRequest) -> bool:
        table = self._sitting.table
        if request.seat is None:
            return self._sitting.lobby is not None
        in_play = table is not None and table.verdict is None and request.seat in table.seats
        return in_play and self._holder(request.seat) == request.holder

    def _holder(self, seat: int | None) -> str | None:
        player = None if seat is None else self._sitting.session.seated.get(seat)
        return player.id if player else None

    def _approve(self, phone: str) -> None:
        request = self._asked[phone]
        self._seat(phone, request.name, request.seat)
        self._asked.pop(phone, None)
        self._put_out.discard(phone)
        if request.holder and person_of(request.holder) != OWNER.person:
            self._tell(request.holder, telling.SEAT_MOVED)

    def _decline(self, phone: str) -> None:
        del self._asked[phone]
        self._tell(phone, telling.DECLINED)

    def _seat(self, phone: str, name: str, seat: int | None) -> None:
        session = self._sitting.session
        if seat is None:
            session.sit(phone, name, "phone")
        else:
            session.hand_over(seat, LocalPlayer(phone, name, "phone"))
        self._sitting.context.phone_names[phone] = name

    def _tell(self, phone: str, text: str) -> None:
        self._sitting.context.feed.add("seat", text, "warning", "passing", to=phone)
