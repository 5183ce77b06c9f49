"""Putting a peer's parts back as its saved rows left them."""

from collections.abc import Sequence

from p2p_sequence.table.chronicle import Chronicle
from p2p_sequence.table.gossip.inbox import Inbox
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.voting.voter import Voter
from p2p_sequence.wire.record import End, Step
from p2p_sequence.wire.rows import Kept, Rewound, Row, Voted
from p2p_sequence.wire.signed import Drop, Entry, Resign, Status


def recover(
    rows: Sequence[Row], chain: Chain, chronicle: Chronicle, inbox: Inbox, voter: Voter
) -> list[Step]:
    """Every step is judged again, so damage raises `BadLog`. Returns those that have no row yet.

    A kept entry can complete a step, since a journal may end with a move of mine and no step row.
    """
    kept = [(row.item, row.item.read()) for row in rows if isinstance(row, Kept)]
    for item, said in kept:
        if isinstance(said, Status):
            chronicle.company.recall(item, said)
    for step in _standing_steps(rows):
        chronicle.load(step)
    saved = len(chain.steps)
    for item, said in kept:
        match said:
            case Entry():
                chronicle.offer(item, said)
            case Resign():
                inbox.resignations[said.writer] = item
            case Drop():
                inbox.hold_drop(item, said)
                if not inbox.unsigned(said):
                    chain.set_aside(inbox.carried(said)._replace(resignations=()))
    for row in rows:
        match row:
            case Voted() if row.parent == chain.state.head:
                voter.vote.restore(row)
            case End():
                chain.load_evidence(row.evidence)
    return chain.steps[saved:]


def stopped_on_purpose(rows: Sequence[Row], computer: int) -> bool:
    """Whether this computer has said so since the game last moved."""
    for row in reversed(rows):
        if isinstance(row, Step):
            break
        said = row.item.read() if isinstance(row, Kept) else None
        if isinstance(said, Status) and said.writer == computer and said.stopped:
            return True
    return False


def _standing_steps(rows: Sequence[Row]) -> list[Step]:
    steps: list[Step] = []
    for row in rows:
        if isinstance(row, Step):
            steps.append(row)
        elif isinstance(row, Rewound):
            del steps[row.step :]
    return steps
