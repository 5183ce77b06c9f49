"""News that no event brings: it comes of comparing the table with how it was a moment ago.

A screen shows all of this in its picture, so it is only for front ends that print lines.
"""

from typing import TYPE_CHECKING

from p2p_sequence.presenter.allowed.lobby import has_seat_on_offer
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.presenter.wording import seating, status, telling, votes
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.events import Snapshot

if TYPE_CHECKING:
    from p2p_sequence.presenter.sitting import Sitting


class Observer:
    def __init__(self, sitting: "Sitting") -> None:
        self._sitting = sitting
        self._lobby: LobbyView | None = None
        self._table: Snapshot | None = None
        self._seat_on_offer = False

    def look(self) -> None:
        sitting = self._sitting
        table, lobby = sitting.table, sitting.lobby
        if lobby and sitting.stage(OWNER) == "lobby":
            self._in_the_lobby(lobby)
        elif table and table.verdict is None:
            self._lobby = None
            self._in_a_game(table, self._table)
        on_offer = bool(table and lobby and has_seat_on_offer(lobby))
        if on_offer and not self._seat_on_offer:
            self._tell("seat_on_offer", status.SEAT_ON_OFFER)
        self._seat_on_offer = on_offer
        self._table = table if table and table.verdict is None else None

    def _tell(self, kind: str, text: str, *more: str, **facts: object) -> None:
        self._sitting.context.feed.add(kind, text, to=OWNER.person, more=more, facts=facts)

    def _in_the_lobby(self, lobby: LobbyView) -> None:
        sitting, before = self._sitting, self._lobby
        # A game that is about to start lists its own seats.
        if lobby.full and not _may_wait(lobby):
            return
        self._lobby = lobby
        setup, standing = lobby.setup, status.lobby_status(lobby, owner=True)[0]
        mine = list(sitting.places_of(OWNER))
        seats = seating.describe_seats(setup.settings, seating.sitters_in_lobby(lobby, mine, True))
        if before is None or before.setup != setup:
            about = [seating.how_rules_differ(setup.settings)]
            about += seating.terms(setup.clock, setup.hints, stand_ins=False)
            about.append(seating.running_score(sitting.session.score))
            lines = [*filter(None, about), *seating.how_to_join(lobby), *seats, standing]
            self._tell("lobby", seating.a_table_of(setup.settings), *lines, first=before is None)
        elif before.seats != lobby.seats:
            self._tell("lobby", *seats, standing, first=False)
        elif standing != status.lobby_status(before, owner=True)[0]:
            self._tell("lobby", standing, first=False)
        if before and before.addresses != lobby.addresses and seating.how_to_join(lobby):
            self._tell("address", *seating.how_to_join(lobby))
        if lobby.undiscoverable and not (before and before.undiscoverable):
            self._tell("discovery", str(explain(lobby.undiscoverable)))

    def _in_a_game(self, table: Snapshot, before: Snapshot | None) -> None:
        if table.activity == "shuffling" and not (before and before.activity == "shuffling"):
            self._tell("shuffling", telling.SHUFFLING)
        if table.paused and not (before and before.paused == table.paused):
            self._tell("paused", status.waiting_for(table), status.PAUSED_GUIDANCE)
        self._about_links(table, before)
        droppable, willing = (before.droppable, before.willing) if before else ((), ())
        if table.droppable != droppable and self._sitting.context.options.attended:
            if table.droppable and not table.paused:
                self._tell("vote", votes.about_the_vote(table, mine_to_cast=True))
            elif not table.droppable and before and _same_company(table, before):
                self._tell("goes_on", telling.GOES_ON)
        if voters := [seat for seat in table.willing if seat not in willing]:
            self._tell("voted", votes.voted(table, voters))

    def _about_links(self, table: Snapshot, before: Snapshot | None) -> None:
        if table.cut_off and not (before and before.cut_off):
            self._tell("cut_off", status.waiting_for(table))
        elif before and before.cut_off and not table.cut_off and _same_company(table, before):
            self._tell("connected", telling.CONNECTED)


def _may_wait(lobby: LobbyView) -> bool:
    settings = lobby.setup.settings
    arranging = lobby.waits_for_host if lobby.hosting else settings.players > settings.teams
    return arranging or any(each.away or not each.ready for each in lobby.computers)


def _same_company(table: Snapshot, before: Snapshot) -> bool:
    """Nobody has been left out, or is about to be, and nobody has stopped."""
    holders = [player.computer for player in table.players]
    unchanged = holders == [player.computer for player in before.players]
    settled = table.activity != "voting" and not table.paused
    return settled and unchanged and table.game.absent == before.game.absent
