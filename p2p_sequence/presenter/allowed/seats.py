"""Seats change hands: to a bot and back, to a latecomer, or to another phone."""

from collections.abc import Iterator
from functools import partial

from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.whose import holder_of, seats_of
from p2p_sequence.presenter.wording import labels
from p2p_sequence.session.commands import Rest, Sit, Stand, TakeSeat
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.views import EveningView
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
            holds_up = seat == table.game.mover and sitting.is_asleep(player.id)
            place = "menu" if holds_up else "seat"
            words, put_out = (
                labels.unseat(player.name),
                partial(sitting.requests.put_out, player.id),
            )
            yield from offer(Stand(player.id), "unseat", words, put_out, place=place)
    if not mine:
        yield from without_one(sitting, viewer)


def without_one(sitting: Sitting, viewer: Viewer) -> Iterator[Allowed]:
    """For somebody who has no seat, in a game or a lobby."""
    view, requests, phone = sitting.view, sitting.requests, viewer.person
    if view.lobby and phone in view.lobby.party:
        return
    # In a lobby the owner has other ways to seat somebody at the keyboard.
    if viewer.role == "owner" and view.attended and not view.lobby:
        yield from _seats_to_take(sitting, viewer)
    if viewer.role != "phone" or requests.is_waiting(viewer):
        return
    yield from _seats_to_take(sitting, viewer)
    can_sit = sitting.session.allows(Sit(LocalPlayer(phone, "", "phone")))
    if view.attended and not can_sit and phone not in requests.queue and _is_left_out(view, viewer):
        words = labels.WAIT_FOR_A_SEAT if view.lobby else labels.PLAY_THE_NEXT_GAME
        join, name = partial(requests.join_the_queue, phone), sitting.last_name_of(viewer)
        yield allow("queue", words, join, place="main", takes="text", value=name)


def answers(sitting: Sitting, viewer: Viewer) -> Iterator[Allowed]:
    """To what phones have asked of the owner, and to what they have been told."""
    requests, me = sitting.requests, viewer.person
    for phone, request in requests.open.items() if viewer.role == "owner" else ():
        answer = partial(allow, place="prompt", subject=request.subject)
        holder = holder_of(sitting.view, request.seat)
        words = labels.approve(request.name, holder.name if holder else None)
        yield answer("approve", words, partial(requests.approve, phone))
        yield answer("decline", labels.DECLINE, partial(requests.decline, phone))
    if me in requests.open or me in requests.queue:
        yield allow("withdraw", labels.WITHDRAW, partial(requests.withdraw, me), place="main")
    if notice := requests.notices.get(me):
        dismiss = partial(requests.dismiss, me)
        yield allow("dismiss", labels.DISMISS, dismiss, place="prompt", subject=notice)


def _is_left_out(view: EveningView, viewer: Viewer) -> bool:
    """Between a game's last move and its next lobby, those who played it have yet to be seated."""
    return view.lobby is not None or not seats_of(view, viewer)


def _seats_to_take(sitting: Sitting, viewer: Viewer) -> Iterator[Allowed]:
    """Those of bots come first, since taking one costs nobody anything."""
    view, lobby, table = sitting.view, sitting.view.lobby, sitting.view.table

    def take(seat: int, name: str) -> None:
        sitting.session.do(TakeSeat(seat, sitting.at_the_keyboard(name)))

    if lobby:
        names = {n: seat.name for n, seat in enumerate(lobby.seats) if seat}
        settings, my_name = lobby.setup.settings, ""
    elif table:
        names = {seat: table.players[seat].name for seat in table.seats}
        settings, my_name = table.game.settings, table.computers.get(table.computer or 0, "")
    else:
        return
    for seat in sorted(names, key=lambda seat: holder_of(view, seat) is not None):
        holder, held_by = holder_of(view, seat), names[seat]
        if viewer.role == "phone":
            player = LocalPlayer(viewer.person, "", "phone")
            do = partial(sitting.requests.ask, viewer.person, seat)
            name = holder.name if holder else sitting.last_name_of(viewer)
        else:
            player, do, name = sitting.at_the_keyboard(), partial(take, seat), my_name
        words = labels.take_seat(held_by, settings.team(seat), from_bot=holder is None)
        offer = partial(sitting.offer, seat=seat, subject=f"{seat} {held_by}", value=name)
        yield from offer(TakeSeat(seat, player), "take_seat", words, do, place="main", takes="text")
