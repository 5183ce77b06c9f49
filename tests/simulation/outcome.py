"""The invariants that must hold once every peer has come to rest."""

from itertools import combinations

from p2p_sequence.table.follower import Follower
from p2p_sequence.table.log.chain import Chain
from tests.simulation.watch import require
from tests.table.tables import audited


def check_outcome(world) -> None:
    nodes = [world.nodes[seat] for seat in sorted(world.honest)]
    for node in nodes:
        chain = node.peer.chain
        node.reopen_journal()
        if chain.steps:
            _check_record(node)
            _check_follower(node)
        _check_win_by_forfeit(world, node)
        if node.fate == "ousted":
            against = (drop for drop in world.watch.carried() if node.computer in drop.leavers)
            outvoted = any(_is_by_majority(world, drop) for drop in against)
            require(outvoted, f"{node.computer} went home though no majority had voted for it")
    finishers = [node for node in nodes if node.fate in (None, "finished")]
    finishers = [node for node in finishers if node.peer.chain.decided]
    for one, other in combinations(nodes, 2):
        _check_agreement(world, one, other, one in finishers and other in finishers)
    if world.plan.temper == "patient":
        _check_nothing_was_lost(world, nodes, finishers)


def _check_record(node) -> None:
    chain, verdict = node.peer.chain, audited(node.peer).verdict
    if chain.lineup.version == 2 or not chain.asides:
        require(verdict == chain.verdict(), f"{node.computer}'s record differs")
    elif node.fate == "ousted" or chain.disputed:
        # Format 1 keeps no vote aside, so the record ends with it, as its signers' claim.
        require(verdict.claimed_by, f"{node.computer}'s record does not show who left it out")
    else:
        require(verdict.result == chain.result, f"{node.computer}'s record differs")


def _check_follower(node) -> None:
    """Someone who starts watching now checks the whole game, and reaches the same step."""
    feed, follower = node.peer.feed(), Follower(node.seating.charter)
    while messages := feed.take(64):
        for message in messages:
            follower.receive(message, 0)
    require(follower.head == node.peer.chain.state.head, f"{node.computer} misleads a watcher")


def _check_win_by_forfeit(world, node) -> None:
    """It is a win, and not a claim, only if every computer that has gone resigned."""
    verdict, writers = node.peer.verdict(), node.peer.chain.state.writers
    if verdict.result and verdict.result.reason == "forfeit" and not verdict.is_claim:
        gone = [other for other in world.nodes.values() if other.computer not in writers]
        require(all(other.fate == "resigned" for other in gone), f"{node.computer} won by claiming")


def _is_by_majority(world, drop) -> bool:
    signers, leavers = map(world.lineup.computers_of, (drop.stayers, drop.leavers))
    return len(signers) > len(leavers)


def _check_agreement(world, one, other, finished: bool) -> None:
    """Two chains part only at a Drop that leaves one of the two out, or where a cheat forked."""
    ours, theirs = one.peer.chain, other.peer.chain
    pairs = enumerate(zip(ours.states[1:], theirs.states[1:], strict=False))
    step = next((step for step, (mine, yours) in pairs if mine.head != yours.head), None)
    if step is None:
        results = {ours.state.game.result, theirs.state.game.result}
        stopped = ours.accusation or theirs.accusation or ours.disputed or theirs.disputed
        require(not finished or stopped or len(results) == 1, "one chain has two results")
        return
    parted = other.computer in _leavers(ours, step) or one.computer in _leavers(theirs, step)
    parted = parted or _was_overtaken(ours, theirs, step) or _was_overtaken(theirs, ours, step)
    forked = step not in ours.drops and step not in theirs.drops and world.has_forked
    require(parted or forked, f"{one.computer} and {other.computer} disagree about step {step}")
    if finished and forked and world.plan.temper == "patient":
        require(ours.accusation and theirs.accusation, "a fork went unnoticed")
    if finished and parted:
        world.tally["split tables"] = 1


def _was_overtaken(chain: Chain, other: Chain, step: int) -> bool:
    """It was waiting on a minority's Drop when the others played on, and then ended its game."""
    vote = chain.outvoted_by or (chain.disputed and chain.asides[-1])
    rival = other.drops.get(step)
    return bool(vote and rival and vote.drop.step > step and not rival.is_by_majority(other.lineup))


def _leavers(chain: Chain, step: int) -> tuple[int, ...]:
    return chain.drops[step].drop.leavers if step in chain.drops else ()


def _check_nothing_was_lost(world, nodes, finishers) -> None:
    """Where no fault outlasts the wait, there is one table, and only those who left are gone."""
    gone = {node.computer for node in nodes if node.fate in ("quit", "resigned", "never began")}
    for node in nodes:
        # A cheat who is left alone with one honest peer can always dispute the ending.
        alone = world.plan.cheat and world.honest - gone == {node.computer}
        require(not node.peer.chain.disputed or alone, f"{node.computer}'s game was disputed")
        require(node.fate != "ousted", f"{node.computer} was dropped within the wait")
        require(node.fate != "never began" or len(gone) > 1, "a game did not begin")
    for node in finishers:
        dropped = set(world.nodes).difference(node.peer.chain.state.writers)
        require(dropped & world.honest <= gone, f"{node.computer} dropped someone within the wait")
    cheaters = {node.peer.chain.verdict().cheater for node in finishers}
    require(len(cheaters) <= 1, "some named a cheat, and some did not")
    if finishers and world.has_fouled:
        require(cheaters != {None}, "a cheat went unnamed")
