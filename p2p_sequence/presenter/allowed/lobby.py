"""What may be done in the lobby."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import TYPE_CHECKING
from zlib import crc32

from msgspec.structs import replace

from p2p_sequence.presenter.actions import Option
from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.viewer import OWNER, Viewer, keyboard_id, person_of
from p2p_sequence.presenter.wording import labels
from p2p_sequence.session.views import LobbyView
from p2p_sequence.wire.text import check_name, sendable

if TYPE_CHECKING:
    from p2p_sequence.presenter.sitting import Sitting


def allowed(sitting: "Sitting", lobby: LobbyView, viewer: Viewer) -> Iterator[Allowed]:
    # A guest's wishes go through the host, so none can be met while the link is down.
    if lobby.connected:
        yield from _starting(sitting, lobby, viewer)
        yield from sitting_down(sitting, lobby, viewer)
        yield from _own_seats(sitting, lobby, viewer)
        yield from chat(sitting, viewer)
    if viewer.role == "owner":
        yield from _removals(sitting, lobby)
        if lobby.hosting:
            yield from _as_host(sitting, lobby)
        words = labels.leave_lobby(lobby, others=_anyone_else(lobby))
        yield allow("leave", words, sitting.leave, place="main")


def chat(sitting: "Sitting", viewer: Viewer) -> Iterator[Allowed]:
    speaker = next(iter(sitting.places_of(viewer).values()), None)
    if speaker or viewer.role == "owner":
        yield say(sitting, speaker)


def say(sitting: "Sitting", speaker: str | None) -> Allowed:
    def send(text: str) -> None:
        sitting.session.say(speaker, sendable(text))

    return allow("say", labels.SAY, send, place="main", takes="text")


def sitting_down(sitting: "Sitting", lobby: LobbyView, viewer: Viewer) -> Iterator[Allowed]:
    context, places = sitting.context, sitting.places_of(viewer)
    if not lobby.has_room or sitting.requests.is_waiting(viewer):
        return
    if viewer.role == "phone" and not places:
        sit = partial(sitting.requests.sit, viewer)
        name = context.phone_names.get(viewer.person, "")
        yield allow("sit", labels.SIT, sit, place="main", takes="text", value=name)
    elif viewer.role == "owner" and context.options.attended:
        free = next(each for each in map(keyboard_id, count()) if each not in places.values())

        def add(name: str) -> None:
            sitting.session.sit(free, check_name(sendable(name)), "keyboard")

        if places:
            yield allow("add_player", labels.ADD_PLAYER, add, subject=free, takes="text")
        else:
            name = lobby.computers[lobby.me].name
            yield allow("sit", labels.SIT, add, place="main", takes="text", value=name)


def _starting(sitting: "Sitting", lobby: LobbyView, viewer: Viewer) -> Iterator[Allowed]:
    session, subject = sitting.session, str(len(sitting.session.score.games))
    holds_it_up = lobby.hosting and (lobby.waits_for_host or not lobby.ready)
    if viewer.role == "owner" and lobby.full and holds_it_up:
        yield allow("begin", labels.BEGIN, session.begin, place="main", subject=subject)
    elif not lobby.waits_for_host:
        yield from sitting.interlude.readiness(lobby, viewer, "ready")


def _own_seats(sitting: "Sitting", lobby: LobbyView, viewer: Viewer) -> Iterator[Allowed]:
    session, places = sitting.session, sitting.places_of(viewer)
    settings = lobby.setup.settings

    def rename(player: str, name: str) -> None:
        session.rename(player, check_name(sendable(name)))

    for number, player in places.items():
        seat = lobby.seats[number]
        name = seat.name if seat else ""
        whose, place = (name, "seat") if len(places) > 1 else (None, "menu")
        about = {"seat": number, "subject": f"{number} {name}"}
        if _other_team_has_room(lobby, number):
            change = partial(session.change_team, player)
            prominent = whose is None and settings.players > settings.teams
            yield allow(
                "team", labels.team(whose), change, place="main" if prominent else place, **about
            )
        yield allow(
            "rename",
            labels.rename(whose),
            partial(rename, player),
            place=place,
            takes="text",
            value=name,
            **about,
        )
        if sitting.context.options.attended or viewer.role == "phone":
            words = labels.stand(whose, owner=viewer.role == "owner")
            yield allow("stand", words, partial(session.stand, player), place=place, **about)


def _other_team_has_room(lobby: LobbyView, number: int) -> bool:
    team = lobby.setup.settings.team
    return number > 0 and any(
        team(other) != team(number) and (seat is None or seat.kind == "bot")
        for other, seat in enumerate(lobby.seats)
        if other or lobby.hosting
    )


def _removals(sitting: "Sitting", lobby: LobbyView) -> Iterator[Allowed]:
    """The host may remove anyone, and any owner the phones that sit at their own computer."""
    for number, seat in enumerate(lobby.seats):
        if seat is None or (seat.player and person_of(seat.player) == OWNER.person):
            continue
        if seat.player:
            remove = partial(sitting.requests.put_out, seat.player)
        elif lobby.hosting:
            remove = partial(sitting.session.remove, number)
        else:
            continue
        # By name and not by seat: they may have moved, or left, while the question was open.
        words, subject = labels.remove(lobby, seat), f"{seat.kind} {seat.name}"
        yield allow("remove", words, remove, place="seat", seat=number, subject=subject)


def _as_host(sitting: "Sitting", lobby: LobbyView) -> Iterator[Allowed]:
    session, seats = sitting.session, lobby.seats
    arrangement = f"{crc32(repr([seat and seat.name for seat in seats]).encode()):x}"
    if not lobby.full:
        empty = str(seats.count(None))
        yield allow("bots", labels.bots(lobby), session.fill_with_bots, place="main", subject=empty)

    def swap(first: int, second: str) -> None:
        session.swap_seats(first, int(second))

    for first in range(len(seats)):
        options = tuple(
            Option(str(second), labels.seat_to_swap(lobby, second))
            for second in range(len(seats))
            if lobby.may_swap(first, second) and (seats[first] or seats[second])
        )
        if options:
            about = {"seat": first, "subject": f"{first} {arrangement}", "options": options}
            words = labels.swap(lobby, first)
            yield allow("swap", words, partial(swap, first), place="seat", takes="choice", **about)
    if sitting.context.options.attended:
        yield allow("change_table", labels.CHANGE_TABLE, partial(_open_form, sitting, lobby))
    for name in watchers_of(lobby):
        yield send_away(sitting, name)


def send_away(sitting: "Sitting", name: str) -> Allowed:
    dismiss = partial(sitting.session.send_away, name)
    return allow("send_away", labels.send_away(name), dismiss, subject=name)


def holds_seats(lobby: LobbyView) -> bool:
    return any(seat and seat.computer == lobby.me for seat in lobby.seats)


def has_seat_on_offer(lobby: LobbyView) -> bool:
    """For a computer that has watched the last game."""
    return lobby.has_room and not holds_seats(lobby)


def watchers_of(lobby: LobbyView) -> list[str]:
    holders = {0, *(seat.computer for seat in lobby.seats if seat)}
    return [each.name for number, each in enumerate(lobby.computers) if number not in holders]


def _open_form(sitting: "Sitting", lobby: LobbyView) -> None:
    from p2p_sequence.presenter.form import FormValues, SetupForm

    setup = lobby.setup
    # The lobby shows a default as if it had been asked for, and it must stay a default.
    if setup.stand_ins and not sitting.context.opening.stand_ins:
        setup = replace(setup, stand_ins=None)
    change = sitting.session.change_setup
    sitting.form = SetupForm("change", FormValues(setup), lambda plan: change(plan.setup))


def _anyone_else(lobby: LobbyView) -> bool:
    phones = any(seat and seat.kind == "phone" for seat in lobby.seats)
    return phones or len(lobby.computers) > 1
