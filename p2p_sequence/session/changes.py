"""The events that come of comparing a plan or a view with the one before it."""

from collections.abc import Collection, Iterator

from p2p_sequence.session.events import (
    Arrived,
    Away,
    Departed,
    Event,
    InternetChanged,
    LobbyChanged,
    Onlooker,
    PlayChanged,
    Readied,
    Renamed,
    SetupChanged,
    TeamsChanged,
    VotesCast,
    WantsAnotherTeam,
)
from p2p_sequence.session.options import LEEWAY, Setup
from p2p_sequence.session.seating import everyone, is_person
from p2p_sequence.session.views import EveningView, InternetView, LobbyView
from p2p_sequence.table.events import Snapshot
from p2p_sequence.wire.lobby import Occupant, Plan


def between_plans(before: Plan, plan: Plan, me: bytes, removed: Collection[str]) -> Iterator[Event]:
    """`removed` are the names of those whom I have put out. A plan does not say."""
    yield from _people(before, plan, removed)
    yield from _computers(before, plan, me)
    if before.terms == plan.terms:
        were = _teams(before)
        if moves := [it for it in _teams(plan).items() if were.get(it[0], it[1]) != it[1]]:
            yield TeamsChanged(tuple(moves))
    if Setup.of(before) != Setup.of(plan):
        came_or_went = len(_by_number(before)) != len(_by_number(plan))
        yield SetupChanged(by_itself=came_or_went and before.terms.players != plan.terms.players)


def between_views(before: EveningView | None, view: EveningView) -> Iterator[Event]:
    if view.lobby:
        yield from _lobby(before.lobby if before else None, view.lobby)
    elif view.table and view.table.verdict is None:
        last = before.table if before else None
        yield from _play(last if last and last.verdict is None else None, view.table)
    if view.has_seat_on_offer and not (before and before.has_seat_on_offer):
        yield LobbyChanged("seat on offer")
    yield from _internet(_internet_at_the_table(before), _internet_at_the_table(view))


def _internet_at_the_table(view: EveningView | None) -> InternetView:
    """Until I have a place there, I cannot know whether the table has an invitation."""
    return view.internet if view and (view.lobby or view.table) else InternetView()


def _internet(before: InternetView, now: InternetView) -> Iterator[Event]:
    if (before.invitation, before.online) != (now.invitation, now.online):
        if now.invitation:
            yield InternetChanged("online" if now.online else "offered")
        elif now.online:
            yield InternetChanged("wanted")
    if before.relay_is_down != now.relay_is_down:
        yield InternetChanged("relay down" if now.relay_is_down else "relay back")


def _people(before: Plan, plan: Plan, removed: Collection[str]) -> Iterator[Event]:
    were, are = _by_number(before), _by_number(plan)
    # A computer that has started again may give its people new numbers.
    stayed = {(seat.computer, seat.name) for seat in were.values()}
    stayed &= {(seat.computer, seat.name) for seat in are.values()}
    for who, seat in were.items():
        if who not in are and (seat.computer, seat.name) not in stayed:
            yield Departed(seat.name, seat.name in removed)
    for who, seat in are.items():
        if (seat.computer, seat.name) in stayed:
            continue
        if who in were:
            yield Renamed(were[who].name, seat.name)
        else:
            place = plan.seats.index(seat)
            last = before.seats[place] if place < len(before.seats) else None
            yield Arrived(seat.name, last.name if last and not is_person(last) else None)


def _computers(before: Plan, plan: Plan, me: bytes) -> Iterator[Event]:
    were = {member.key: member for member in everyone(before)}
    keys = {member.key for member in everyone(plan)}
    for watcher in before.watchers:
        if watcher.key not in keys:
            yield Onlooker(watcher.name, watching=False)
    for watcher in plan.watchers:
        if watcher.key not in were:
            yield Onlooker(watcher.name, watching=True)
    for member in plan.members:
        if member.key != me and (was := were.get(member.key)):
            if was.away != member.away:
                yield Away(member.name, member.away)
            if was.ready != member.ready and was in before.members:
                yield Readied(member.name, member.ready)


def _by_number(plan: Plan) -> dict[tuple[bytes, int], Occupant]:
    return {(seat.computer, seat.number): seat for seat in plan.seats if seat and is_person(seat)}


def _teams(plan: Plan) -> dict[str, int]:
    return {it.name: n % plan.terms.teams for n, it in enumerate(plan.seats) if is_person(it)}


def _lobby(before: LobbyView | None, lobby: LobbyView) -> Iterator[Event]:
    if before and before.setup.having_chosen(*LEEWAY) != lobby.setup.having_chosen(*LEEWAY):
        yield LobbyChanged("setup")
    elif before and before.seats != lobby.seats:
        yield LobbyChanged("seats")
    elif before and _awaited(before) != _awaited(lobby):
        yield LobbyChanged("waiting")
    asked = {seat.name for seat in before.seats if seat and seat.would_swap} if before else set()
    for seat in lobby.seats:
        if seat and seat.would_swap and seat.name not in asked:
            yield WantsAnotherTeam(seat.name)
    if before and before.addresses != lobby.addresses:
        yield LobbyChanged("addresses")
    if lobby.undiscoverable and not (before and before.undiscoverable):
        yield LobbyChanged("discovery")


def _awaited(lobby: LobbyView) -> object:
    """Until the table is full, it waits only for players."""
    holders = [each for each in lobby.computers if lobby.full and each.name not in lobby.watchers]
    return lobby.connected, lobby.full and lobby.waits_for_host, holders


def _play(before: Snapshot | None, table: Snapshot) -> Iterator[Event]:
    if table.activity == "shuffling" and not (before and before.activity == "shuffling"):
        yield PlayChanged("shuffling")
    if table.paused and not (before and before.paused == table.paused):
        yield PlayChanged("paused")
    settled = before is not None and _same_company(before, table)
    if table.cut_off and not (before and before.cut_off):
        yield PlayChanged("cut off")
    elif settled and before and before.cut_off and not table.cut_off:
        yield PlayChanged("connected")
    if _is_held_up(table) and not (before and _is_held_up(before)):
        yield PlayChanged("checking")
    droppable, willing = (before.droppable, before.willing) if before else ((), ())
    if table.droppable and table.droppable != droppable:
        yield PlayChanged("may vote")
    elif settled and droppable and not table.droppable:
        yield PlayChanged("goes on")
    if voters := tuple(seat for seat in table.willing if seat not in willing):
        yield VotesCast(voters)


def _is_held_up(table: Snapshot) -> bool:
    """With everyone there, the check after resuming is over too soon to be worth a line."""
    return table.is_checking and bool(table.unreachable)


def _same_company(before: Snapshot, table: Snapshot) -> bool:
    """Nobody has been left out, or is about to be, and nobody has stopped."""
    holders = [player.computer for player in table.players]
    unchanged = holders == [player.computer for player in before.players]
    settled = table.activity != "voting" and not table.paused
    return settled and unchanged and table.game.absent == before.game.absent
