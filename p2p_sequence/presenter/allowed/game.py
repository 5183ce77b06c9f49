"""What is offered during a game."""

from collections.abc import Callable, Iterator
from functools import partial

from p2p_sequence.presenter.allowed.lobby import about_watcher, say
from p2p_sequence.presenter.scene import Allowed, allow
from p2p_sequence.presenter.sitting import Sitting
from p2p_sequence.presenter.viewer import Viewer
from p2p_sequence.presenter.whose import seat_of, seats_of, takes_turns
from p2p_sequence.presenter.wording import labels, refusals, status, votes
from p2p_sequence.session import commands
from p2p_sequence.session.views import EveningView
from p2p_sequence.table.events import Snapshot


def allowed(
    sitting: Sitting, table: Snapshot, viewer: Viewer, leave: Callable[[], None]
) -> Iterator[Allowed]:
    view, seat = sitting.view, seat_of(sitting.view, viewer)
    if seat is not None:
        if table.dealt:
            yield from _with_a_hand(sitting, table, viewer, seat)
        yield from say(sitting, view.seated[seat].id)
    # Among several people, one should not take back another's turn unasked.
    if viewer.role == "owner" or (seat is not None and len(view.seated) == 1):
        position = sitting.turns.position(table)
        yield from sitting.offer(commands.Undo(), "undo", labels.UNDO, subject=position)
    if viewer.role == "owner":
        yield from _for_this_computer(sitting, table, leave)


def _with_a_hand(sitting: Sitting, table: Snapshot, viewer: Viewer, seat: int) -> Iterator[Allowed]:
    view, turns, person = sitting.view, sitting.turns, viewer.person
    subject = f"{turns.position(table)}.{seat}"
    offer = partial(sitting.offer, subject=subject)
    if turns.is_covered(person, seat):
        words = labels.uncover(table.players[seat].name)
        yield allow("uncover", words, partial(turns.uncover, seat), place="main", subject=subject)
    elif turn := view.turn_of(seat):
        move, play = commands.Play(seat, turn.legal[0]), partial(turns.play, viewer, turn)
        yield from offer(move, "move", labels.MOVE, play, place="hidden", takes="move")
        company = sum(player.kind != "bot" for player in table.players) > 1
        words = labels.hint(company and table.protocol > 1, person in turns.took_a_hint)
        ask = partial(turns.ask_hint, person, seat)
        yield from offer(commands.TakeHint(seat), "hint", words, ask, place="main")
    if takes_turns(view, person) and not turns.is_covered(person, seat):
        yield allow("cover", labels.COVER, turns.cover)
    mover = view.seated.get(table.game.mover)
    if table.game.mover not in seats_of(view, viewer) and not sitting.is_asleep(
        mover.id if mover else None
    ):
        words = labels.nudge(table.players[table.game.mover].name)
        yield from offer(commands.Nudge(view.seated[seat].id), "nudge", words)


def _for_this_computer(
    sitting: Sitting, table: Snapshot, leave: Callable[[], None]
) -> Iterator[Allowed]:
    view, offer = sitting.view, sitting.offer
    yield from offer(commands.Vote(False), "unvote", votes.UNVOTE, place="main")
    if table.droppable:
        # Somebody may come or go while the question is open, and then it must be put again.
        subject = f"{sitting.turns.position(table)} {table.droppable}"
        yield from offer(
            commands.Vote(True), "vote", votes.vote(table), place="main", subject=subject
        )
    for name in table.watchers:
        yield from about_watcher(sitting, name)
    if table.computer is None:
        yield from say(sitting, None)
        yield allow("leave", labels.stop_watching(), leave)
        return
    phones = [player.name for player in view.seated.values() if player.kind == "phone"]
    yield allow("leave", labels.leave_game(phones), leave)
    words = votes.resign(table, people=len(view.seated), phones=bool(phones))
    yield from offer(commands.Resign(), "resign", words, subject=str(len(view.score.games)))


def why_not(view: EveningView, table: Snapshot, viewer: Viewer, name: str) -> str:
    seat = seat_of(view, viewer)
    if name == "say" and view.stage == "watching" and viewer.role == "owner":
        return refusals.NOT_LET_IN()
    if name in refusals.NEED_A_SEAT and seat is None:
        return refusals.NO_SEAT()
    if name == "hint" and not table.customs.hints:
        return refusals.NO_HINTS()
    if name in ("move", "hint") and seat is not None:
        if not table.dealt:
            return refusals.NOT_STARTED()
        if view.bot_plays(seat):
            return status.BOT_PLAYS()
        if view.turn_of(seat):
            return refusals.COVERED()
        if table.is_checking:
            return status.checking_with(table, viewer.role == "owner")
        return refusals.not_your_turn(status.waiting_for(table, viewer.role == "owner"))
    return refusals.in_game(name, table)
