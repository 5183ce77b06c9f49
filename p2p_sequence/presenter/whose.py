"""Which seats are whose, among the people at this computer."""

from p2p_sequence.presenter.viewer import OWNER, Viewer, person_of
from p2p_sequence.session.people import LocalPlayer
from p2p_sequence.session.views import EveningView


def person_at(view: EveningView, seat: int) -> str | None:
    player = view.seated.get(seat)
    return person_of(player.id) if player else None


def holder_of(view: EveningView, seat: int | None) -> LocalPlayer | None:
    """The local player in this seat of the lobby, if there is a lobby, or else of the game."""
    if view.lobby is None:
        return None if seat is None else view.seated.get(seat)
    sitter = dict(enumerate(view.lobby.seats)).get(-1 if seat is None else seat)
    return view.players[sitter.player] if sitter and sitter.player else None


def seats_of(view: EveningView, viewer: Viewer) -> list[int]:
    """In the game. Only the owner can have several."""
    return [seat for seat in sorted(view.seated) if person_at(view, seat) == viewer.person]


def seat_of(view: EveningView, viewer: Viewer) -> int | None:
    """The one seat whose hand this viewer may see: of several, the one to move now or next."""
    mine = seats_of(view, viewer)
    if len(mine) < 2 or view.table is None:
        return mine[0] if mine else None
    now = view.table.game
    playing = [seat for seat in mine if not view.seated[seat].resting] or mine
    if now.mover in playing:
        return now.mover
    return min(playing, key=lambda seat: (seat - now.turn) % now.settings.players)


def places_of(view: EveningView, viewer: Viewer) -> dict[int, str]:
    """In the lobby: this viewer's seats, each with its local player's id."""
    return {
        number: seat.player
        for number, seat in enumerate(view.lobby.seats if view.lobby else ())
        if seat and seat.player and person_of(seat.player) == viewer.person
    }


def takes_turns(view: EveningView, person: str | None) -> bool:
    """Whether this is several people at one keyboard, who must not see each other's cards."""
    return view.attended and person == OWNER.person and len(seats_of(view, OWNER)) > 1


def sole_reader(view: EveningView, seat: int) -> str | None:
    """Who may be told this seat's cards. Nobody may, at a keyboard that people pass round."""
    person = person_at(view, seat)
    return None if takes_turns(view, person) else person
