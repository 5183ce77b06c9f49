"""What the vectors of both versions are made with. A case is why, a record, and its outcome."""

from bisect import bisect_left

from p2p_sequence.wire.bodies import BODIES, Play
from p2p_sequence.wire.codec import decode
from p2p_sequence.wire.record import Aside, Record, Step, write_record
from p2p_sequence.wire.signed import Entry, Signed


def shortened(bases, why, data, outcome):
    """The case as the start of one of the base files, and then its own bytes."""
    keep, base = max((_shared(data, each), name) for name, each in bases.items())
    key = "rejection" if isinstance(outcome, str) else "verdict"
    return {"why": why, key: outcome, "base": base, "keep": keep, "append": data[keep:]}


def _shared(data, base):
    """How many bytes the two begin with in common."""
    return bisect_left(range(len(data)), True, key=lambda n: not base.startswith(data[: n + 1]))


def verdict_of(table, cheater=None, **stated):
    """That of the table's steps, but for a cheat that ends the game and whatever else is stated."""
    result, verdict = table.state.game.result, table.chain.verdict()
    firsts = (step.items[0].read() for step in table.chain.steps)
    bodies = (decode(each.body, *BODIES) for each in firsts if isinstance(each, Entry))
    fields = {
        "finished": bool(result) or cheater is not None,
        "winner": result.winner if result else None,
        "reason": result.reason if result else None if cheater is None else "cheat",
        "scores": verdict.scores,
        "cheater": cheater,
        "moves": [body.move for body in bodies if isinstance(body, Play)],
        "claimed_by": verdict.claimed_by,
    }
    if table.state.version > 1:
        fields |= {"ousted_by": (), "disputed_by": (), "words": table.state.words}
    return fields | stated


def extended(table, *steps, asides=(), evidence=()):
    """The table's record, and then more. A statement is signed by its own writer."""

    def signed(items):
        return tuple(each if isinstance(each, Signed) else table.sign(each) for each in items)

    record = table.chain.record()
    steps = [*record.steps, *(Step(signed(step)) for step in steps)]
    aside = [Aside(signed(items)) for items in asides]
    return write_record(Record(record.charter, steps, signed(evidence), aside))


def foul_cases(why, table, writer, body, code):
    entry, cheater = table.entry(writer, body), table.chain.lineup.holders.index(writer)
    yield f"{why}, as evidence", extended(table, evidence=[entry]), verdict_of(table, cheater)
    yield f"{why}, in a step", extended(table, [entry]), code
