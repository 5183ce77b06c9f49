"""Check a record from nothing but its bytes, and open the hands for a replay."""

from p2p_sequence.rules.cards import DECK
from p2p_sequence.table.events import Audit, Frame, Moved
from p2p_sequence.table.log import playing
from p2p_sequence.table.log.chain import BadLog, Chain
from p2p_sequence.table.log.charter import BadCharter, lineup_of, players_of
from p2p_sequence.table.log.deck import Unplayable
from p2p_sequence.table.log.state import State
from p2p_sequence.table.log.words import words_for
from p2p_sequence.wire.bodies import Position
from p2p_sequence.wire.record import BadRecord, Record, read_record


def audit(data: bytes) -> Audit:
    """Raises `BadLog`, and nothing else, whatever the bytes."""
    try:
        return _replay(read_record(data))
    except BadRecord as error:
        raise BadLog("encoding", reason=error) from None
    except BadCharter as error:
        raise BadLog("charter", reason=error) from None
    except Unplayable:
        raise BadLog("unplayable") from None


def _replay(record: Record) -> Audit:
    chain, lineup = Chain(record.charter), lineup_of(record.charter)
    opened: dict[Position, int] = {}
    moves: list[tuple[State, Moved]] = []
    for step in record.steps:
        before = chain.state
        chain.load(step)
        opened.update(chain.state.opened)
        if (moved := chain.state.last_move) and moved is not before.last_move:
            moves.append((before, moved))
    chain.load_evidence(record.evidence)
    state = chain.state
    if not chain.steps and not chain.accusation:
        raise BadLog("incomplete")
    if state.phase == "show":
        shown = {seat: hand for seat, hand in chain.judged.items() if isinstance(hand, dict)}
        opened.update(playing.after_show(state, shown).opened)
    return Audit(
        table=state.table,
        words=words_for(state.table),
        players=players_of(record.charter),
        keys=tuple(lineup.keys[writer] for writer in lineup.holders),
        settings=state.game.settings,
        verdict=chain.verdict(),
        moves=tuple(moved for _, moved in moves),
        frames=tuple(_frame(at, moved, opened) for at, moved in (*moves, (state, None))),
    )


def _frame(state: State, moved: Moved | None, opened: dict[Position, int]) -> Frame:
    hands = tuple(
        tuple(DECK[opened[at]] if at in opened else None for at, _ in state.hand(seat))
        for seat in range(state.game.settings.players)
    )
    return Frame(state.game, hands, moved)
