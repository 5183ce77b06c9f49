"""The one judge of my entries, their entries, a resumed game and a record under audit."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from p2p_sequence.crypto.group import BadEncoding
from p2p_sequence.crypto.hashing import digest
from p2p_sequence.rules.game import Game
from p2p_sequence.table.log import dealing, leaving, playing
from p2p_sequence.table.log.charter import Lineup
from p2p_sequence.table.log.state import Foul, Phase, State
from p2p_sequence.table.log.words import words_for
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import Malformed, Message, decode
from p2p_sequence.wire.signed import Signed


class _Rule(NamedTuple):
    body: type[Message]
    judge: Callable[[State, int, Any], object]
    after: Callable[[State, Mapping[int, Any]], State]
    own: Callable[[State, int, Any], object] | None = None
    """In place of `judge` for an entry that I have just made, whose proof would tell me nothing."""


def _signature_only(state: State, writer: int, body: Message) -> None:
    """The body establishes nothing beyond the entry that carries it."""


_RULES: dict[Phase, _Rule] = {
    "agree": _Rule(bodies.Agree, _signature_only, dealing.after_agree),
    "commit": _Rule(bodies.Commit, dealing.judge_commit, dealing.after_commit),
    "reveal": _Rule(bodies.Reveal, dealing.judge_reveal, dealing.after_reveal),
    "shuffle": _Rule(bodies.Shuffle, dealing.judge_shuffle, dealing.after_shuffle),
    "prove": _Rule(bodies.Prove, dealing.judge_prove, dealing.after_prove, _signature_only),
    "draw": _Rule(bodies.Draw, dealing.judge_draw, dealing.after_draw, dealing.read_draw),
    "move": _Rule(bodies.Play, playing.judge_move, playing.after_move),
    "recast": _Rule(bodies.Recast, leaving.judge_recast, leaving.after_recast),
    "blind": _Rule(bodies.Blind, leaving.judge_blind, leaving.after_blind),
    "tag": _Rule(bodies.Tag, leaving.judge_tag, leaving.after_tag),
    "close": _Rule(bodies.Close, _signature_only, playing.after_close),
    "show": _Rule(bodies.Show, playing.judge_show, playing.after_show),
}


def opening(lineup: Lineup) -> State:
    writers = tuple(range(len(lineup.keys)))
    return State(
        table=lineup.table,
        version=lineup.version,
        stand_ins=lineup.customs.stand_ins,
        game=Game.start(lineup.settings, 0),
        holders=lineup.holders,
        writers=writers,
        step=0,
        head=lineup.table,
        phase="agree",
        due=writers,
        words=words_for(lineup.table) if lineup.version == 1 else (),
    )


def judge(state: State, writer: int, body: bytes, *, just_made: bool = False) -> object:
    """What a due writer's body establishes, or `Foul`. Other entries in the step play no part."""
    rule = _RULES[state.phase]
    check = rule.own if just_made and rule.own else rule.judge
    try:
        return check(state, writer, decode(body, rule.body))
    except (Malformed, BadEncoding):
        raise Foul("malformed", state.phase) from None


def advance(state: State, judged: Mapping[int, object], items: Iterable[Signed]) -> State:
    """The state after a complete step of entries, whose `items` are in their writers' order."""
    after = _RULES[state.phase].after(replace(state, opened={}), dict(sorted(judged.items())))
    return replace(after, step=state.step + 1, head=step_hash(items))


def drop(state: State, leavers: Collection[int], items: Iterable[Signed]) -> State:
    """The state after the stayers' Drops have replaced the unfinished step."""
    after = leaving.after_drop(replace(state, opened={}), leavers)
    return replace(after, step=state.step + 1, head=step_hash(items))


def step_hash(items: Iterable[Signed]) -> bytes:
    # Without the signatures, since one signer can make two for one message.
    return digest("step", *(item.payload for item in items))
