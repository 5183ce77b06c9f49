"""The invariants that must hold once every peer has come to rest."""

from itertools import combinations

from p2p_sequence.table.log.chain import Chain
from tests.simulation.watch import require
from tests.table.tables import audited


def check_outcome(world) -> None:
    nodes = [world.nodes[seat] for seat in sorted(world.honest)]
    for node in nodes:
        chain = node.peer.chain
        if chain.steps:
            require(audited(node.peer).verdict == chain.verdict(), f"{node.seat}'s record differs")
        if node.fate == "ousted":
            named = any(node.seat in drop.leavers for drop in world.watch.carried())
            require(named, f"{node.seat} went home though no vote had carried")
    finishers = [node for node in nodes if node.fate in (None, "finished")]
    finishers = [node for node in finishers if node.peer.chain.decided]
    for one, other in combinations(nodes, 2):
        _check_agreement(world, one, other, one in finishers and other in finishers)
    if world.plan.temper == "patient":
        _check_nothing_was_lost(world, nodes, finishers)


def _check_agreement(world, one, other, finished: bool) -> None:
    """Two chains part only at a Drop that leaves one of the two out, or where a cheat forked."""
    ours, theirs = one.peer.chain, other.peer.chain
    pairs = enumerate(zip(ours.parents[1:], theirs.parents[1:], strict=False))
    step = next((step for step, (mine, yours) in pairs if mine != yours), None)
    if step is None:
        results = {ours.state.game.result, theirs.state.game.result}
        cheated = ours.accusation or theirs.accusation
        require(not finished or cheated or len(results) == 1, "one chain has two results")
        return
    parted = other.seat in _leavers(ours, step) or one.seat in _leavers(theirs, step)
    forked = step not in ours.drops and step not in theirs.drops and world.has_forked
    require(parted or forked, f"{one.seat} and {other.seat} disagree about step {step}")
    if finished and forked and world.plan.temper == "patient":
        require(ours.accusation and theirs.accusation, "a fork went unnoticed")
    if finished and parted:
        world.tally["split tables"] = 1


def _leavers(chain: Chain, step: int) -> tuple[int, ...]:
    return chain.steps[step].items[0].read().leavers if step in chain.drops else ()


def _check_nothing_was_lost(world, nodes, finishers) -> None:
    """Where no fault outlasts the wait, there is one table, and only those who left are gone."""
    gone = {node.seat for node in nodes if node.fate in ("quit", "resigned", "never began")}
    for node in nodes:
        # A cheat who is left alone with one honest peer can always claim a forfeit.
        alone = world.plan.cheat and world.honest - gone == {node.seat}
        require(node.fate != "ousted" or alone, f"{node.seat} was dropped within the wait")
        require(node.fate != "never began" or len(gone) > 1, "a game did not begin")
    for node in finishers:
        dropped = {world.peer_of[seat] for seat in node.peer.chain.state.game.absent}
        require(dropped & world.honest <= gone, f"{node.seat} dropped someone within the wait")
    cheaters = {node.peer.chain.verdict().cheater for node in finishers}
    require(len(cheaters) <= 1, "some named a cheat, and some did not")
    if finishers and world.has_fouled:
        require(cheaters != {None}, "a cheat went unnamed")
