"""Seats change hands during a game: to a bot and back, to a latecomer, or to another phone."""

from collections.abc import Iterator
from functools import partial

from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.whose import seats_of
from p2p_sequence.presenter.wording import labels
from p2p_sequence.session.commands import Rest, Stand, TakeSeat
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.table.events import Snapshot


def allowed(sitting: Sitting, table: Snapshot, viewer: Viewer) -> Iterator[Allowed]:
    view, mine = sitting.view, seats_of(sitting.view, viewer)
    person_plays = viewer.role == "phone" or view.attended
    for seat, player in sorted(view.seated.items()):
        offer = partial(sitting.offer, seat=seat, subject=f"{seat} {player.name}")
        if seat in mine and person_plays:
            whose = player.name if len(mine) > 1 else None
            yield from offer(Rest(player.id, True), "play_for_me", labels.play_for_me(whose))
            back = labels.take_back(whose)
            yield from offer(Rest(player.id, False), "take_back", back, place="main")
            yield from offer(Stand(player.id), "give_up_seat", labels.give_up_seat(whose))
        elif viewer.role == "owner" and player.kind == "phone":
            words, put_out = (
                labels.unseat(player.name),
                partial(sitting.requests.put_out, player.id),
            )
            yield from offer(Stand(player.id), "unseat", words, put_out, place="seat")
    if person_plays and not mine and not sitting.requests.is_waiting(viewer):
        yield from _seats_to_take(sitting, table, viewer)


def answers(sitting: Sitting, viewer: Viewer) -> Iterator[Allowed]:
    """To what phones have asked of the owner."""
    requests = sitting.requests
    for phone, request in requests.open.items():
        answer = partial(allow, place="prompt", subject=request.subject)
        if viewer.role == "owner":
            yield answer("approve", labels.approve(request.name), partial(requests.approve, phone))
            yield answer("decline", labels.DECLINE, partial(requests.decline, phone))
        elif viewer.person == phone:
            yield allow(
                "withdraw", labels.WITHDRAW, partial(requests.withdraw, phone), place="main"
            )


def _seats_to_take(sitting: Sitting, table: Snapshot, viewer: Viewer) -> Iterator[Allowed]:
    def take(seat: int, name: str) -> None:
        sitting.session.do(TakeSeat(seat, sitting.at_the_keyboard(name)))

    for seat in table.seats:
        holder, held_by = sitting.view.seated.get(seat), table.players[seat].name
        if viewer.role == "phone":
            player = LocalPlayer(viewer.person, "", "phone")
            do = partial(sitting.requests.ask, viewer.person, seat)
            name = holder.name if holder else sitting.last_name_of(viewer)
        else:
            player, do = sitting.at_the_keyboard(), partial(take, seat)
            name = table.computers.get(table.computer or 0, "")
        words = labels.take_seat(held_by, table.game.settings.team(seat), from_bot=holder is None)
        offer = partial(sitting.offer, seat=seat, subject=f"{seat} {held_by}", value=name)
        yield from offer(TakeSeat(seat, player), "take_seat", words, do, place="main", takes="text")
