"""A viewer's picture of the lobby."""

from p2p_sequence.presenter.model import Line, Me, Model, Section
from p2p_sequence.presenter.pictures import parts, sheets
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import Viewer, person_of
from p2p_sequence.presenter.whose import places_of
from p2p_sequence.presenter.wording import match, score, seating, status
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.views import LobbyView, SeatView


def picture(sitting: Sitting, lobby: LobbyView, viewer: Viewer) -> Model:
    settings, owner = lobby.setup.settings, viewer.role == "owner"
    mine = list(places_of(sitting.view, viewer))
    sitters = seating.sitters_in_lobby(lobby, mine, owner)
    seats = [
        parts.seat(n, settings, sitter, len(mine) > 1, state=_state(sitting, lobby, lobby.seats[n]))
        for n, sitter in enumerate(sitters)
    ]
    table = parts.table(
        settings,
        seats,
        None,
        watchers=lobby.watchers,
        notes=_notes(lobby),
        score=score.standings(sitting.view.score, [seat.name for seat in seats], settings.teams),
        match=match.score(lobby.match, [it.name if it else "" for it in lobby.seats]),
        queue=seating.queue(list(sitting.requests.queue.values())),
    )
    # The table's code lets a computer in, so it is the owner's to give out.
    ways = seating.ways_to_join(lobby, sitting.context.pages_address) if owner else ()
    trouble = lobby.undiscoverable if owner else None
    return Model(
        "lobby",
        status.lobby_title(lobby, owner),
        status=Line(*status.lobby_status(lobby, owner)),
        guidance=Line(_guidance(sitting, lobby, viewer, seated=bool(mine)), "faint"),
        notice=Line(str(explain(trouble)), "warning") if trouble else Line(),
        me=Me(mine[0], seats[mine[0]].name, settings.team(mine[0])) if mine else None,
        table=table,
        joining=tuple(Section(heading, lines, verbatim=True) for heading, lines in ways),
        sheets=(sheets.rules(settings, viewer.suits), sheets.about_lobby(lobby, table, owner)),
    )


def state_after_game(sitting: Sitting, seat: int) -> str:
    """How whoever had this seat of the last game stands in the next lobby."""
    lobby = sitting.view.lobby
    if lobby is None:
        return ""
    return _state(sitting, lobby, next((s for s in lobby.seats if s and s.last_seat == seat), None))


def _state(sitting: Sitting, lobby: LobbyView, seat: SeatView | None) -> str:
    if seat is None or seat.kind == "bot":
        return ""
    computer = lobby.computers[seat.computer]
    if computer.away or sitting.is_asleep(seat.player):
        return "away"
    if seat.would_swap:
        return "swap?"
    wished = seat.player is not None and person_of(seat.player) in sitting.rematch.wishes
    if sitting.view.score.games:
        return "ready" if computer.ready or wished else ""
    # Before the first game everyone is ready on arrival, which is not worth a word.
    return "" if computer.ready or seat.computer == 0 else "unready"


def _guidance(sitting: Sitting, lobby: LobbyView, viewer: Viewer, seated: bool) -> str:
    if viewer.role == "phone" and not seated:
        if sitting.requests.is_waiting(viewer):
            return status.ASKED_THE_OWNER()
        if viewer.person in sitting.requests.queue:
            return status.IN_THE_QUEUE()
        return status.GIVE_A_NAME() if lobby.has_room else status.TABLE_FULL()
    if viewer.role != "owner":
        return ""
    if lobby.hosting:
        return status.host_guidance(lobby)
    return "" if seated else status.WILL_WATCH()


def _notes(lobby: LobbyView) -> tuple[Line, ...]:
    setup = lobby.setup
    notes = []
    if differences := seating.how_rules_differ(setup.settings):
        notes.append(Line(differences, "faint"))
    if terms := seating.terms(setup.customs, setup.settings):
        notes.append(Line(" ".join(terms), "faint"))
    return tuple(notes)
