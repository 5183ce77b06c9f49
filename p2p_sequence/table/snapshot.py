"""Making a snapshot: from the log, which is all that a watcher has, and then from the waits."""

from msgspec.structs import replace

from p2p_sequence.rules.cards import DECK
from p2p_sequence.table.chronicle import Chronicle
from p2p_sequence.table.events import Activity, Snapshot
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.state import Phase
from p2p_sequence.table.voting.patience import Patience
from p2p_sequence.table.voting.voter import Voter

_SHARE_OF_SHUFFLE: dict[Phase, tuple[float, float]] = {
    "agree": (0, 0.02),
    "commit": (0.02, 0.04),
    "reveal": (0.04, 0.06),
    "shuffle": (0.06, 0.25),
    "prove": (0.25, 0.9),
    "recast": (0.9, 0.92),
    "blind": (0.92, 0.98),
    "tag": (0.98, 1),
}


def snapshot_of(chain: Chain, chronicle: Chronicle) -> Snapshot:
    state, lineup, company, shown = chain.state, chain.lineup, chronicle.company, chain.shown
    return Snapshot(
        words=state.words,
        players=company.players,
        game=state.game,
        dealt=state.dealt,
        moves=tuple(chronicle.moves),
        activity=_activity(chain),
        progress=_progress(chain),
        view=None,
        awaited=_awaited(chain),
        unreachable=(),
        cut_off=False,
        droppable=(),
        willing=(),
        verdict=chain.verdict() if chain.decided else None,
        protocol=lineup.version,
        customs=lineup.customs,
        computer=None,
        computers=lineup.computers,
        hands=chronicle.hands(),
        shown={
            seat: tuple(DECK[shown[card.position]] for card in hand)
            for seat, hand in sorted(state.hands.items())
            if hand and hand[0].position in shown
        },
        first_players=lineup.players,
        cut=state.cut,
        watchers=company.watchers,
        paused=() if chain.decided else state.seats_of(company.stopped),
    )


def with_waits(seen: Snapshot, chain: Chain, voter: Voter, patience: Patience) -> Snapshot:
    """Add what a computer at the table knows of who is away, of the vote and of the clocks."""
    state, holdup = chain.state, patience.holdup
    willing = [
        computer for computer, stance in voter.all_stances().items() if stance and stance.leavers
    ]
    away = state.seats_of(holdup.unreachable)
    alone = bool(voter.others) and holdup.unreachable.keys() >= set(voter.others)
    voting = bool(voter.vote.current.leavers) and not chain.decided
    return replace(
        seen,
        computer=voter.me,
        activity="voting" if voting else seen.activity,
        awaited=state.seats_of(voter.unsigned()) if voter.frozen else seen.awaited,
        unreachable=away,
        cut_off=alone and not (chain.decided or patience.paused),
        droppable=state.seats_of(holdup.droppable) if chain.may_drop else (),
        willing=state.seats_of(chain.lineup.writers_of(willing)),
        paused=away if patience.paused else (),
        turn_ends=patience.clock.ends,
        warned=state.game.mover if patience.warning.given else None,
        warning_ends=patience.warning.ends,
        unheard=tuple(voter.unheard),
    )


def _awaited(chain: Chain) -> tuple[int, ...]:
    state = chain.state
    if chain.decided:
        return ()
    return (state.game.mover,) if state.phase == "move" else state.seats_of(chain.awaited)


def _activity(chain: Chain) -> Activity:
    if chain.decided:
        return "over"
    if chain.state.phase == "move":
        return "moving"
    return "drawing" if chain.state.phase == "draw" else "shuffling"


def _progress(chain: Chain) -> float:
    state = chain.state
    start, end = _SHARE_OF_SHUFFLE.get(state.phase, (1, 1))
    if state.phase in ("shuffle", "blind"):
        done = state.writers.index(state.due[0])
    else:
        done = len(chain.written)
    return start + (end - start) * done / len(state.writers)
