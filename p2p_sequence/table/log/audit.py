"""Check a record from nothing but its bytes, and open the hands for a replay."""

from collections.abc import Mapping
from hashlib import sha256
from itertools import pairwise

from p2p_sequence.rules.cards import DECK
from p2p_sequence.table.causes import BadCharter, BadLog
from p2p_sequence.table.events import Audit, Frame, Moved, Signature
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.log.deck import Unplayable
from p2p_sequence.table.log.state import State
from p2p_sequence.wire.bodies import DeckPosition
from p2p_sequence.wire.record import BadRecord, Record, read_record
from p2p_sequence.wire.signed import Entry


def audit(data: bytes) -> Audit:
    """Raises `BadLog`, and nothing else, whatever the bytes."""
    try:
        return _describe(_check(read_record(data)))
    except BadRecord as error:
        raise BadLog("encoding", reason=error) from None
    except BadCharter as error:
        raise BadLog("charter", reason=error) from None
    except Unplayable:
        raise BadLog("unplayable") from None


def _check(record: Record) -> Chain:
    chain = Chain(record.charter)
    for step in record.steps:
        chain.load(step)
    for aside in record.asides:
        chain.load_aside(aside)
    chain.load_evidence(record.evidence)
    if not chain.steps and not chain.accusation:
        raise BadLog("incomplete")
    return chain


def _describe(chain: Chain) -> Audit:
    lineup = chain.lineup
    opened = {at: number for state in chain.states for at, number in state.opened.items()}
    opened.update(chain.shown)
    moves = [
        (before, after.last_move)
        for before, after in pairwise(chain.states)
        if after.last_move and after.moves > before.moves
    ]
    return Audit(
        table=lineup.table,
        words=chain.state.words,
        players=lineup.players,
        keys=tuple(lineup.keys[writer] for writer in lineup.holders),
        settings=lineup.settings,
        verdict=chain.verdict(),
        moves=tuple(moved for _, moved in moves),
        frames=tuple(_frame(at, moved, opened) for at, moved in (*moves, (chain.state, None))),
        protocol=lineup.version,
        customs=lineup.customs,
        computers=lineup.computers,
        departures=tuple(chain.departures()),
        cheating_computers=tuple(
            lineup.computer_of[each.writer]
            for each in chain.cheats
            # At version 1, a computer answers for a bot only once it has signed the charter.
            if chain.steps or lineup.computer_of[each.writer] == each.writer
        ),
        signed=tuple(
            Signature(
                lineup.computer_of[it.writer],
                (it.writer, it.step, it.parent),
                sha256(it.body).digest(),
            )
            for it in (item.read() for step in chain.steps for item in step.items)
            if isinstance(it, Entry)
        ),
    )


def _frame(state: State, moved: Moved | None, opened: Mapping[DeckPosition, int]) -> Frame:
    hands = tuple(
        tuple(DECK[opened[at]] if at in opened else None for at, _ in state.hand(seat))
        for seat in range(state.game.settings.players)
    )
    return Frame(state.game, hands, moved)
