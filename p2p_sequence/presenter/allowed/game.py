"""What may be done during a game."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from p2p_sequence.presenter.allowed.lobby import say, send_away
from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.wording import labels, refusals, status, votes
from p2p_sequence.table.events import Snapshot

if TYPE_CHECKING:
    from p2p_sequence.presenter.sitting import Sitting


def allowed(sitting: "Sitting", table: Snapshot, viewer: Viewer) -> Iterator[Allowed]:
    session, seat = sitting.session, sitting.seat_of(viewer)
    if seat is not None:
        if table.dealt:
            yield from _with_a_hand(sitting, table, viewer, seat)
        yield say(sitting, session.seated[seat].id)
    # Among several people, one should not take back another's turn unasked.
    alone = seat is not None and len(session.seated) == 1
    if session.solo and session.can_undo and (alone or viewer.role == "owner"):
        yield allow("undo", labels.UNDO, session.undo, subject=sitting.turns.position(table))
    if viewer.role == "owner":
        yield from _for_this_computer(sitting, table)


def _with_a_hand(
    sitting: "Sitting", table: Snapshot, viewer: Viewer, seat: int
) -> Iterator[Allowed]:
    turns, person = sitting.turns, viewer.person
    subject = f"{turns.position(table)}.{seat}"
    view = turns.view_of(seat)
    if turns.is_covered(person, seat):
        words = labels.uncover(table.players[seat].name)
        yield allow("uncover", words, partial(turns.uncover, seat), place="main", subject=subject)
    elif view:
        play = partial(turns.play, viewer, view)
        yield allow("move", labels.MOVE, play, place="hidden", subject=subject, takes="move")
        if table.customs.hints:
            words = labels.hint(announced=_has_company(table) and table.protocol > 1)
            ask = partial(turns.ask_hint, seat, person)
            yield allow("hint", words, ask, place="main", subject=subject)
    if turns.takes_turns(person) and not turns.is_covered(person, seat):
        yield allow("cover", labels.COVER, turns.cover)
    if _may_nudge(table, sitting.seats_of(viewer)):
        words = labels.nudge(table.players[table.game.mover].name)
        nudge = partial(sitting.session.nudge, sitting.session.seated[seat].id)
        yield allow("nudge", words, nudge, subject=subject)


def _has_company(table: Snapshot) -> bool:
    return sum(player.kind != "bot" for player in table.players) > 1


def _may_nudge(table: Snapshot, mine: list[int]) -> bool:
    mover = table.game.mover
    thinking = table.activity == "moving" and table.players[mover].kind != "bot"
    reached = mover not in (*mine, *table.unreachable, *table.paused)
    return thinking and reached and table.protocol > 1 and table.customs.clock is None


def _for_this_computer(sitting: "Sitting", table: Snapshot) -> Iterator[Allowed]:
    session = sitting.session
    if votes.has_voted(table):
        yield allow("unvote", votes.UNVOTE, partial(session.vote, False), place="main")
    elif table.droppable:
        # Somebody may come or go while the question is open, and then it must be put again.
        subject = f"{sitting.turns.position(table)} {table.droppable}"
        place = "menu" if table.paused else "main"
        agree = partial(session.vote, True)
        yield allow("vote", votes.vote(table), agree, place=place, subject=subject)
    if session.keeps_watchers:
        yield from (send_away(sitting, name) for name in table.watchers)
    if table.computer is None:
        yield allow("leave", labels.STOP_WATCHING, sitting.leave)
        return
    phones = [player.name for player in session.seated.values() if player.kind == "phone"]
    yield allow("leave", labels.leave_game(phones), sitting.leave)
    words = votes.resign(table, solo=session.solo, people=len(session.seated))
    yield allow("resign", words, session.resign, subject=str(len(session.score.games)))


def why_not(sitting: "Sitting", table: Snapshot, viewer: Viewer, name: str) -> str:
    seat = sitting.seat_of(viewer)
    if name in refusals.NEED_A_SEAT and seat is None:
        return refusals.NO_SEAT
    if name == "hint" and not table.customs.hints:
        return refusals.NO_HINTS
    if name in ("move", "hint") and seat is not None:
        if not table.dealt:
            return refusals.NOT_STARTED
        if sitting.turns.bot_plays(seat):
            return status.BOT_PLAYS
        if sitting.turns.view_of(seat):
            return refusals.COVERED
        return refusals.not_your_turn(status.waiting_for(table))
    return refusals.in_game(name, table)
