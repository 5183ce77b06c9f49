"""A peer as a screen sees it."""

from typing import Literal

from p2p_sequence.table.events import Snapshot
from p2p_sequence.table.log.state import Phase
from p2p_sequence.table.log.words import words_for
from p2p_sequence.table.peer import Peer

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


def snapshot(peer: Peer) -> Snapshot:
    chain, state, voter = peer.chain, peer.chain.state, peer.voter
    view = peer.view
    stances = {**voter.stances(), peer.seat: voter.vote.stance}
    voters = {each for each, stance in stances.items() if stance.leavers}
    others, away = voter.others, tuple(sorted(peer.holdup.unreachable))
    return Snapshot(
        words=words_for(state.table),
        seat=peer.seat,
        players=peer.players,
        game=state.game,
        dealt=state.dealt,
        hand=peer.authors[peer.seat].hand(state),
        moves=tuple(peer.moves),
        activity=_activity(peer),
        progress=_progress(peer),
        view=view if view and view.seat == peer.seat else None,
        awaited=() if chain.decided else tuple(voter.unsigned() if voter.frozen else chain.missing),
        unreachable=away,
        cut_off=bool(others) and set(others) <= set(away) and not chain.decided,
        droppable=tuple(sorted(peer.holdup.droppable)) if chain.may_drop else (),
        willing=tuple(seat for seat in state.seats if peer.peer_of[seat] in voters),
        verdict=chain.verdict() if chain.decided else None,
    )


def _activity(peer: Peer) -> Literal["shuffling", "drawing", "moving", "voting", "over"]:
    phase = peer.chain.state.phase
    if peer.chain.decided:
        return "over"
    if peer.voter.vote.current.leavers:
        return "voting"
    if phase == "move":
        return "moving"
    return "drawing" if phase == "draw" else "shuffling"


def _progress(peer: Peer) -> float:
    state = peer.chain.state
    start, end = _SHARE_OF_SHUFFLE.get(state.phase, (1, 1))
    if state.phase in ("shuffle", "blind"):
        done = state.seats.index(state.due[0])
    else:
        done = len(peer.chain.written)
    return start + (end - start) * done / len(state.seats)
