"""What is offered in the lobby."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal
from zlib import crc32

from p2p_sequence.presenter.actions import Option
from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.presenter.whose import places_of
from p2p_sequence.presenter.wording import labels
from p2p_sequence.session import commands
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.views import LobbyView
from p2p_sequence.wire.text import sendable


def allowed(
    sitting: Sitting,
    lobby: LobbyView,
    viewer: Viewer,
    change_table: Callable[[], None],
    leave: Callable[[], None],
) -> Iterator[Allowed]:
    yield from _starting(sitting, lobby, viewer)
    yield from sitting_down(sitting, lobby, viewer)
    yield from _own_seats(sitting, lobby, viewer)
    yield from chat(sitting, viewer)
    if viewer.role != "owner":
        return
    yield from _removals(sitting, lobby)
    bots, empty = commands.FillWithBots(), str(lobby.seats.count(None))
    yield from sitting.offer(bots, "bots", labels.bots(lobby), place="main", subject=empty)
    yield from _swaps(sitting, lobby)
    shuffle = partial(sitting.session.do, commands.ShuffleTeams(random.getrandbits(32)))
    yield from sitting.offer(commands.ShuffleTeams(), "shuffle_teams", labels.SHUFFLE, shuffle)
    if sitting.view.attended:
        change = commands.ChangeSetup(lobby.setup)
        yield from sitting.offer(change, "change_table", labels.CHANGE_TABLE, change_table)
    for name in lobby.watchers:
        yield from about_watcher(sitting, name)
    phones = any(seat and seat.kind == "phone" for seat in lobby.seats)
    words = labels.leave_lobby(lobby, others=phones or len(lobby.computers) > 1)
    yield allow("leave", words, leave, place="main")


def chat(sitting: Sitting, viewer: Viewer) -> Iterator[Allowed]:
    speaker = next(iter(places_of(sitting.view, viewer).values()), None)
    if speaker or viewer.role == "owner":
        yield from say(sitting, speaker)


def say(sitting: Sitting, speaker: str | None) -> Iterator[Allowed]:
    def send(text: str) -> None:
        sitting.session.do(commands.Say(speaker, sendable(text)))

    return sitting.offer(commands.Say(speaker), "say", labels.SAY, send, place="main", takes="text")


def about_watcher(sitting: Sitting, name: str) -> Iterator[Allowed]:
    offer = partial(sitting.offer, subject=name)
    yield from offer(commands.LetIn(name), "let_in", labels.let_in(name))
    yield from offer(commands.SendAway(name), "send_away", labels.send_away(name))


def sitting_down(sitting: Sitting, lobby: LobbyView, viewer: Viewer) -> Iterator[Allowed]:
    def add(name: str) -> None:
        sitting.session.do(commands.Sit(sitting.at_the_keyboard(name)))

    offer = partial(sitting.offer, takes="text")
    if viewer.role == "phone" and not sitting.requests.is_waiting(viewer):
        sit = commands.Sit(LocalPlayer(viewer.person, "", "phone"))
        ask, name = partial(sitting.requests.ask, viewer.person, None), sitting.last_name_of(viewer)
        yield from offer(sit, "sit", labels.SIT, ask, place="main", value=name)
    elif viewer.role == "owner" and sitting.view.attended:
        sit = commands.Sit(sitting.at_the_keyboard())
        if any(person_of(player) == OWNER.person for player in lobby.party):
            yield from offer(sit, "add_player", labels.ADD_PLAYER, add, subject=sit.player.id)
        else:
            name = lobby.computers[lobby.me].name
            yield from offer(sit, "sit", labels.SIT, add, place="main", value=name)


def readiness(
    sitting: Sitting, lobby: LobbyView, viewer: Viewer, name: Literal["ready", "rematch"]
) -> Iterator[Allowed]:
    rematch, view = sitting.rematch, sitting.view
    speaks_for_it = viewer.role == "owner" and (lobby.holds_seats or lobby.hosting)
    if not (speaks_for_it or places_of(view, viewer)):
        return
    if rematch.has_asked(viewer.person):
        # Before the first game everyone is ready on arrival, and only an owner holds it up.
        if speaks_for_it or viewer.person in rematch.wishes:
            yield allow("unready", labels.UNREADY, partial(rematch.take_back, viewer))
    elif name == "rematch":
        yield play_again(sitting, viewer)
    else:
        yield _wish(sitting, name, labels.READY, viewer)


def play_again(sitting: Sitting, viewer: Viewer) -> Allowed:
    lobby, rematch = sitting.view.lobby, sitting.rematch
    words = labels.ACCEPT_REMATCH if lobby and rematch.canvass(lobby)[0] else labels.REMATCH
    return _wish(sitting, "rematch", labels.NEXT_GAME if rematch.is_mid_match else words, viewer)


def _wish(sitting: Sitting, name: str, words: labels.Words, viewer: Viewer) -> Allowed:
    ask = partial(sitting.rematch.ask, viewer)
    words = _minding_the_absent(sitting, words) if viewer.role == "owner" else words
    return allow(name, words, ask, place="main", subject=sitting.turns.game)


def _minding_the_absent(sitting: Sitting, words: labels.Words) -> labels.Words:
    left_out = list(sitting.requests.queue.values()) if sitting.view.lobby else []
    return labels.despite(words, sitting.sleepers, left_out)


def _starting(sitting: Sitting, lobby: LobbyView, viewer: Viewer) -> Iterator[Allowed]:
    if viewer.role == "owner" and sitting.session.allows(commands.Begin()):
        words, games = _minding_the_absent(sitting, labels.BEGIN), len(sitting.view.score.games)
        subject = f"{games} {len(lobby.seats)}"
        yield from sitting.offer(commands.Begin(), "begin", words, place="main", subject=subject)
    elif not lobby.waits_for_host:
        yield from readiness(sitting, lobby, viewer, "ready")


def _own_seats(sitting: Sitting, lobby: LobbyView, viewer: Viewer) -> Iterator[Allowed]:
    places, settings = places_of(sitting.view, viewer), lobby.setup.settings

    def rename(player: str, name: str) -> None:
        sitting.session.do(commands.Rename(player, sendable(name)))

    for number, player in places.items():
        seat = lobby.seats[number]
        name = seat.name if seat else ""
        whose, place = (name, "seat") if len(places) > 1 else (None, "menu")
        offer = partial(sitting.offer, seat=number, subject=f"{number} {name}", place=place)
        prominent = "main" if whose is None and settings.players > settings.teams else place
        words = labels.team(whose, lobby, number)
        yield from offer(commands.ChangeTeam(player), "team", words, place=prominent)
        stay, words = commands.ChangeTeam(player, wanted=False), labels.keep_team(whose)
        yield from offer(stay, "keep_team", words, place=prominent)
        words, do = labels.rename(whose), partial(rename, player)
        yield from offer(commands.Rename(player), "rename", words, do, takes="text", value=name)
        if sitting.view.attended or viewer.role == "phone":
            words = labels.stand(whose, owner=viewer.role == "owner")
            yield from offer(commands.Stand(player), "stand", words)


def _removals(sitting: Sitting, lobby: LobbyView) -> Iterator[Allowed]:
    """The host may remove anyone, and any owner the phones that sit at their own computer."""
    for number, seat in enumerate(lobby.seats):
        if seat is None:
            continue
        # By name and not by seat: they may have moved, or left, while the question was open.
        words, subject = labels.remove(lobby, seat), f"{seat.kind} {seat.name}"
        offer = partial(sitting.offer, place="seat", seat=number, subject=subject)
        if seat.player and seat.kind == "phone":
            put_out = partial(sitting.requests.put_out, seat.player)
            yield from offer(commands.Stand(seat.player), "remove", words, put_out)
        else:
            yield from offer(commands.Remove(number), "remove", words)


def _swaps(sitting: Sitting, lobby: LobbyView) -> Iterator[Allowed]:
    session, places = sitting.session, range(len(lobby.seats))
    arrangement = f"{crc32(repr([seat and seat.name for seat in lobby.seats]).encode()):x}"

    def swap(first: int, second: str) -> None:
        session.do(commands.Swap(first, int(second)))

    for first in places:
        options = tuple(
            Option(str(second), labels.seat_to_swap(lobby, second))
            for second in places
            if session.allows(commands.Swap(first, second))
        )
        if options:
            about = {"seat": first, "subject": f"{first} {arrangement}", "options": options}
            words = labels.swap(lobby, first)
            yield allow("swap", words, partial(swap, first), place="seat", takes="choice", **about)
